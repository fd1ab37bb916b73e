; inherits: glsl
(class_interface . (identifier) @name) @definition.class
(class_implementation . (identifier) @name) @definition.class
(protocol_declaration . (identifier) @name) @definition.interface
; A method goes by the first part of its selector.
(method_definition (method_type) . (identifier) @name) @definition.function
(message_expression receiver: (_) @object . method: (identifier) @name) @call

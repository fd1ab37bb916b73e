(function_statement (function_name) @name) @definition.function
(class_statement . (simple_name) @name) @definition.class
(class_method_definition (simple_name) @name) @definition.function
(enum_statement . (simple_name) @name) @definition.enum
(command command_name: (command_name) @name) @call
(invokation_expression . (_) @object (member_name (simple_name) @name)) @call
(type_identifier) @use

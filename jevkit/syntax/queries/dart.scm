(class_definition name: (_) @name) @definition.class
(mixin_declaration (identifier) @name) @definition.class
(extension_declaration name: (_) @name) @definition.class
(enum_declaration name: (_) @name) @definition.enum
(superclass (type_identifier) @base)
(interfaces (type_identifier) @base)
; A body follows its signature, and a selector what it selects from; no node holds both.
((method_signature [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name)
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
]) . (function_body) @definition.function)
([(function_signature name: (_) @name) (getter_signature name: (_) @name)] . (function_body) @definition.function)
(declaration (function_signature name: (_) @name)) @definition.function
((identifier) @name @call . (selector (argument_part)))
((_) @object . (selector (_ (identifier) @name @call)) . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @name) . (argument_part)) @call
[(new_expression (type_identifier) @name) (const_object_expression (type_identifier) @name)] @call
(type_identifier) @use
(argument (identifier) @use)

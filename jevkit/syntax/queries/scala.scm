(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @definition.function
(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.class
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(type_definition name: (_) @name) @definition.type
(instance_expression (template_body) @definition.object)
(lambda_expression) @definition.function
(extends_clause [(type_identifier) @base (generic_type type: (type_identifier) @base)])
(parameter name: (_) @name) @parameter
[(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @variable
(call_expression function: [(identifier) @name (field_expression value: (_) @object field: (_) @name)]) @call
(generic_function function: [(identifier) @name (field_expression value: (_) @object field: (_) @name)]) @call
(field_expression value: (_) @object field: (_) @name) @call
(infix_expression left: (_) @object operator: (_) @name) @call
(instance_expression [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @call
[(identifier) (type_identifier)] @use

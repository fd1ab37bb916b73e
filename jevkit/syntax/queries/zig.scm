(function_declaration name: (_) @name) @definition.function
(test_declaration (string (string_content) @name)) @definition.function
(variable_declaration . (identifier) @name [(struct_declaration) (union_declaration)]) @definition.struct
(variable_declaration . (identifier) @name (enum_declaration)) @definition.enum
(return_expression (struct_declaration) @definition.object)
(variable_declaration ["const" "var"] . (identifier) @name) @variable
(parameter name: (_) @name) @parameter
(call_expression function: [(identifier) @name (field_expression object: (_) @object member: (_) @name)]) @call
(identifier) @use

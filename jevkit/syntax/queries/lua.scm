(function_declaration
  name: [
    (identifier) @name
    (dot_index_expression table: (_) @owner field: (_) @name)
    (method_index_expression table: (_) @owner method: (_) @name)
  ]) @definition.function
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . (function_definition))) @definition.function
(field name: (identifier) @name value: (function_definition)) @definition.function
(arguments (function_definition) @definition.function)
(variable_declaration (assignment_statement (variable_list (identifier) @name) (expression_list . [
  (table_constructor) (function_call) (identifier) (dot_index_expression) (string) (number)
])) @variable)
(parameters (identifier) @parameter)
(parameters (vararg_expression) @parameter.rest)
(function_call
  name: [
    (identifier) @name
    (dot_index_expression table: (_) @object field: (_) @name)
    (method_index_expression table: (_) @object method: (_) @name)
  ]) @call
(identifier) @use

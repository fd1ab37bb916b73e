(function_definition declarator: [
  (function_declarator declarator: [(identifier) (field_identifier)] @name)
  (pointer_declarator declarator: (function_declarator declarator: [(identifier) (field_identifier)] @name))
]) @definition.function
(struct_specifier name: (_) @name body: (_)) @definition.struct
(preproc_function_def name: (_) @name) @definition.macro
(parameter_declaration declarator: (identifier) @parameter)
(function_declarator declarator: (identifier) @ignore)
(call_expression function: [(identifier) @name (field_expression argument: (_) @object field: (_) @name)]) @call
[(identifier) (type_identifier)] @use

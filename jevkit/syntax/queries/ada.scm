(package_body name: (_) @name) @definition.module
(package_declaration name: (_) @name) @definition.module
(subprogram_body (_ name: (identifier) @name)) @definition.function
(subprogram_declaration (_ name: (identifier) @name)) @definition.function
(expression_function_declaration (function_specification name: (identifier) @name)) @definition.function
(full_type_declaration . (identifier) @name) @definition.type
(parameter_specification . (identifier) @parameter)
(function_call name: [(identifier) @name (selected_component prefix: (_) @object selector_name: (_) @name)]) @call
(procedure_call_statement
  name: [(identifier) @name (selected_component prefix: (_) @object selector_name: (_) @name)]) @call
(subprogram_body endname: (_) @ignore)
(identifier) @use

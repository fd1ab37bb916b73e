(module_binding (module_name) @name) @definition.module
(type_binding name: (type_constructor) @name) @definition.type
(class_binding (class_name) @name) @definition.class
(method_definition (method_name) @name) @definition.function
(let_binding pattern: (value_name) @name . [(parameter) (fun_expression) (function_expression)]) @definition.function
(let_binding pattern: (value_name) @name !type . body: (_) @_body (#not-match? @_body "^fun")) @variable
(parameter pattern: (value_pattern) @parameter)
(application_expression function: (value_path (module_path)? @object (value_name) @name)) @call
(method_invocation (_) @object (method_name) @name) @call
[(value_name) (type_constructor)] @use

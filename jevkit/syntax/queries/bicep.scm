(user_defined_function name: (_) @name) @definition.function
(resource_declaration . (identifier) @name) @definition.struct
(module_declaration . (identifier) @name) @definition.struct
(type_declaration . (identifier) @name) @definition.type
(parameter_declaration . (identifier) @name) @variable
(variable_declaration . (identifier) @name) @variable
(output_declaration . (identifier) @name) @variable
(call_expression function: (identifier) @name) @call
(identifier) @use

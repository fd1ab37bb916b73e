(function_definition name: (_) @name) @definition.function
(module (expression_statement (assignment left: (identifier) @name) @variable))
(parameters (identifier) @parameter)
(call function: [(identifier) @name (attribute object: (_) @object attribute: (_) @name)]) @call
(identifier) @use

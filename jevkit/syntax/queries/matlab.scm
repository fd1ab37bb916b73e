(class_definition name: (_) @name) @definition.class
(function_definition name: (_) @name) @definition.function
(function_arguments (identifier) @parameter)
(field_expression object: (_) @object field: (function_call name: (identifier) @name)) @call
(function_call name: (identifier) @name) @call
(command (command_name) @name) @call
(identifier) @use

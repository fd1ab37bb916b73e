(function_definition name: (_) @name) @definition.function
(command name: (command_name (word) @name)) @call
(command argument: (word) @use)

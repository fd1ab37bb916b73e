(class_definition name: (_) @name) @definition.class
(function_definition name: (_) @name) @definition.function
(constructor_definition "_init" @name) @definition.constructor
(enum_definition name: (_) @name) @definition.enum
(signal_statement name: (_) @name) @variable
(const_statement name: (_) @name) @variable
(variable_statement name: (_) @name) @variable
(parameters (identifier) @parameter)
(call . (identifier) @name) @call
(attribute (_) @object . (attribute_call . (identifier) @name) @call)
(identifier) @use

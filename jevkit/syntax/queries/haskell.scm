(function name: (variable) @name) @definition.function
(bind name: (variable) @name) @definition.function
(class_declarations (signature name: (variable) @name) @definition.function)
(data_type name: (_) @name) @definition.type
(newtype name: (_) @name) @definition.type
(type_synonym name: (_) @name) @definition.type
(class name: (_) @name) @definition.trait
(instance) @definition.object
(patterns (variable) @parameter)
(signature name: (variable) @ignore)
(apply function: [(variable) @name (qualified module: (_) @object id: (variable) @name)]) @call
(infix_id (variable) @name @call)
(infix left_operand: (variable) @name operator: (operator) @_applies (#any-of? @_applies "$" "$!" "." "<$>")) @call
[(variable) (name) (constructor)] @use

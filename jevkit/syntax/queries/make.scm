(rule (targets . (word) @name) (#match? @name "^[^.%]")) @definition.function
(define_directive name: (_) @name) @definition.macro
(variable_assignment name: (_) @name) @variable
(prerequisites (word) @name @call)
(variable_reference (word) @use)

(entity_declaration entity: (_) @name) @definition.class
(architecture_definition architecture: (_) @name) @definition.class
[(package_declaration package: (_) @name) (package_definition package: (_) @name)] @definition.module
(subprogram_definition
  [(function_specification function: (_) @name) (procedure_specification procedure: (_) @name)]) @definition.function
; An index into an array is written like a call.
(name . (identifier) @name . [(parenthesis_group) (function_call)]) @call
(procedure_call_statement (name . (identifier) @name .)) @call
(identifier) @use

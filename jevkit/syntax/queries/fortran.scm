(module (module_statement (name) @name)) @definition.module
(program (program_statement (name) @name)) @definition.function
(function (function_statement name: (_) @name)) @definition.function
(subroutine (subroutine_statement name: (_) @name)) @definition.function
(derived_type_definition (derived_type_statement (type_name) @name)) @definition.struct
(parameters (identifier) @parameter)
(call_expression . (identifier) @name) @call
(subroutine_call subroutine: [(identifier) @name (derived_type_member_expression (_) @object (type_member) @name)]) @call
[(identifier) (type_name)] @use

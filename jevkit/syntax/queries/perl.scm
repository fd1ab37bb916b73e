(subroutine_declaration_statement name: (_) @name) @definition.function
(method_declaration_statement name: (_) @name) @definition.function
(method_call_expression invocant: (_) @object method: (_) @name) @call
(function (varname) @name) @call
((function) @name @call (#not-match? @name "^&"))
(bareword) @use

[(contract_declaration name: (_) @name) (library_declaration name: (_) @name)] @definition.class
(interface_declaration name: (_) @name) @definition.interface
(struct_declaration name: (_) @name) @definition.struct
(enum_declaration name: (_) @name) @definition.enum
[
  (function_definition name: (_) @name)
  (modifier_definition name: (_) @name)
  (event_definition name: (_) @name)
  (error_declaration name: (_) @name)
] @definition.function
(constructor_definition "constructor" @name) @definition.constructor
(state_variable_declaration name: (_) @name) @variable
(inheritance_specifier ancestor: (user_defined_type (identifier) @base))
(call_expression
  function: (expression [(identifier) @name (member_expression object: (_) @object property: (_) @name)])) @call
(modifier_invocation . (identifier) @name) @call
(emit_statement name: (expression (identifier) @name)) @call
(identifier) @use

(module_definition name: (_) @name) @definition.module
(struct_definition (type_head [
  (identifier) @name
  (parametrized_type_expression . (identifier) @name)
  (binary_expression . [(identifier) @name (parametrized_type_expression . (identifier) @name)])
])) @definition.struct
(abstract_definition (type_head [(identifier) @name (_ . (identifier) @name)])) @definition.type
(function_definition (signature [
  (call_expression . [(identifier) @name (field_expression (identifier) @name .)])
  (_ . (call_expression . [(identifier) @name (field_expression (identifier) @name .)]))
  (where_expression . (typed_expression . (call_expression . (identifier) @name)))
])) @definition.function
(assignment . [
  (call_expression . [(identifier) @name (field_expression (identifier) @name .)])
  (where_expression . (call_expression . [(identifier) @name (field_expression (identifier) @name .)]))
]) @definition.function
(macro_definition (signature (call_expression . (identifier) @name))) @definition.macro
(call_expression . [(identifier) @name (field_expression value: (_) @object (identifier) @name .)]) @call
(broadcast_call_expression . (identifier) @name) @call
(macro_identifier (identifier) @name) @call
(identifier) @use

(binding attrpath: (attrpath (identifier) @name .) expression: (function_expression)) @definition.function
(apply_expression function: [
  (variable_expression name: (_) @name)
  (select_expression expression: (_) @object attrpath: (attrpath (identifier) @name .))
]) @call
(variable_expression name: (_) @use)

; inherits: glsl
(class_specifier name: (_) @name body: (_)) @definition.class
(function_definition declarator: [
  (function_declarator declarator: (qualified_identifier scope: (_) @owner name: (_) @name))
  (_ (function_declarator declarator: (qualified_identifier scope: (_) @owner name: (_) @name)))
]) @definition.function
(call_expression
  function: [(template_function name: (_) @name) (qualified_identifier scope: (_) @object name: (identifier) @name)]) @call

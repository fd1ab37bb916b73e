(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.function
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @definition.class
(superclass [(constant) @base (scope_resolution name: (_) @base)])
(call method: (_) @_mixin arguments: (argument_list (constant) @base) (#any-of? @_mixin "include" "extend" "prepend"))
[(block) (do_block) (lambda)] @definition.function
(method_parameters (identifier) @parameter)
(block_parameters (identifier) @parameter)
([(optional_parameter name: (_) @name) (keyword_parameter name: (_) @name)] @parameter.optional)
([(splat_parameter name: (_) @name) (hash_splat_parameter name: (_) @name) (block_parameter name: (_) @name)] @parameter.rest)
(assignment left: [(identifier) (constant)] @name) @variable
(call receiver: (constant) @name method: (_) @_new (#eq? @_new "new")) @call
(call receiver: (_)? @object method: (_) @name) @call
; A bare name that is no local variable calls a method.
(identifier) @use.call
(constant) @use

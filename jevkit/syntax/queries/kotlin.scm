(function_declaration name: (_) @name) @definition.function
(class_declaration "interface" name: (_) @name) @definition.interface
(class_declaration name: (_) @name) @definition.class
(object_declaration name: (_) @name) @definition.class
(secondary_constructor "constructor" @name) @definition.constructor
(type_alias type: (_) @name) @definition.type
(object_literal) @definition.object
[(lambda_literal) (anonymous_function)] @definition.function
(delegation_specifier [(user_type (identifier) @base) (constructor_invocation (user_type (identifier) @base))])
(parameter . (identifier) @name) @parameter
(variable_declaration (identifier) @name) @variable
(call_expression . [(identifier) @name (navigation_expression . (_) @object (identifier) @name .)]) @call
(infix_expression . (_) @object . (identifier) @name) @call
(identifier) @use

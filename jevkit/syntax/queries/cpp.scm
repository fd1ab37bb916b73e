; inherits: c
(namespace_definition . "namespace" name: (_) @name) @definition.module
(class_specifier name: (_)? @name body: (_)) @definition.class
(field_declaration type: [(struct_specifier name: (_) @name !body) (class_specifier name: (_) @name !body)] @definition.class !declarator)
(parameter_declaration type: (_) @invoke declarator: (abstract_function_declarator !declarator))
(alias_declaration name: (_) @name type: (_) @type) @definition.type
(lambda_expression) @definition.function
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(trailing_return_type (_) @result)
(type_parameter_declaration (type_identifier) @name) @generic.ahead
(variadic_type_parameter_declaration (type_identifier) @name) @generic.ahead
(optional_type_parameter_declaration name: (_) @name) @generic.ahead

(optional_parameter_declaration type: (_) @type declarator: (_)? @name) @parameter.optional
(variadic_parameter_declaration type: (_) @type declarator: (_) @name) @parameter.rest
(parameter_list "..." @parameter.rest)
(for_range_loop type: (_) @type declarator: (_) @name right: (_) @value) @variable.element
(condition_clause (declaration type: (_) @type declarator: (_) @name value: (_) @value) @variable)
[(for_range_loop) (catch_clause) (template_parameter_list)] @scope

(using_declaration "namespace" (_) @path) @import.all
(using_declaration . "using" . (qualified_identifier) @path) @import
(namespace_alias_definition name: (_) @alias (_) @path) @import
(declaration type: (_) @object declarator: (init_declarator value: [(argument_list) (initializer_list)] @arguments)) @construct
(field_initializer [(field_identifier) (template_method) (qualified_identifier)] @object (argument_list) @arguments) @construct

(file_scoped_namespace_declaration name: (_) @name) @package
(namespace_declaration name: (_) @name) @definition.module
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration type: (_) @type name: (_) @name) @definition.type
(method_declaration returns: (_) @type name: (_) @name) @definition.function
(local_function_statement type: (_) @type name: (_) @name) @definition.function
(constructor_declaration name: (_) @name) @definition.constructor
(indexer_declaration type: (_) @type "this" @name) @definition.function
(operator_declaration type: (_) @type "operator" @name) @definition.function
(conversion_operator_declaration "operator" @name type: (_) @type) @definition.function
(property_declaration type: (_) @type name: (_) @name) @definition.field
(lambda_expression body: (_) @value) @definition.function
(anonymous_method_expression) @definition.function
(base_list (_) @base)
(type_parameter name: (_) @name) @generic
(type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint type: (_) @type)) @generic

(parameter (modifier) @_this type: (_) @type name: (_) @name (#eq? @_this "this")) @parameter.self
(parameter type: (_) @type name: (_) @name "=") @parameter.optional
(parameter type: (_)? @type name: (_) @name) @parameter
(parameter_list type: (_) @type . name: (_) @name @parameter.rest)
(implicit_parameter) @parameter
(variable_declaration type: (_) @type (variable_declarator . (_) @name "=" (_) @value) @variable)
(variable_declaration type: (_) @type (variable_declarator . (_) @name .) @variable)
(enum_member_declaration name: (_) @name) @variable.member
(foreach_statement type: (_) @type left: (_) @name right: (_) @value) @variable.element
(catch_declaration type: (_) @type name: (_) @name) @variable
(declaration_pattern type: (_) @type name: (_) @name) @variable
(declaration_expression type: (_) @type name: (_) @name) @variable
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_expression_arm)] @scope

(using_directive name: (_) @alias (_) @path) @import
(using_directive !name (_) @path) @import.all
(constructor_initializer ["base" "this"] @object (argument_list) @arguments) @construct
(variable_declaration
  type: (_) @object
  (variable_declarator (implicit_object_creation_expression (argument_list) @arguments))) @construct
(argument name: (_) @ignore)

(package_declaration [(identifier) (scoped_identifier)] @name) @package
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(object_creation_expression type: (_) @type (class_body) @definition.object)
(enum_declaration name: (_) @type body: (_ (enum_constant body: (_) @definition.object)))
(method_declaration type: (_) @type name: (_) @name) @definition.function
(annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.function
(constructor_declaration name: (_) @name) @definition.constructor
(lambda_expression body: (_) @value) @definition.function
(superclass (_) @base)
(type_list (_) @base)
(type_parameter (type_identifier) @name (type_bound)? @type) @generic

(formal_parameter type: (_) @type name: (_) @name) @parameter
(spread_parameter (_) @type . (variable_declarator) @name) @parameter.rest
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
(field_declaration type: (_) @type declarator: (_) @name) @variable
(constant_declaration type: (_) @type declarator: (_) @name) @variable
(local_variable_declaration type: (_) @type declarator: (_) @name) @variable.declared
(enum_constant name: (_) @name) @variable.member
(resource type: (_) @type name: (_) @name value: (_) @value) @variable
(enhanced_for_statement type: (_) @type name: (_) @name value: (_) @value) @variable.element
(catch_formal_parameter (catch_type) @type name: (_) @name) @variable
(instanceof_expression right: (_) @type name: (_) @name) @variable
(type_pattern (_) @type . (identifier) @name) @variable
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_rule)] @scope

(import_declaration (scoped_identifier) @path (asterisk)) @import.all
(import_declaration (scoped_identifier) @path .) @import
(explicit_constructor_invocation constructor: (_) @object arguments: (_) @arguments) @construct
(enum_constant name: (_) arguments: (_) @arguments) @construct

; inherits: ecma
(variable_declarator name: (_) @name type: (_) @type value: (_)? @value) @variable
(assignment_expression "using" left: (_) @name right: (_) @value) @variable
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @variable
(property_signature name: (_) @name type: (_)? @type) @variable
(function_signature name: (_) @name) @definition.function
(method_signature name: (_) @name) @definition.function
(abstract_method_signature name: (_) @name) @definition.function
(construct_signature type: (_)? @type) @definition.constructor
(call_signature) @definition.function
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(object_type) @definition.object
(enum_declaration name: (_) @name) @definition.enum
(type_alias_declaration name: (_) @name value: (_) @type) @definition.type
(internal_module name: (_) @name) @definition.module
(module name: (_) @name) @definition.module
(_ return_type: (type_annotation) @result)

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_parameter name: (_) @name constraint: (_)? @type) @generic
(required_parameter pattern: (rest_pattern) @name type: (_)? @type) @parameter.rest
(required_parameter pattern: (this) type: (_) @type) @parameter.self
(required_parameter pattern: (_) @name type: (_)? @type value: (_)? @value) @parameter
(optional_parameter pattern: (_) @name type: (_)? @type) @parameter.optional
[(function_type) (constructor_type)] @scope
(import_require_clause (identifier) @alias source: (_) @module) @import
(export_statement "=" (expression) @value) @export.default

(function_declaration name: (_) @name result: (_)? @type) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  result: (_)? @type) @definition.function
(method_elem name: (_) @name result: (_)? @type) @definition.function
(func_literal result: (_)? @type) @definition.function
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name type: (_) @type) @definition.class
(type_alias name: (_) @name type: (_) @type) @definition.type
(slice_type element: (struct_type) @definition.object)
(map_type value: (struct_type) @definition.object)
(field_declaration type: (struct_type) @definition.object)
(composite_literal type: (struct_type) @definition.object)
(var_spec type: (struct_type) @definition.object)
(type_assertion_expression type: (interface_type) @definition.interface)
(field_declaration !name type: (_) @base)
(interface_type (type_elem . (_) @base .))
(type_parameter_declaration name: (_) @name type: (_) @type) @generic

(_ parameters: (parameter_list (parameter_declaration type: (_) @type) @parameter))
(variadic_parameter_declaration name: (_)? @name type: (_) @type) @parameter.rest
(parameter_declaration name: (_) @name type: (_) @type) @variable
(field_declaration name: (_) @name type: (_) @type) @variable
(var_spec name: (_) @name type: (_) @type) @variable
(var_spec name: (_) @name !type value: (_) @value) @variable.among
(const_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @variable
(short_var_declaration left: (_) @name right: (_) @value) @variable
(receive_statement left: (_) @name right: (_) @value) @variable
(range_clause left: (expression_list . (_) @name) right: (_)) @variable
(range_clause left: (expression_list (_) . (_) @name) right: (_) @value) @variable.element
(type_switch_statement alias: (_) @name) @variable.entered
(type_switch_statement alias: (_) @name (type_case . type: (_) @type . (statement_list)) @narrow)
[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (default_case) (communication_case) (function_type)
] @scope

(import_spec name: (dot) path: (_) @module) @import.all
(import_spec name: (package_identifier) @alias path: (_) @module) @import
(import_spec !name path: (_) @module) @import
(package_clause (_) @name) @package
(keyed_element key: (literal_element (identifier) @ignore))

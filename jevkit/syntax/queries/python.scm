(decorated_definition (function_definition name: (_) @name return_type: (_)? @type)) @definition.function
(decorated_definition (class_definition name: (_) @name)) @definition.class
(function_definition name: (_) @name return_type: (_)? @type) @definition.function
(class_definition name: (_) @name) @definition.class
(lambda body: (_) @value) @definition.function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)]) right: (_) @type) @definition.type
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
(_ type_parameters: (_ (type [(identifier) @name (constrained_type . (type (identifier) @name) (type) @type)]) @generic))

(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(typed_parameter (list_splat_pattern) @name type: (_) @type) @parameter.rest
(typed_parameter (dictionary_splat_pattern) @name type: (_) @type) @parameter.keywords
(typed_parameter . (identifier) @name type: (_) @type) @parameter
(default_parameter name: (_) @name value: (_) @value) @parameter
(typed_default_parameter name: (_) @name type: (_) @type value: (_) @value) @parameter
(parameters (list_splat_pattern) @parameter.rest)
(parameters (dictionary_splat_pattern) @parameter.keywords)

(assignment left: (_) @name type: (_)? @type right: (_)? @value) @variable
(named_expression name: (_) @name value: (_) @value) @variable
(for_statement left: (_) @name right: (_) @value) @variable.element
(for_in_clause left: (_) @name right: (_) @value) @variable.element
(as_pattern . (_) @value alias: (_) @name) @variable.entered
(return_statement (_) @return)
(yield (_) @return)
((call function: (identifier) @_test arguments: (argument_list . (identifier) @name . (_) @type)) @narrow.test
  (#eq? @_test "isinstance"))
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(block) @branch

(import_statement name: (dotted_name . (identifier) @module @alias)) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement
  module_name: (_) @module
  name: [(dotted_name) @name (aliased_import name: (_) @name alias: (_) @alias)]) @import
(import_from_statement module_name: (_) @module (wildcard_import)) @import.all

(decorator [(identifier) (attribute)] @invoke)
(keyword_argument name: (_) @ignore)

(function_item name: (_) @name return_type: (_)? @type) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @definition.function
(closure_expression body: (_) @value) @definition.function
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @definition.variant
(trait_item name: (_) @name) @definition.trait
(impl_item type: (_) @owner) @definition.extension
(type_item name: (_) @name type: (_) @type) @definition.type
(associated_type name: (_) @name bounds: (_)? @type) @definition.type
(mod_item name: (_) @name body: (_)) @definition.module
(macro_definition name: (_) @name) @definition.macro
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))
(type_parameter name: (_) @name bounds: (_)? @type) @generic
(where_predicate left: (type_identifier) @name bounds: (_) @type) @generic

(self_parameter (self) @name) @parameter.self
(parameter pattern: (self) @name) @parameter.self
(parameter pattern: (_) @name type: (_) @type) @parameter
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) "_"] @parameter)
(ordered_field_declaration_list type: (_) @type @parameter)
(field_declaration name: (_) @name type: (_) @type) @variable
(const_item name: (_) @name type: (_) @type) @variable
(static_item name: (_) @name type: (_) @type) @variable
(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value) @variable
(let_condition pattern: (_) @name value: (_) @value) @variable
(for_expression pattern: (_) @name value: (_) @value) @variable.element
(match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @name @variable))))
[(block) (match_arm) (if_expression) (while_expression) (for_expression) (function_type)] @scope

(use_declaration argument: (_) @path) @import
(mod_item name: (_) @module @alias !body) @import
(extern_crate_declaration name: (_) @path alias: (_) @alias) @import
(macro_invocation (token_tree) @reparse)
(macro_rule right: (token_tree) @reparse)

(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
[(anonymous_function) (arrow_function)] @definition.function
(anonymous_class) @definition.object
(const_element . (name) @name) @variable
[(base_clause (name) @base) (class_interface_clause (name) @base) (use_declaration (name) @base)]
(simple_parameter name: (variable_name (_) @name) default_value: (_)? @value) @parameter
(property_promotion_parameter name: (variable_name (_) @name) default_value: (_)? @value) @parameter
(variadic_parameter name: (variable_name (_) @name)) @parameter.rest
(function_call_expression function: [(name) @name (qualified_name (name) @name .)]) @call
(member_call_expression object: (_) @object name: (name) @name) @call
(nullsafe_member_call_expression object: (_) @object name: (name) @name) @call
(scoped_call_expression scope: (_) @object name: (name) @name) @call
(object_creation_expression [(name) @name (qualified_name (name) @name .)]) @call
(variable_name (name) @ignore)
(name) @use

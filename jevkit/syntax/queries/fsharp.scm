(module_defn (identifier) @name) @definition.module
(type_definition (_ (type_name type_name: (_) @name))) @definition.class
(function_or_value_defn (function_declaration_left (identifier) @name)) @definition.function
(member_defn (method_or_prop_defn name: (property_or_ident (identifier) @name .))) @definition.function
(argument_patterns (long_identifier . (identifier) @parameter .))
(long_identifier_or_op [(identifier) @use.call (long_identifier . (identifier) @use.call .)])
(long_identifier_or_op (long_identifier (identifier) @object . (identifier) @name .)) @call
(simple_type (long_identifier (identifier) @use .))

(function_declaration name: (simple_identifier) @name) @definition.function
(protocol_function_declaration name: (simple_identifier) @name) @definition.function
(init_declaration "init" @name) @definition.constructor
(class_declaration "struct" name: (type_identifier) @name) @definition.struct
(class_declaration "enum" name: (type_identifier) @name) @definition.enum
(class_declaration name: (type_identifier) @name) @definition.class
(class_declaration name: (user_type (type_identifier) @owner .)) @definition.extension
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration name: (type_identifier) @name) @definition.type
(lambda_literal) @definition.function
(inheritance_specifier (user_type (type_identifier) @base))
(parameter name: (simple_identifier) @name) @parameter
(property_declaration name: (pattern (simple_identifier) @name)) @variable
(call_expression . (simple_identifier) @name) @call
(call_expression . (navigation_expression target: (_) @object suffix: (_ suffix: (simple_identifier) @name))) @call
(constructor_expression (user_type (type_identifier) @name)) @call
(value_argument_label (simple_identifier) @ignore)
[(simple_identifier) (type_identifier)] @use

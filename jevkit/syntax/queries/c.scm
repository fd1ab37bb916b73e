(function_definition type: (_)? @type declarator: (_) @name) @definition.function
(struct_specifier name: (_)? @name body: (_)) @definition.struct
(union_specifier name: (_)? @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(type_definition type: (_) @type declarator: (_) @name) @definition.type
(preproc_function_def name: (_) @name) @definition.macro
(preproc_def name: (_) @name value: (_)) @definition.macro
(preproc_params (identifier) @parameter)
(preproc_arg) @reparse

(parameter_declaration type: (_) @type declarator: (_)? @name) @parameter
(declaration type: (_)? @type declarator: (_) @name) @variable.declared
(field_declaration type: (_) @type declarator: (_) @name) @variable.declared
(enumerator name: (_) @name) @variable.member
[(compound_statement) (for_statement)] @scope
(preproc_include path: (_) @module) @import.file

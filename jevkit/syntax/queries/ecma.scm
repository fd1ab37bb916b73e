; What JavaScript and TypeScript share.
(variable_declarator name: (_) @name value: (_) @value) @variable
(variable_declarator name: (_) @name !value) @variable
(for_in_statement left: (_) @name right: (_) @value) @variable.element
(catch_clause parameter: (_) @name) @variable.entered
(assignment_expression left: [(identifier) (member_expression)] @name right: (_) @value) @variable.assigned
(pair key: (property_identifier) @name value: (_) @value) @variable
(object (shorthand_property_identifier) @name @value @variable)

(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(method_definition name: (_) @name) @definition.function
(function_expression name: (_)? @name) @definition.function
(generator_function) @definition.function
(arrow_function body: (_) @value) @definition.function
(class_declaration name: (_) @name) @definition.class
(class name: (_)? @name) @definition.class
(object) @definition.object
(arrow_function parameter: (_) @parameter)
(return_statement (_) @return)
(binary_expression left: (identifier) @name "instanceof" right: (_) @type) @narrow.test
(statement_block) @branch

(import_statement (import_clause (identifier) @alias) source: (_) @module) @import.default
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module) @import
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias)))
  source: (_) @module) @import
(export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @alias) @export) source: (_) @module)
(export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @alias) @export) !source)
(export_statement (namespace_export (_) @alias) source: (_) @module) @export
(export_statement "*" source: (_) @module) @import.all
(export_statement "default" @name value: [(function_expression !name) (arrow_function) (class !name)] @value) @variable
(export_statement "default" [(declaration) (expression)] @value) @export.default
(object (spread_element (_) @base))
(decorator [(identifier) (member_expression)] @invoke)

; A module's block is no scope of its own: its names are the module's members.
[(for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
(if_statement consequence: (statement_block) @scope)
(else_clause (statement_block) @scope)
(while_statement body: (statement_block) @scope)
(try_statement body: (_) @scope)

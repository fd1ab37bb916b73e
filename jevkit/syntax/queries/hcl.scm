; A block goes by its last label.
(config_file (body (block (string_lit (template_literal) @name) . (block_start)) @definition.struct))
(block (identifier) @_kind (body (attribute . (identifier) @name) @variable) (#eq? @_kind "locals"))
(function_call . (identifier) @name) @call
(get_attr (identifier) @use)

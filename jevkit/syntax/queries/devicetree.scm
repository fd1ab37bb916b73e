(node label: (_) @name) @definition.struct
(reference label: (_) @use)

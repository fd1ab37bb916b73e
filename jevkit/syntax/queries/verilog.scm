(module_declaration (_ (module_keyword) name: (_) @name)) @definition.class
(class_declaration name: (_) @name) @definition.class
(package_declaration name: (_) @name) @definition.module
(function_declaration (function_body_declaration name: (_) @name)) @definition.function
(task_declaration (task_body_declaration name: (_) @name)) @definition.function
(module_instantiation instance_type: (_) @name) @call
(tf_call (hierarchical_identifier (simple_identifier) @name .)) @call
(method_call_body name: (_) @name) @call
(simple_identifier) @use

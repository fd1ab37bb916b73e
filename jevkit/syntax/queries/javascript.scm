; inherits: ecma jsx
(field_definition property: (_) @name value: (_)? @value) @variable
(class_heritage (_) @base)
(formal_parameters (rest_pattern) @parameter.rest)
(formal_parameters (assignment_pattern) @parameter.optional)
(formal_parameters [(identifier) (object_pattern) (array_pattern)] @parameter)

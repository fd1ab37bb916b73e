"""How each deeply resolved grammar spells expressions, types and patterns.

A table's line is `node types: shape selectors`. A selector is a field's name, or the index of a named child.
expressions.py and patterns.py have a method for each shape.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from jevkit.syntax.facts.noise import Cleaned, clean_c, clean_csharp, clean_typescript, untouched

type Shape = tuple[str, tuple[str | int, ...]]


class Dialect(NamedTuple):
    table: str = ""
    # Definitions take effect in order, a method's first parameter is its object, and so on.
    is_python: bool = False
    # The declared type of a rest parameter is that of all its arguments together, not of each.
    rest_is_array: bool = False
    clean: Callable[[bytes], Cleaned] = untouched


_PYTHON = """
identifier: name
attribute: member object attribute
member_type: member 0 1
call: call function arguments
subscript generic_type: apply 0
parenthesized_expression type list_splat_pattern dictionary_splat_pattern as_pattern_target: inner 0
named_expression: inner value
assignment: inner right
await: await 0
conditional_expression: either 0 2
boolean_operator union_type: either 0 1
binary_operator: binary
tuple expression_list pattern_list tuple_pattern list_pattern: tuple
list set: list
list_comprehension set_comprehension generator_expression: list body
dictionary dictionary_comprehension: literal dict
string: text
concatenated_string: literal str
integer float: literal int
true false comparison_operator not_operator: literal bool
none: literal null
keyword_argument: keyword name value
list_splat dictionary_splat: spread
lambda: definition
"""

_JAVASCRIPT = """
identifier shorthand_property_identifier shorthand_property_identifier_pattern type_identifier: name
this this_type: self
super: super
member_expression nested_identifier: member object property
nested_type_identifier: path module name
call_expression: call function arguments
new_expression: new constructor arguments
subscript_expression generic_type instantiation_expression: apply 0
parenthesized_expression non_null_expression satisfies_expression type_annotation parenthesized_type: inner 0
readonly_type rest_pattern constraint: inner 0
sequence_expression: inner -1
assignment_expression augmented_assignment_expression: inner right
assignment_pattern object_assignment_pattern: inner left
as_expression: cast 1 0
type_query: typeof 0
await_expression: await 0
ternary_expression conditional_type: either consequence alternative
union_type intersection_type: either 0 1
binary_expression: binary
array: list
array_pattern tuple_type: tuple
array_type: array 0
object_pattern: record
pair_pattern: keyword key value
function_type: signature parameters return_type
required_parameter optional_parameter: inner type
predefined_type: builtin
string template_string: literal string
number: literal number
regex: literal RegExp
true false: literal boolean
null undefined literal_type: literal null
spread_element: spread
arrow_function function_expression generator_function class object object_type: definition
"""

_GO = """
identifier type_identifier package_identifier: name
selector_expression: member operand field
qualified_type: path package name
call_expression: call function arguments
index_expression generic_type type_instantiation_expression: apply 0
parenthesized_expression parenthesized_type pointer_type type_elem type_constraint literal_element: inner 0
slice_expression: inner operand
unary_expression: unary operand
parameter_declaration: inner type
composite_literal type_assertion_expression type_conversion_expression: cast type
expression_list parameter_list: several
slice_type array_type: array element
map_type channel_type: array value
function_type: signature parameters result
binary_expression: binary
interpreted_string_literal raw_string_literal: literal string
int_literal float_literal: literal int
nil: literal null
variadic_argument: spread
func_literal struct_type interface_type: definition
"""

_JAVA = """
identifier type_identifier: name
this: self
super: super
field_access: member object field
scoped_identifier scoped_type_identifier: path 0 -1
method_reference: reference 0 -1
method_invocation: invoke object name arguments
object_creation_expression: new type arguments
array_access generic_type: apply 0
parenthesized_expression update_expression type_bound catch_type: inner 0
annotated_type wildcard: inner -1
assignment_expression: inner left
variable_declarator: declarator name
unary_expression: unary operand
cast_expression: cast type
ternary_expression: either consequence alternative
binary_expression: binary
array_type: array element
array_creation_expression: new_array type
class_literal: class_object 0
integral_type floating_point_type boolean_type void_type: builtin
decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal: number
decimal_floating_point_literal hex_floating_point_literal: number
string_literal: literal String
character_literal: literal char
true false instanceof_expression: literal boolean
null_literal: literal null
lambda_expression: definition
"""

_CSHARP = """
identifier implicit_parameter: name
this: self
base: super
member_access_expression: member expression name
qualified_name: path qualifier name
member_binding_expression: conditional condition name
invocation_expression: call function arguments
object_creation_expression: new type arguments
element_access_expression generic_name: apply 0
nullable_type: nullable type
parenthesized_expression postfix_unary_expression checked_expression arrow_expression_clause: inner 0
primary_constructor_base_type type_parameter_constraint: inner 0
ref_type alias_qualified_name ref_expression conditional_access_expression: inner -1
argument: argument
assignment_expression: inner left
prefix_unary_expression: unary 0
cast_expression declaration_expression default_expression array_creation_expression: cast type
as_expression: cast right
await_expression: await 0
conditional_expression: either consequence alternative
binary_expression: binary
array_type: array type
tuple_type tuple_expression tuple_pattern: tuple
tuple_element: inner type
predefined_type: builtin
integer_literal real_literal: number
string_literal verbatim_string_literal raw_string_literal interpolated_string_expression: literal string
character_literal: literal char
boolean_literal is_expression is_pattern_expression: literal bool
typeof_expression: literal Type
null_literal: literal null
lambda_expression anonymous_method_expression: definition
"""

_RUST = """
identifier type_identifier shorthand_field_identifier self super crate: name
field_expression: member value field
scoped_identifier scoped_type_identifier: path path name
call_expression: call function arguments
macro_invocation: macro macro
index_expression generic_type generic_function generic_type_with_turbofish: apply 0
parenthesized_expression unsafe_block else_clause bracketed_type captured_pattern match_pattern or_pattern: inner 0
reference_type pointer_type reference_expression reference_pattern mut_pattern ref_pattern dynamic_type: inner -1
abstract_type block async_block expression_statement higher_ranked_trait_bound type_binding: inner -1
qualified_type: inner alias
match_expression: inner body
match_arm: inner value
unary_expression: inner 0
struct_expression: cast name
type_cast_expression: cast type
await_expression: await 0
try_expression: element 0
if_expression: either consequence alternative
bounded_type trait_bounds match_block: either
tuple_expression tuple_type tuple_pattern: tuple
tuple_struct_pattern: variant type
struct_pattern: record type
field_pattern: keyword name pattern
array_expression: list
array_type: array element
function_type: signature parameters return_type
primitive_type: builtin
string_literal raw_string_literal: literal str
integer_literal float_literal: literal i32
boolean_literal: literal bool
closure_expression: definition
scoped_use_list: imports path list
use_list: imports
use_as_clause: renamed path alias
use_wildcard: everything 0
"""

_C = """
identifier type_identifier: name
field_expression: arrow argument field
call_expression: call function arguments
subscript_expression: apply 0
parenthesized_expression parenthesized_declarator attributed_declarator update_expression: inner 0
struct_specifier union_specifier enum_specifier: tagged name
assignment_expression: inner left
type_descriptor: descriptor type declarator
init_declarator: declarator declarator
pointer_declarator abstract_pointer_declarator array_declarator abstract_array_declarator: pointer declarator
function_declarator: function declarator
unary_expression pointer_expression: unary argument
cast_expression compound_literal_expression: cast type
conditional_expression: either consequence alternative
binary_expression: binary
primitive_type sized_type_specifier: builtin
number_literal: number
string_literal concatenated_string: characters
char_literal: literal char
true false: literal bool
sizeof_expression: literal size_t
null: literal null
"""

_CPP = """
namespace_identifier destructor_name: name
this: self
qualified_identifier: qualified scope name
template_function template_type template_method: apply 0
new_expression: new type arguments
class_specifier: tagged name
reference_declarator dependent_type dependent_name variadic_declarator: inner -1
structured_binding_declarator: tuple
decltype: typeof 0
nested_namespace_specifier: dotted
raw_string_literal: characters
parameter_pack_expansion: spread
lambda_expression: definition
"""

DIALECTS = {
    "python": Dialect(_PYTHON, is_python=True),
    "javascript": Dialect(_JAVASCRIPT),
    "typescript": Dialect(_JAVASCRIPT, rest_is_array=True, clean=clean_typescript),
    "go": Dialect(_GO),
    "java": Dialect(_JAVA),
    "csharp": Dialect(_CSHARP, rest_is_array=True, clean=clean_csharp),
    "rust": Dialect(_RUST),
    "c": Dialect(_C, clean=clean_c),
    "cpp": Dialect(_C + _CPP, clean=clean_c),
}
DIALECTS["tsx"] = DIALECTS["typescript"]


@cache
def shapes(table: str) -> dict[str, Shape]:
    found: dict[str, Shape] = {}
    for line in filter(None, table.split("\n")):
        node_types, _, rule = line.partition(": ")
        shape, *words = rule.split()
        selectors = tuple(int(word) if word.lstrip("-").isdigit() else word for word in words)
        found |= dict.fromkeys(node_types.split(), (shape, selectors))
    return found

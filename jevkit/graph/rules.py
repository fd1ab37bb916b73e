"""Where languages differ in how names resolve, and what their standard libraries return."""

from functools import cache
from typing import NamedTuple


class Rules(NamedTuple):
    # Languages of one family can refer to each other's definitions.
    family: str
    # False when only definitions and calls are known.
    is_deep: bool = True
    # A method may name the members of its object without `self`.
    implicit_self: bool = False
    # Functions of one name are told apart by their parameters' types.
    overloads: bool = False
    # A package or namespace spans files, which see each other's names without importing them.
    namespaces: bool = False
    # A name that nothing in scope binds may be defined at the top of any file.
    has_globals: bool = False
    # Objects can have members that their type does not declare, and a module is a value.
    is_dynamic: bool = False
    # A type implements an interface by having its methods.
    structural: bool = False
    # Types that have the members of their first argument; types that say nothing about a value.
    wrappers: str = ""
    unknowns: str = ""
    # Lines of `other names: type`.
    synonyms: str = ""
    # Lines of `outcome: names` for outside functions and methods, or `Type.method`. library.py lists the outcomes.
    library: str = ""
    # Lines of `type: the types that it converts to, nearest first`, for overloads.
    conversions: str = ""


_PYTHON = Rules(
    "python",
    is_dynamic=True,
    wrappers="Final ClassVar Annotated Required NotRequired ReadOnly InitVar Mapped",
    unknowns="Any object TypeAlias Mock MagicMock",
    synonyms="Type: type\nTuple tuple: ()\nNone: null",
    library="""
element: get pop popleft setdefault result get_nowait
same: copy
values: values
maker: ref
pairs: items
first: sorted reversed list tuple set frozenset iter copy deepcopy proxy closing wait_for shield replace partial deque
first_element: next min max
numbered: enumerate
cast: cast
type_of: type
str: str repr format join strip lstrip rstrip lower upper decode
dict: dict
file: open
""",
)

_JAVASCRIPT = Rules(
    "javascript",
    has_globals=True,
    is_dynamic=True,
    structural=True,
    wrappers="Readonly Partial Required NonNullable Omit Pick Awaited NoInfer",
    unknowns="any unknown object Object ReturnType InstanceType Parameters Extract Exclude",
    synonyms="Array ReadonlyArray: []",
    library="""
element: get pop shift at find findLast deref
same: filter slice concat sort reverse toSorted
values: values
mapped: map then
each: forEach map filter find findLast findIndex some every flatMap sort then
first: freeze seal assign from structuredClone resolve
string: toString join trim toLowerCase toUpperCase replace stringify
""",
)

_GO = Rules(
    "go",
    namespaces=True,
    structural=True,
    unknowns="any",
    library="""
cast: new make
first: append OnceValue OnceValues Clone
element: Load
""",
)

_JAVA = Rules(
    "java",
    implicit_self=True,
    overloads=True,
    namespaces=True,
    library="""
element: get getOrDefault remove next peek poll pop take orElse orElseGet orElseThrow getFirst getLast getValue
element: computeIfAbsent
same: filter sorted distinct findFirst findAny subList clone append
made: valueOf of wrap ofNullable
mapped: map
Stream<>: stream
Iterator<>: iterator
Collection<>: values
Object[]: toArray
Date: Calendar.getTime
Path: toPath Path.resolve Paths.get
File: toFile
Instant: toInstant
Charset: Charset.forName defaultCharset
each: forEach map filter flatMap ifPresent anyMatch allMatch noneMatch removeIf mapToInt
first: requireNonNull copyOf copyOfRange unmodifiableList unmodifiableSet unmodifiableMap min max abs
int: length size indexOf lastIndexOf hashCode compareTo intValue ordinal parseInt floatToIntBits getLength codePointAt
long: longValue parseLong doubleToLongBits currentTimeMillis nanoTime toMillis getTimeInMillis
long: Date.getTime File.length Files.size toEpochMilli
double: doubleValue parseDouble
float: floatValue parseFloat
short: shortValue
byte: byteValue
char: charAt charValue
boolean: equals isEmpty contains containsKey startsWith endsWith booleanValue hasNext isArray
String: toString substring trim getName getSimpleName getMessage getCanonicalName name format concat getProperty
Class: getClass Class.getComponentType Class.getSuperclass getDeclaringClass Method.getReturnType Class.forName
char[]: toCharArray
byte[]: getBytes
String[]: split
""",
    conversions="""
byte: short int long float double Byte
short: int long float double Short
char: int long float double Character
int: long float double Integer
long: float double Long
float: double Float
double: Double
boolean: Boolean
Byte: Number Comparable byte short int long float double
Short: Number Comparable short int long float double
Character: Comparable char int long float double
Integer: Number Comparable int long float double
Long: Number Comparable long float double
Float: Number Comparable float double
Double: Number Comparable double
Boolean: Comparable boolean
String: CharSequence Comparable Serializable
StringBuilder StringBuffer: CharSequence Appendable
BigDecimal BigInteger: Number Comparable
Class: Type AnnotatedElement GenericDeclaration
ParameterizedType WildcardType TypeVariable GenericArrayType: Type
ArrayList LinkedList: List Collection Iterable
HashSet TreeSet LinkedHashSet EnumSet: Set Collection Iterable
List Set Queue Deque: Collection Iterable
Collection: Iterable
ByteArrayInputStream FileInputStream BufferedInputStream: InputStream Closeable
ByteArrayOutputStream FileOutputStream BufferedOutputStream: OutputStream Closeable
StringReader InputStreamReader BufferedReader FileReader CharArrayReader: Reader Closeable
StringWriter OutputStreamWriter BufferedWriter FileWriter PrintWriter: Writer Appendable Closeable
HashMap TreeMap LinkedHashMap ConcurrentHashMap ConcurrentMap: Map
Object Stream CharSequence Iterable Iterator Map Number Type Locale Date Calendar TimeZone: Object
Reader InputStream OutputStream: Closeable
Writer: Appendable Closeable
Path: Iterable Comparable
File Package Charset Pattern Instant Duration URL URI: Object
""",
)

_CSHARP = Rules(
    "csharp",
    implicit_self=True,
    overloads=True,
    namespaces=True,
    unknowns="dynamic",
    synonyms="""
Boolean: bool
Char: char
Byte: byte
SByte: sbyte
Int16: short
UInt16: ushort
Int32: int
UInt32: uint
Int64: long
UInt64: ulong
Single: float
Double: double
Decimal: decimal
String: string
Object: object
""",
    library="""
element: First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Peek Pop Dequeue Value Result Current
element: GetValueOrDefault GetResult
same: Where ToList OrderBy OrderByDescending Skip Take Distinct Values GetEnumerator ConfigureAwait GetAwaiter
mapped: Select
each: Where Select SelectMany Any All First FirstOrDefault ForEach OrderBy OrderByDescending Count Single ToDictionary
int: Length Count IndexOf GetHashCode CompareTo ToInt32
long: ToInt64 Ticks
double: ToDouble
decimal: ToDecimal
DateTime: ToDateTime Now UtcNow
bool: Equals Contains ContainsKey StartsWith EndsWith HasValue ToBoolean
string: ToString Substring Trim Format nameof Name FullName Message
Type: GetType
CultureInfo: InvariantCulture CurrentCulture
""",
    conversions="""
sbyte: short int long float double decimal
byte: short ushort int uint long ulong float double decimal
short: int long float double decimal
ushort: int uint long ulong float double decimal
char: ushort int uint long ulong float double decimal
int: long float double decimal
uint: long ulong float double decimal
long ulong: float double decimal
float: double
string: IEnumerable IComparable ReadOnlySpan
[]: IList ICollection IReadOnlyList IEnumerable Array Span ReadOnlySpan
List: IList ICollection IReadOnlyList IReadOnlyCollection IEnumerable
IList: ICollection IEnumerable
ICollection IReadOnlyList: IEnumerable
Dictionary: IDictionary IReadOnlyDictionary ICollection IEnumerable
CultureInfo: IFormatProvider
object bool double decimal DateTime DateTimeOffset TimeSpan Guid Type Uri CancellationToken Nullable BigInteger: object
""",
)

_RUST = Rules(
    "rust",
    wrappers="""Box Arc Rc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop Lazy LazyLock
        AssertUnwindSafe NonNull""",
    library="""
element: unwrap expect unwrap_or unwrap_or_else unwrap_or_default unwrap_unchecked borrow borrow_mut into_inner
element: get_or_insert_with get_or_init or_insert or_insert_with or_default
optional: get get_mut first last pop pop_front pop_back front back next peek find remove lock read write upgrade
same: clone as_ref as_mut as_deref as_deref_mut iter iter_mut into_iter take cloned copied filter rev skip drain
same: ok ok_or ok_or_else map_err get_mut get_ref get_unchecked_mut to_owned as_slice project peekable
same: unwrap expect borrow borrow_mut
values: values values_mut into_values
mapped: map
each: map map_or position and_then filter for_each any all find filter_map flat_map is_some_and retain with
made: new with_capacity default from
first: new pin new_unchecked clone take replace ready
wrapped: Some Ok
String: to_string format
Vec: vec
""",
)

_C = Rules(
    "c",
    implicit_self=True,
    overloads=True,
    namespaces=True,
    has_globals=True,
    wrappers="Nullable Nonnull remove_reference_t remove_const_t decay_t",
    library="""
element: front back at top value second load
pointer: get release data begin end cbegin cend rbegin find lock
cast: static_cast dynamic_cast reinterpret_cast const_cast down_cast declval
owner: make_unique make_shared
first: move forward min max as_const
size_t: size length strlen
bool: empty
""",
    conversions="""
bool char short int long unsigned size_t float double int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t: number
uint64_t ssize_t ptrdiff_t uintptr_t: number
string: string_view
string_view: string_view
""",
)

_RULES = {
    "python": _PYTHON,
    **dict.fromkeys(("javascript", "typescript", "tsx", "vue", "svelte", "astro"), _JAVASCRIPT),
    "go": _GO,
    "java": _JAVA,
    "csharp": _CSHARP,
    "rust": _RUST,
    "c": _C,
    "cpp": _C,
}
_EXPLICIT_SELF = ("php", "lua")


@cache
def rules_of(language: str) -> Rules:
    implicit_self = language not in _EXPLICIT_SELF
    return _RULES.get(language) or Rules(language, False, implicit_self, has_globals=True, is_dynamic=True)


@cache
def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@cache
def table(text: str) -> dict[str, list[str]]:
    """Lines of `keys: values`, by key."""
    rows: dict[str, list[str]] = {}
    for line in filter(None, text.split("\n")):
        keys, _, values = line.partition(": ")
        for key in keys.split():
            rows.setdefault(key, []).extend(values.split())
    return rows

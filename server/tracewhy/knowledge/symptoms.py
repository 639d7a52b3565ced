"""How the runtimes word their own errors."""

from __future__ import annotations

from enum import StrEnum

NULLS = frozenset({"NoneType", "None", "null", "undefined", "nil", "NULL", "0x0"})


class Fault(StrEnum):
    NULL = "null"
    MISSING_ATTRIBUTE = "attribute"
    MISSING_KEY = "key"
    WRONG_TYPE = "type"
    UNBOUND = "unbound"
    UNDEFINED = "undefined"
    IMPORT = "import"
    OUT_OF_RANGE = "range"
    SIGNATURE = "signature"
    ENCODING = "encoding"
    ASSERTION = "assertion"
    SYNTAX = "syntax"
    OTHER = "other"


class Use(StrEnum):
    """What was being done with the value."""

    ATTRIBUTE = "attribute"
    SUBSCRIPT = "subscript"
    INDEX = "index"  # it was the thing between the brackets
    SLICE = "slice"  # it was a bound of a slice
    CALL = "call"
    ITERATE = "iterate"
    UNPACK = "unpack"
    OPERATOR = "operator"
    DIVIDE = "divide"
    AWAIT = "await"
    FORMAT = "format"
    ARGUMENT = "argument"
    NAME = "name"
    SERIALIZE = "serialize"  # it was somewhere inside what was to be written out
    RECURSION = "recursion"
    EXTRA_KEYWORD = "extra keyword"
    MISSING_ARGUMENT = "missing argument"
    UNKNOWN = "unknown"


_T = r"['\"]?(?P<type>[\w.]+)['\"]?"
_U = r"['\"]?(?P<other_type>[\w.]+)['\"]?"
_N = r"['\"]?(?P<name>[\w$]+)['\"]?"
_F = r"(?P<function>[\w.<>]+)\(\)"

# The first row that matches "Type: message" decides. A null `type` turns any fault into Fault.NULL.
# A row's named groups are the fields of `Symptom`.
WORDINGS: tuple[tuple[str, Fault, Use], ...] = (
    (rf"requested module '(?P<module>[\w.@/-]+)' does not provide an export named {_N}", Fault.IMPORT, Use.UNKNOWN),
    (r"^TS2307: Cannot find module '(?P<module>[\w.@/-]+)", Fault.IMPORT, Use.UNKNOWN),
    (rf"^TS.*'\"(?P<module>[\w.@/-]+)\"' has no exported member (?:named )?{_N}", Fault.IMPORT, Use.UNKNOWN),
    (r"^TS\d+:", Fault.OTHER, Use.UNKNOWN),
    (r"^SyntaxError.*?(?:expected|call to|meant) '(?P<wants>:|print|==)'", Fault.SYNTAX, Use.UNKNOWN),
    (r"^(?:Syntax|Indentation|Tab)Error", Fault.SYNTAX, Use.UNKNOWN),
    (r"^Assertion.*(?:<(?P<type>coroutine) object|(?P<other_type>Promise)(?: \{|\]))", Fault.ASSERTION, Use.UNKNOWN),
    (r"^Assertion|^Failed:|^ComparisonFailure|^TestingLibraryElementError", Fault.ASSERTION, Use.UNKNOWN),
    (r"^(?:Error)?: (?:expect\(|expected .*(?:, got | to ))", Fault.ASSERTION, Use.UNKNOWN),
    (rf"{_T} object has no attribute '__[gs]etitem__'", Fault.WRONG_TYPE, Use.SUBSCRIPT),
    (rf"module '(?P<module>[\w.]+)' has no attribute {_N}", Fault.MISSING_ATTRIBUTE, Use.ATTRIBUTE),
    (rf"{_T}(?: object| instance)? has no attribute:? {_N}", Fault.MISSING_ATTRIBUTE, Use.ATTRIBUTE),
    (rf"property {_N} of {_T} object has no setter", Fault.MISSING_ATTRIBUTE, Use.ATTRIBUTE),
    (rf"^AttributeError: {_N}$", Fault.MISSING_ATTRIBUTE, Use.ATTRIBUTE),
    (r"^(?:KeyError|MultiValueDictKeyError): [ub]?(['\"])(?P<name>[^'\"]*)\1", Fault.MISSING_KEY, Use.SUBSCRIPT),
    (r"^KeyError", Fault.MISSING_KEY, Use.SUBSCRIPT),
    (rf"(?:local|free) variable {_N} (?:referenced before|where it is not)", Fault.UNBOUND, Use.NAME),
    (rf"Cannot access {_N} before initialization", Fault.UNBOUND, Use.NAME),
    (rf"{_N} is not defined", Fault.UNDEFINED, Use.NAME),
    (rf"cannot import name {_N}(?: from (?:partially .{{0,20}})?'(?P<module>[\w.]+)')?", Fault.IMPORT, Use.UNKNOWN),
    (r"(?:Failed to resolve import|Can't resolve) .(?P<module>[\w.@/-]+)", Fault.IMPORT, Use.UNKNOWN),
    (r"(?:No module named|Cannot find (?:module|package)) '?(?P<module>[\w.@/-]+)", Fault.IMPORT, Use.UNKNOWN),
    (rf"{_F} got an unexpected keyword argument {_N}", Fault.SIGNATURE, Use.EXTRA_KEYWORD),
    (rf"{_N} is an invalid keyword argument for (?P<function>\w+)", Fault.SIGNATURE, Use.EXTRA_KEYWORD),
    (rf"{_F} got unexpected keyword arguments: {_N}", Fault.SIGNATURE, Use.EXTRA_KEYWORD),
    (rf"{_F} got multiple values for(?: keyword)? argument {_N}", Fault.SIGNATURE, Use.CALL),
    (rf"{_F} missing (?P<takes>\d+) required [\w-]+ arguments?: {_N}", Fault.SIGNATURE, Use.MISSING_ARGUMENT),
    (rf"{_F} takes (?P<takes>\d+) positional arguments? but (?P<given>\d+) w", Fault.SIGNATURE, Use.CALL),
    (rf"{_F} takes (?:\d|no|from|exactly|at)", Fault.SIGNATURE, Use.CALL),
    (rf"instantiate abstract class {_T} with.{{0,60}}? methods? {_N}", Fault.MISSING_ATTRIBUTE, Use.CALL),
    (rf"{_T} object (?:is not subscriptable|is unsubscriptable|does not support i)", Fault.WRONG_TYPE, Use.SUBSCRIPT),
    (rf"{_T} object is not callable", Fault.WRONG_TYPE, Use.CALL),
    (rf"{_T} object is not (?:iterable|an iterator|a mapping)", Fault.WRONG_TYPE, Use.ITERATE),
    (rf"argument of type {_T} is not (?:iterable|a container)", Fault.WRONG_TYPE, Use.ITERATE),
    (rf"cannot unpack non-iterable {_T} object", Fault.WRONG_TYPE, Use.UNPACK),
    (r"values? to unpack", Fault.OUT_OF_RANGE, Use.UNPACK),
    (rf"object of type {_T} has no (?P<function>len)\(\)", Fault.WRONG_TYPE, Use.ARGUMENT),
    (rf"object {_T} can't be used in 'await'", Fault.WRONG_TYPE, Use.AWAIT),
    (rf"{_T} object can't be awaited", Fault.WRONG_TYPE, Use.AWAIT),
    (rf"operand type\(s\) for (?P<operator>[^\s:=]+).{{0,12}}: {_T} and {_U}", Fault.WRONG_TYPE, Use.OPERATOR),
    (rf"'(?P<operator>[<>=]+)' not supported between instances of {_T} and {_U}", Fault.WRONG_TYPE, Use.OPERATOR),
    (rf"unorderable types: {_T}\(\) (?P<operator>[<>=]+) {_U}", Fault.WRONG_TYPE, Use.OPERATOR),
    (rf"can only concatenate {_U} \(not {_T}\)", Fault.WRONG_TYPE, Use.OPERATOR),
    (rf"can(?:not|'t) concat(?:enate)? {_T} (?:and|to) {_U}", Fault.WRONG_TYPE, Use.OPERATOR),
    (rf"can't multiply sequence by non-(?P<wants>int) of type {_T}", Fault.WRONG_TYPE, Use.OPERATOR),
    (rf"indices must be (?P<wants>int)egers.{{0,30}}?, not {_T}", Fault.WRONG_TYPE, Use.INDEX),
    (r"slice indices must be (?P<wants>int)egers", Fault.WRONG_TYPE, Use.SLICE),
    (r"indices must be integers", Fault.WRONG_TYPE, Use.SUBSCRIPT),
    (rf"unhashable type: {_T}", Fault.WRONG_TYPE, Use.UNKNOWN),
    (rf"{_T} object cannot be interpreted as an (?P<wants>int)eger", Fault.WRONG_TYPE, Use.ARGUMENT),
    (rf"of type {_T} is not JSON serializable", Fault.WRONG_TYPE, Use.SERIALIZE),
    (r"^Unicode|bytes-like object is required, not 'str'|must be str, not bytes", Fault.ENCODING, Use.UNKNOWN),
    (r"^IndexError|index out of range|OutOfBounds|slice bounds out of range", Fault.OUT_OF_RANGE, Use.SUBSCRIPT),
    (r"(?:(?P<function>\w+)\(\) (?:iterable )?arg\w* is (?:an )?empty)", Fault.OUT_OF_RANGE, Use.ARGUMENT),
    (r"changed (?:size )?during iteration|mutated during iteration", Fault.OTHER, Use.ITERATE),
    (r"^ZeroDivisionError|(?:/|divide) by zero", Fault.OTHER, Use.DIVIDE),
    (rf"(?P<wants>int)eger argument expected, got {_T}", Fault.WRONG_TYPE, Use.ARGUMENT),
    (r"^RecursionError|Maximum call stack size", Fault.OTHER, Use.RECURSION),
    # JavaScript
    (rf"Cannot (?:read|set) properties of {_T} \((?:reading|setting) {_N}", Fault.NULL, Use.ATTRIBUTE),
    (rf"Cannot (?:read|set) property {_N} of {_T}", Fault.NULL, Use.ATTRIBUTE),
    (rf"Cannot call method {_N} of {_T}", Fault.NULL, Use.ATTRIBUTE),
    (r"Cannot destructure .{0,80} of '(?P<expression>[\w$.]+)", Fault.NULL, Use.UNPACK),
    (rf"{_T} is not an object \(evaluating '(?P<expression>[\w$.]+)\.{_N}", Fault.NULL, Use.ATTRIBUTE),
    (r"(?P<expression>[\w$.]+) is (?P<type>undefined|null)$", Fault.NULL, Use.ATTRIBUTE),
    (rf"\.{_N} is not a function", Fault.MISSING_ATTRIBUTE, Use.ATTRIBUTE),
    (rf"has no method {_N}", Fault.MISSING_ATTRIBUTE, Use.ATTRIBUTE),
    (r"(?P<expression>[\w$.]+) is not a (?:function|constructor)", Fault.WRONG_TYPE, Use.CALL),
    (r"(?P<expression>[\w$.]+) is not iterable", Fault.WRONG_TYPE, Use.ITERATE),
    # The JVM and Go
    (r'(?:invoke "[\w.$]*?(?P<name>\w+)\(.{0,200})?because "(?P<expression>[\w.]+)" is null',
     Fault.NULL, Use.ATTRIBUTE),
    (r'(?:invoke "[\w.$]*?(?P<name>\w+)\(.{0,200})?value of "[\w.$]*?(?P<function>\w+)\(', Fault.NULL, Use.ATTRIBUTE),
    (r"NullPointer|NullReference|nil pointer dereference", Fault.NULL, Use.ATTRIBUTE),
    (r"assignment to entry in nil map", Fault.NULL, Use.SUBSCRIPT),
    (rf"{_T} cannot be cast to (?:class )?{_U}", Fault.WRONG_TYPE, Use.UNKNOWN),
    (rf"interface conversion: .{{0,80}}? is \*?{_T}, not \*?{_U}", Fault.WRONG_TYPE, Use.UNKNOWN),
    # A built-in function that names the type it was given
    (rf"^TypeError: (?:{_F} )?.{{0,200}}(?:, not|, got|Received(?: type)?) (?:<class )?{_T}",
     Fault.WRONG_TYPE, Use.ARGUMENT),
    (rf"^TypeError: type {_T} doesn't define __(?P<function>\w+)__", Fault.WRONG_TYPE, Use.ARGUMENT),
    (rf"^TypeError: unsupported format string passed to {_T}\.__format__", Fault.WRONG_TYPE, Use.FORMAT),
    (rf"^TypeError: unsupported type for .{{0,80}}: {_T}$", Fault.WRONG_TYPE, Use.ARGUMENT),
    (rf"^TypeError: .{{0,200}}, {_T} found", Fault.WRONG_TYPE, Use.ARGUMENT),
    (r"^TypeError: .{0,200}\b(?P<type>NoneType|None)\b", Fault.NULL, Use.ARGUMENT),
    (r"^TypeError", Fault.WRONG_TYPE, Use.UNKNOWN),
)  # fmt: skip


# Errors that speak of the program's surroundings, each with what it says of them.
SURROUNDINGS = {
    r"ConnectionRefused|ECONNREFUSED|[Cc]onnection refused":
        "a connection was refused, so the service is down or at another address",
    r"gaierror|ENOTFOUND|EAI_AGAIN|UnknownHost|Name or service not known|no such host|name resolution":
        "a host name could not be resolved",
    r"ETIMEDOUT|Connect(?:ion)?Timeout|[Cc]onnect(?:ion)? timed out|Network is unreachable|No route to host":
        "the network did not answer",
    r"^HTTP\w*Error: .{0,30}\b50[234]\b|^AxiosError: .* status code 50[234]":
        "a service answered that it is down or overloaded",
    r"EADDRINUSE|[Aa]ddress already in use": "the port is already in use",
    r"lock is held (?:in|by)|being used by another process|EBUSY": "another process has the file locked",
    r"ENOSPC|[Nn]o space left on device|Disk quota exceeded": "the disk is full",
    r"\[Errno 13\]|EACCES|Read-only file system": "the system denied access",
    r"CERTIFICATE_VERIFY_FAILED|CERT_HAS_EXPIRED": "a TLS certificate could not be verified",
    r"^KeyboardInterrupt": "the program was interrupted",
}  # fmt: skip

# Further facts, whatever else the message says. Each row that matches adds its named groups to the `Symptom`.
FACTS = (
    r"(?i)\b(?P<demands>required|missing)\b",
    r"(?:view function for|The view) '?(?P<returned_nothing>[\w.]+)'? (?:did not|didn't) return",
    r"^(?:Import|Runtime)Error: .*?(?:pip3?|conda) install (?:-U )?['\"]?(?P<requirement>\w[\w.-]*\w(?:\[[\w,-]+\])?)",
    r"(?:spawn(?:Sync)? (?P<program>[\w.-]+) ENOENT)",
    r"^(?:JSON|TOML)DecodeError.*line (?P<line>\d+),? column",
    r"JSON at position \d+ \(line (?P<line>\d+)",
    r"^(?:Scanner|Parser|Composer)Error: .*in \"(?P<file>[^\"]+)\", line (?P<line>\d+), column",
    r"^YAML\w+: .*?(?:at line |\()(?P<line>\d+)(?:, column |:)\d",
)
# The errors of parsers, each with the extensions of the files that it reads.
FORMATS = {
    r"^JSONDecodeError|^SyntaxError.*(?:in|after|valid|end of) JSON\b": "json",
    r"^TOMLDecodeError": "toml",
    r"^(?:Scanner|Parser|Composer)Error: .*, line \d+, column|^YAML\w+:": "yaml yml",
}
# A message with one of these words says that a name was looked for in vain, or was not wanted.
MISSES_A_NAME = (
    r"(?i)not ?found|no such|unknown|invalid (?!literal|syntax|input|value)|undefined|unrecogni[sz]ed|unexpected"
    r"|(?:cannot|can't|could not|unable to|failed to) (?:resolve|find(?! an? )|locate|build|import|load|get)"
    r"|missing|required|ha(?:s|ve) no|no \w+ named|does ?(?:not|n't) ?(?:exist|have|provide|export)|none of"
    r"|NOT NULL constraint"
    r"|must have a value|not (?:in|defined|a valid|valid|permitted|allowed|registered|present)|no (?:option|section)"
    r"|^(?:\w*Key|Lookup|Attribute)Error:|\b(?:field|column|key|option|argument)s?(?: names?)?(?:\(s\))?: [\w.]+$"
)
# The names after these words are the ones that exist.
OFFERS_NAMES = (
    r"(?i)\b(?:choices are|available\b[\w ]*|did you mean|valid \w+ are|one of(?: the following)?"
    r"|valid \w+s(?=:)|supported \w+ are|perhaps you meant)"
)
# Where such a message holds the name, if it does not quote it.
UNQUOTED_NAME = (
    r"(?:no such \w+|NULL constraint failed): ([\w.]+)|\bnamed ([\w.]+)"
    r"|^\w*(?:NotFound|DoesNotExist)\w*: ([\w./-]+)$"
    r"|([\w.]+) (?:Field required|Extra inputs)|\b(?:field|column|key|option)s?(?: names?)?: ([\w.]+)$"
    r"|(?:not found|missing\w*|[Uu]nknown|undefined|[Ii]nvalid|required)[\w ()]{0,40}: ([\w.-]+)"
)

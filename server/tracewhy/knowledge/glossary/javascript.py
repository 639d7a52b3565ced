"""Errors of the JavaScript language and of its built-in objects."""

GLOSSES = {
    r"\.toFixed is not a function":
        "The value is not a number, usually because it is text, as values from forms, URLs and SQL decimal columns "
        "are. Convert it with `Number(...)` first.",
    r"\.(?P<name>toISOString|getTime|getFullYear|getMonth|getDate|toLocaleDateString) is not a function":
        "`{name}` needs a `Date`, and this is usually a string from JSON or a number from `Date.now()`. Wrap it in "
        "`new Date(...)`.",
    r"\.(?P<name>map|filter|reduce|forEach|some|flatMap) is not a function":
        "The value exists, but is not an array. Usually it is an object with the array in one of its fields, or a "
        "promise that lacks `await`; an object's own entries come from `Object.values`.",
    r"\.(?P<name>toLowerCase|toUpperCase|trim|split|startsWith) is not a function":
        "The value exists, but is not a string: often it is a number, an array or a whole object. Pick the field that "
        "holds the text, or convert it with `String(...)`.",
    r"\.then is not a function":
        "The value is not a promise: the function is synchronous, or its result was awaited already. Use the value "
        "directly, or `await`, which accepts both.",
    r"\b(?:response|res|resp)\.json is not a function":
        "This object is not a `fetch` or Express response. Usually `await` is missing before `fetch`, it comes from "
        "axios, which has `.data`, or a handler's `(req, res)` are swapped.",
    r"is not a function or its return value is not iterable":
        "A call's result is destructured with `[...]` or looped over. Usually the function exists and returns an "
        "object, which needs `{...}`, or a promise, which needs `await`.",
    r"Converting circular structure to JSON":
        "The value refers back to itself, as requests, responses and DOM nodes do. Serialize only the data in it, "
        "such as `response.data`.",
    r"Do not know how to serialize a BigInt":
        "JSON has no `BigInt`, which database drivers return for large ids and counts. Convert it with `String(...)`, "
        "or in a replacer for `JSON.stringify`.",
    r"Unexpected token '?<'?(?:, .{0,40}is not valid JSON| in JSON at position 0)":
        "The text is markup and not JSON, usually an error page or the app's `index.html` served for an unknown path. "
        "Check the URL and `response.ok` before parsing.",
    r'"\[object Object\]" is not valid JSON':
        "An object was turned into text without `JSON.stringify`. Either it is parsed already and needs no "
        "`JSON.parse`, or it was stored or sent as it was.",
    r'"undefined" is not valid JSON':
        "`JSON.parse` got `undefined`, or that word as text, which is what storing a missing value leaves behind. "
        "Check the value before storing and before parsing.",
    r"Unexpected end of JSON input":
        "The text is empty or cut short, as with a 204 response or a file not yet written. Check that there is a body "
        "before parsing it.",
    r"Expected (?:property name or '\}'|double-quoted property name) in JSON":
        "JSON is stricter than JavaScript: keys need double quotes, and comments and trailing commas are not allowed. "
        "Produce it with `JSON.stringify`.",
    r"Unexpected non-whitespace character after JSON":
        "One JSON value ended and more text follows, usually because there is one value per line. Split the text, and "
        "parse each line.",
    r"RangeError: Invalid time value":
        "An invalid date is being formatted. `new Date` accepts `undefined` or unreadable text without complaint, so "
        "the fault is where the date was made: test it with `isNaN(date)`.",
    r"Use `yyyy` instead of `YYYY`":
        "In date-fns, `YYYY` is the week-numbering year and `DD` the day of the year, unlike in Moment. A calendar "
        "date is `yyyy-MM-dd`.",
    r"Reduce of empty array with no initial value":
        "Without a second argument `reduce` starts from the first element, and there is none. Pass a starting value, "
        "such as `0`.",
    r"Cannot access '(?P<name>[\w$]+)' before initialization":
        "`{name}` is used before its `let`, `const` or `class` line has run. Move the use below it; if it is "
        "imported, two modules import each other.",
    r"Class constructor (?P<name>\w+) cannot be invoked without 'new'":
        "`{name}` is a class, and is called like a function. Add `new`; if a subclass makes the call, it was compiled "
        "to ES5 and needs a newer `target`.",
    r"Class extends value undefined":
        "The base class is `undefined` when the subclass is defined. Usually two modules import each other, often "
        "through an index file, or default and named exports are mixed up.",
    r"Cannot convert undefined or null to object":
        "`Object.keys`, `Object.entries` or a similar function got a missing value. Wait until it is loaded, or fall "
        "back with `value ?? {}`.",
    r"Maximum call stack size exceeded":
        "Usually a function reaches itself with no case that stops it, and the repeating frames show the loop. "
        "Spreading a very large array into a call does this too.",
    r"Cannot mix BigInt and other types":
        "One operand is a `BigInt`, which is never converted for arithmetic. Use `BigInt(n)` on the other, or "
        "`Number(n)` on this one if it is small enough.",
    r"RangeError: Invalid array length":
        "An array's length has to be a whole number from 0 to about four billion. Usually a computed size is "
        "negative, fractional or `NaN`: check it, and round with `Math.ceil`.",
    r"Invalid regular expression: .{0,200}(?:Nothing to repeat|Unterminated group)":
        "In a regular expression `*`, `+`, `?` and `(` are operators, and one stands where it cannot work. Escape "
        "text before putting it into `RegExp`, or search with `includes`.",
    r"URIError: URI malformed":
        "Usually the text has a `%` that starts no valid escape, because it was never encoded or is decoded twice. "
        "Encode it once with `encodeURIComponent`, and decode it once.",
    r"(?:Cannot assign to read only property '\w+' of object|Cannot add property \w+, object is not extensible)":
        "The object is usually frozen, as props and the state of a store are. Change a copy; `sort`, `reverse` and "
        "`push` work in place, so use them on `[...items]`.",
    r"Cannot set property (?P<name>\w+) of .{1,60} which has only a getter":
        "`{name}` is computed by a getter and cannot be assigned, like `req.query` in Express 5 or a module's export. "
        "Keep the new value under another name.",
    r"Cannot read private member":
        "`this` is not the instance that has the private field. Usually the method was passed on without `bind`, or "
        "the object is wrapped in a proxy, as reactive state is.",
    r"DataCloneError":
        "Structured cloning, as in `structuredClone` and `postMessage`, copies only data. Remove functions, DOM nodes "
        "and proxies from the value first.",
    r"Incorrect locale information provided":
        "`Intl` takes language tags with a hyphen, such as `en-US`. An underscore or an empty string is refused.",
    r"Invalid time zone specified":
        '`Intl` takes IANA names with their region, such as `Europe/Paris`. `Intl.supportedValuesOf("timeZone")` '
        "lists them.",
}  # fmt: skip

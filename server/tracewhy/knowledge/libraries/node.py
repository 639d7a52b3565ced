"""Node.js: its modules, its environment, files and `fetch`. The other JavaScript tables share its pattern fragments."""

from tracewhy.knowledge.meanings import At, Check, Given, Meaning, Scope, Unless

CODE = "*.[jt]s *.[jt]sx *.[cm][jt]s"
MODULE = "{stem}.[jt]s {stem}.[jt]sx {stem}.[cm][jt]s {stem}/index.[jt]s {stem}/index.[jt]sx"
Q = "[\"'`]"
# What stands between two parentheses or two braces, with others nested inside it.
ARGUMENTS = r"(?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]{0,300}\)){0,500}\)){0,900}\)){0,2500}"
BLOCK = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,300}\}){0,500}\}){0,900}\}){0,2500}"
PARAMETERS = r"(?:\((?:[^()]|\([^()]{0,80}\)){0,300}\)(?:\s*:[^=;(){}]{1,80})?|\w+)"
TYPE = r"(?:\s*:[^=;\n]{1,80})?"
DECLARE = r"\b(?:const|let|var)\s+"
# From the start of the function `callee` to the brace that opens its body.
CALLEE = (
    r"(?:\bfunction\s+{callee}|\b{callee}\s*=\s*(?:async\s*)?)(?:<[^<>]{1,60}>)?\((?:[^()]|\([^()]{0,80}\)){0,300}\)"
    r"(?:\s*:\s*(?:[^={};]|\{[^{}]{0,200}\}){1,120}?)?\s*(?:=>\s*)?\{"
)
SPECIFIER = r"""["'](?P<spec>(?:\.{1,2}|[@~])/(?:[\w.-]+/){0,9}(?P<stem>[\w.-]+?)(?:\.[cm]?[jt]sx?)?)["']"""
EXPORTS_NAME = (
    r"^export\s+(?:(?:async\s+|abstract\s+)?(?:function\*?|class|const|let|var|enum)\s+{name}\b|\*"
    r"|(?:const\s*)?\{[^}]{0,2000}\b{name}\b(?!\s+as\b))|\bmodule\.exports\b"
)
IMPORTED_BY_NAME = r"(?<!as )(?<!type )\b(?P<at>{name})\b(?=[\w\s,$]{0,600}\}\s*from\s*" + SPECIFIER + ")"
UNDEFINED = r"Cannot read propert(?:y|ies of undefined \(reading) '(?P<property>[\w$]+)'"
NO_ELEMENT = r"Unable to find (?:an? |role=)"
ASSERTION = (
    r"AssertionError|\bexpect\((?:received|element|jest\.fn\(\))\)|, got \d{3} \"| response body, got |" + NO_ELEMENT
)
WRONG_VALUE = ASSERTION + r"|properties of undefined|Cannot destructure|undefined is not iterable"
TIMEOUT = r"Test timed out in|Exceeded timeout of|Timeout of \d+ms exceeded"
TESTS = "*.test.* *.spec.* __tests__/* test/*.[jt]s tests/*.[jt]s"
JSX = "*.[jt]sx *.js"
VERB = r"(?:get|post|put|patch|delete|all)"
# The project's ids are numbers, as `ids` shows, and none is made as text.
NUMERIC_IDS = (
    Given(CODE + " *.json", r"\bid\"?\s*:\s*(?:\d|number\b|\w+\+\+|\+\+|\w+\.length|Date\.now\(\)(?!\.)|Math\.max"
          r"|z\.number)|\bid = \w+\+\+", "ids", "has a numeric id"),
    Unless(CODE, r"\bid\s*[:=]\s*(?:String\(|(?:crypto\.)?randomUUID\(|uuid\w*\(|nanoid\()"),
)  # fmt: skip
# One character that is still inside the top-level declaration.
INSIDE = r"(?:(?!^\})[\s\S])"
# What stands in a block before something at its own level, and in a tag before its end.
IN_BLOCK = r"(?:[^{}]|\{" + BLOCK + r"\}){0,1500}?"
IN_TAG = r"(?:[^<>{}]|\{" + BLOCK + r"\})"
# One argument of a call, or the value of one property.
VALUE = r"(?:[^(){}\[\],;]|\(" + ARGUMENTS + r"\)|\{" + BLOCK + r"\}|\[[^\[\]]{0,300}\]){1,400}+"
# The calls that follow in a chain, as few as will do.
CHAIN = r"(?:\s*\??\.\w+(?:<[^<>]{1,60}>)?\(" + ARGUMENTS + r"\)){0,12}?\s*"

_BAD_IMPORT = r"is not a (?:function|constructor)|properties of undefined"
_USED = Given(Scope.FAILING, r"(?<![.\w$])(?P<name>[A-Za-z_]\w*)")
_ES_MODULE = "The file runs as an ES module, where CommonJS's "
_IMPORT = r"Cannot use import statement outside a module|Unexpected token 'export'"
_VARIABLE = r"\bprocess\.env\.(?P<variable>[A-Z]\w*)\b"
_REQUIRED = r"\s*=\s*require\(\s*" + SPECIFIER + r"\s*\)(?![.(])"


def got(status: str) -> str:
    """A test received this status, in the words of Vitest, Chai, supertest, Jest or `node:assert`."""
    return rf"expected {status} to (?:be|(?:deeply )?equal) \d|, got {status} \"|Received: {status}$|^{status} !== \d"


def without(words: str, limit: int = 900) -> str:
    """The rest of a block, up to its closing brace, if `words` is nowhere in it."""
    inner = rf"(?!{words})[^{{}}]"
    for _ in range(3):
        inner = rf"(?!{words})[^{{}}]|\{{(?:{inner}){{0,{limit}}}+\}}"
    return rf"(?:{inner}){{0,{limit}}}+\}}"


def _in_file(error: str) -> str:
    """A file that does not compile has no frame, so its name is read from the text."""
    return rf"\A(?=[\s\S]*(?:{error}))[\s\S]*?/(?P<file>[\w.-]+\.[cm]?[jt]sx?):\d"


def import_mistakes(error: str, use: Check, suffix: str = "") -> tuple[Meaning, ...]:
    """An import that disagrees with the module's exports. `use` finds the `name` that has come out undefined."""
    return (
        Meaning(
            "default_imported_by_name" + suffix, error,
            (use, At(Scope.SAME_FILE, IMPORTED_BY_NAME),
             Given(MODULE, r"^export default\s+(?:async\s+)?(?:function\s+|class\s+|new\s+|[\w.]+\()?{name}\b",
                   "export", "exports `{name}` as the default"),
             Unless(MODULE, EXPORTS_NAME)),
            "`{name}` is a default export, imported by name",
            "{export} exports `{name}` as the default, but {place} imports it in braces, which asks for a named "
            "export.",
            "Import it without braces: `import {name} from '{spec}'`.",
        ),
        Meaning(
            "named_imported_as_default" + suffix, error,
            (use, At(Scope.SAME_FILE, r"^import\s+(?P<at>{name})\s+from\s*" + SPECIFIER),
             Given(MODULE, r"^export\s+(?:(?:async\s+)?(?:function|class|const|let)\s+|\{[^}]{0,600}\b){name}\b",
                   "export", "exports `{name}` by name"),
             Unless(MODULE, r"^export default\b|\bas default\b|\{\s*default\b|\bmodule\.exports\b")),
            "`{spec}` has no default export",
            "{export} makes `{name}` a named export, but {place} imports it without braces, which asks for the "
            "default export.",
            "Write `import { {name} } from '{spec}'`.", write="{ {name} }",
        ),
        Meaning(
            "not_exported" + suffix, error,
            (use, Given(Scope.SAME_FILE, IMPORTED_BY_NAME, "importer", "imports `{name}`"),
             Unless(MODULE, EXPORTS_NAME + r"|^export default\b.*\b{name}\b"),
             At(MODULE, r"^(?P<declaration>(?:async\s+)?(?:function|class|const|let)\s+{name})\b")),
            "`{name}` is not exported",
            "{importer} imports `{name}`, but {place} declares it without `export`.",
            "Write `export {declaration}`.", write="export {declaration}",
        ),
    )  # fmt: skip


LANGUAGE = "javascript"
PACKAGES = ()
MEANINGS = (
    Meaning(
        "require_in_module", r"ReferenceError: require is not defined",
        (At(Scope.FAILING, r"\brequire\(\s*" + Q + r"(?P<spec>[^\"'`\n]{1,100})"),),
        "`require` does not exist in an ES module",
        _ES_MODULE + "`require` does not exist, so {place} cannot load `{spec}` with it.",
        "Load `{spec}` with `import`, or give the file the extension `.cjs` if all of it is CommonJS.",
    ),
    Meaning(
        "dirname_in_module", r"ReferenceError: __(?P<name>dirname|filename) is not defined",
        (At(Scope.FAILING, r"\b__{name}\b"),),
        "`__{name}` does not exist in an ES module",
        _ES_MODULE + "`__{name}` does not exist. Its own path is in `import.meta`.",
        "Write `import.meta.{name}`. Before Node 20.11, start from `fileURLToPath(import.meta.url)`.",
        write="import.meta.{name}",
    ),
    Meaning(
        "exports_in_module", r"ReferenceError: (?:module|exports) is not defined",
        (At(Scope.FAILING, r"\b(?:module\.)?exports\b(?=(?:\.\w+)?\s*=)"),),
        "`module.exports` does not exist in an ES module",
        _ES_MODULE + "`module` and `exports` do not exist, so {place} cannot assign to them.",
        "Use `export` or `export default`, or give the file the extension `.cjs` if all of it is CommonJS.",
    ),
    Meaning(
        "import_among_requires", _in_file(_IMPORT),
        (At("{file}", r"^(?:import|export)\b.*"),
         Given(Scope.SAME_FILE, r"=\s*require\(|^module\.exports\b", "other", "is CommonJS")),
        "ES module syntax in a CommonJS file",
        "The file runs as CommonJS, and {other} is written that way, but {place} uses the syntax of an ES module.",
        "Use `require` and `module.exports` here too.",
    ),
    Meaning(
        "package_is_commonjs", _IMPORT + r"|Top-level await is currently not supported with the \"cjs\"",
        (Unless("package.json", r'"type"\s*:\s*"module"|"jest"'), Unless(CODE, r"=\s*require\(|^module\.exports\b"),
         Given("*.js *.ts", r"^(?:import|export)\s", "other", "is written as an ES module"),
         At("package.json", r'\A(?:[\s\S]{0,9000}?(?="type"\s*:\s*"commonjs")|\s*\{\s*)(?P<at>"[^\n,]*)')),
        "the package is not declared as ES modules",
        '{other} is written as an ES module, but package.json does not say `"type": "module"`, so Node loads the '
        "code as CommonJS.",
        'Set `"type": "module"` in package.json.',
    ),
    Meaning(
        "require_of_module", r"require\(\) of ES Module|require\(\) cannot be used on an ESM graph",
        (At(Scope.FAILING, r"\brequire\(\s*" + Q + r"(?P<spec>[^\"'`\n]{1,100})"),),
        "`{spec}` is an ES module",
        "{place} loads `{spec}` with `require`, but it is an ES module that this Node can load only with `import`.",
        "Write `await import('{spec}')` in an async function, or make this file an ES module.",
    ),
    Meaning(
        "extension_left_out",
        r"Cannot find module '[^']*[/\\](?P<stem>[\w.-]+)' imported from \S*[/\\](?P<importer>[\w.-]+)",
        (Given("{stem}.js {stem}.ts", r"\A\s*\S"),
         At("{importer}", r"(?:from|import)[\s(]*" + Q + r"(?P<at>(?P<spec>\.[\w./-]*/{stem}))" + Q)),
        "the import of `{spec}` has no file extension",
        "Node does not guess extensions in an ES module, so `{spec}` at {place} does not find the file.",
        "Write `{spec}.js`.", write="{spec}.js",
    ),
    Meaning(
        "directory_import",
        r"Directory import '[^']*[/\\](?P<stem>[\w.-]+)/?' is not supported.* from \S*[/\\](?P<importer>[\w.-]+)",
        (Given("{stem}/index.[jt]s", r"\A\s*\S"),
         At("{importer}", r"(?:from|import)[\s(]*" + Q + r"(?P<at>(?P<spec>\.[\w./-]*/{stem})/?)" + Q)),
        "`{spec}` is a directory",
        "{place} imports the directory `{spec}`, and in an ES module Node does not look for its index file.",
        "Write `{spec}/index.js`.", write="{spec}/index.js",
    ),
    Meaning(
        "json_without_attribute", r'/(?P<file>[\w.-]+\.json)" needs an import (?:attribute|assertion)',
        (At(CODE, r"\bfrom\s*(?P<at>(?P<quoted>[\"'][\w./@-]*\b{file}[\"']))(?!\s*(?:with|assert)\b)"),),
        "the JSON import has no `type` attribute",
        "An ES module must say that what it imports is JSON, and {place} imports `{file}` without saying so.",
        'Write `{quoted} with { type: "json" }`.', write='{quoted} with { type: "json" }',
    ),
    Meaning(
        "named_import_of_commonjs", r"Named export '(?P<name>\w+)' not found. The requested module '(?P<spec>[^']+)'",
        (At(CODE, r"\b(?P<at>{name})\b[\w\s,$]{0,600}\}\s*from\s*[\"']{spec}[\"']"),),
        "`{spec}` is CommonJS, with no named export `{name}`",
        "`{spec}` is a CommonJS module in which Node detects no export named `{name}`. Its `module.exports` arrives "
        "as the default export.",
        "Write `import pkg from '{spec}'`, and then `const { {name} } = pkg`.",
    ),
    Meaning(
        "type_imported_as_value", r"does not provide an export named '(?P<name>\w+)'",
        (At(CODE, r"^(?:import|export)\s*\{[\w\s,$]{0,600}?" + IMPORTED_BY_NAME), Unless(MODULE, EXPORTS_NAME),
         Given(MODULE, r"^export (?:interface|type) {name}\b", "export", "declares `{name}` as a type")),
        "the type `{name}` is imported as a value",
        "{export} declares `{name}` as a type, which is gone at run time, but {place} asks for it as a value.",
        "Write `type {name}` in the braces.", write="type {name}",
    ),
    *import_mistakes(
        r"The requested module '(?P<wanted>[^']+)' does not provide an export",
        Given(CODE, r"\b(?P<name>\w+)\b(?=[\w\s,$]{0,600}\}?\s*from\s*[\"']{wanted}[\"'])"), "_at_load",
    ),
    *import_mistakes(_BAD_IMPORT, _USED),
    Meaning(
        "single_export_destructured", _BAD_IMPORT + "|must be a function|requires a (?:middleware|callback)",
        (_USED, At(Scope.SAME_FILE, DECLARE + r"(?P<at>\{\s*{name}\s*\})" + _REQUIRED),
         Given(MODULE, r"^module\.exports\s*=\s*(?:async\s+)?(?:function\s+|class\s+)?{name}\b(?!\.)", "export",
               "exports `{name}` itself"),
         Unless(MODULE, r"\.{name}\s*=[^=]")),
        "`{name}` is the whole export of `{spec}`",
        "{export} exports `{name}` itself, so destructuring a property `{name}` from it at {place} gives `undefined`.",
        "Write `const {name} = require('{spec}')`.", write="{name}",
    ),
    Meaning(
        "exports_not_destructured", r"is not a (?:function|constructor)|must be a function|requires a middleware",
        (Given(Scope.FAILING, r"(?<![.\w$])(?P<name>[A-Za-z_]\w*)\s*[(),]"),
         At(Scope.SAME_FILE, r"\b(?:const|let|var|import)\s+(?P<at>{name})\s*(?:=\s*require\(\s*|from\s*)" + SPECIFIER
            + r"(?!\)[.(])"),
         Given(MODULE, r"^module\.exports\s*=\s*\{[^}]{0,900}\b{name}\b|^(?:module\.)?exports\.{name}\s*=", "export",
               "exports an object with `{name}` in it"),
         Unless(MODULE, r"\bmodule\.exports\s*=\s*[^\s{]")),
        "`{name}` holds the whole exports object",
        "{export} exports an object that has `{name}` as a property, and {place} takes that object for `{name}`.",
        "Take the property, with `{ {name} }` in place of `{name}`.", write="{ {name} }",
    ),
    Meaning(
        "await_outside_async",
        _in_file(r"await is only valid in async|Unexpected reserved word|await\W+(?:can only be used|is only allowed)"),
        (At("{file}", r"^(?!.*\basync\b)(?P<indent>[ \t]*)(?![\s})]|(?:if|for|while|switch|catch)\b)"
            r"(?P<at>.{0,160}(?:=>|\))[^(){}\n]{0,60})\{\n"
            r"(?:(?!=>\s*\{|\bfunction\b|^(?P=indent)\}|\basync\b)[\s\S]){0,1500}?\bawait\s(?P<awaited>[\w.$]+)"),),
        "`await` in a function that is not `async`",
        "The function that starts at {place} awaits `{awaited}`, but it is not declared `async`.",
        "Declare that function `async`, and have its result awaited.",
    ),
    Meaning(
        "env_file_not_loaded", r"properties of undefined|Received undefined|Invalid URL|from undefined",
        (At(Scope.PATH, _VARIABLE + r"(?!\s*(?:\?\?|\|\||[=!]=))"), Given(".env", r"^(?:export )?{variable}=", "file"),
         Unless(CODE + " package.json", r"dotenv|env-file|loadEnv|env-cmd|\"(?:next|react-scripts|@nestjs/config)\"")),
        "nothing loads `.env`",
        "`{variable}` is set in {file}, but Node does not read that file by itself and the project never loads it, so "
        "`process.env.{variable}` is `undefined` at {place}.",
        "Start Node with `--env-file=.env`, or import `dotenv/config` before anything else.",
    ),
    Meaning(
        "env_value_is_text",
        r"toFixed is not a function|must be of type number. Received type string|expected '[\d.]+' to \w+ (?:\w+ )?\d"
        r"|^'[\d.]+' !== \d|Expected: [\d.]+\s+Received: \"[\d.]+\"",
        (At(Scope.PATH, r"(?:[:=]|\breturn)\s*\(?(?P<at>" + _VARIABLE + r")(?!\s*(?:[=!]=|[-*/.]|\?[^?]))"),),
        "`process.env.{variable}` is a string",
        "Environment variables are always strings, and {place} passes `{variable}` on without making it a number.",
        "Convert it with `Number(...)` where it is read.",
    ),
    Meaning(
        "parsed_twice", r'"\[object Object\]" is not valid JSON|Unexpected token o in JSON at position 1\b',
        (At(Scope.FAILING, r"\bJSON\.parse\(\s*(?P<value>(?:await )?[\w.$]+(?:\(\))?)(?: as \w+)?\s*\)"),
         Unless(Scope.PATH, r"\bgetItem\(|\breadFile|\.text\(\)")),
        "`JSON.parse` is given an object",
        "`{value}` is not JSON text: it reads as `[object Object]`, as an object does that has been parsed already.",
        "Use `{value}` as it is, without `JSON.parse`.",
    ),
    Meaning(
        "stored_without_stringify", r'"\[object Object\]\S*"(?:\.\.\.)? is not valid JSON|token o in JSON at position',
        (Given(Scope.PATH, r"\.getItem\(\s*(?P<key>[^()\n]{1,60})\)", "reader", "reads `{key}` back"),
         At(CODE, r"\.setItem\(\s*{key},\s*(?P<at>(?P<value>[\w.$]+))\s*\)")),
        "an object is stored without `JSON.stringify`",
        "Storage holds only strings, so {place} saves `{value}` as `[object Object]`, which {reader} cannot parse.",
        "Write `JSON.stringify({value})`.", write="JSON.stringify({value})",
    ),
    Meaning(
        "parse_of_undefined", r'"undefined" is not valid JSON|Unexpected token u in JSON at position 0',
        (At(Scope.FAILING, r"\bJSON\.parse\(\s*(?P<value>[\w.$]+)!?(?: as \w+)?\s*\)"),),
        "`JSON.parse` is given `undefined`",
        "`{value}` is `undefined` at {place}, and `JSON.parse` turns that into text, which is not JSON.",
        "Give `{value}` a value, or parse it only when it has one.", is_settled=False,
    ),
    Meaning(
        "status_not_checked", r"Unexpected token '?<'?[, ].*JSON",
        (At(Scope.FUNCTIONS, r"\b(?P<response>\w+)\.json\(\)"), Unless(Scope.SAME_FUNCTION, r"\.(?:ok|status)\b")),
        "an HTML page is read as JSON",
        "The server answered with HTML, and {place} parses it as JSON without looking at the status. `fetch` does not "
        "reject on a 404 or a 500.",
        "Check `{response}.ok` before `{response}.json()`, and check the URL that was requested.", is_settled=False,
    ),
    Meaning(
        "body_read_twice", r"Body is unusable|body stream already read|body used already",
        (Given(Scope.FAILING, r"\b(?P<response>\w+)\.(?:json|text|blob|arrayBuffer)\(\)", "second"),
         At(Scope.SAME_FUNCTION, r"(?P<at>\b{response}\.(?P<method>json|text|blob|arrayBuffer)\(\))"
            r"(?=[\s\S]{0,2000}\b{response}\.(?:json|text|blob|arrayBuffer)\(\))")),
        "the body of `{response}` is read twice",
        "A body is a stream that can be read once. {place} consumes it, so nothing is left for {second}.",
        "Read it once into a variable, or write `{response}.clone().{method}()` the first time.",
    ),
    Meaning(
        "response_taken_for_data",
        r"is not a function|is not iterable|properties of undefined",
        (Given(Scope.FAILING, r"\b(?P<name>\w+)\.(?:(?:data|items|results)\.\w|(?:map|filter|forEach|find)\()"),
         At(Scope.SAME_FUNCTION, DECLARE + r"{name}" + TYPE + r"\s*=\s*(?P<at>await fetch\()" + ARGUMENTS + r"\);?$")),
        "`{name}` is a Response, not its data",
        "`fetch` at {place} gives a `Response`, whose body still has to be read and parsed.",
        "Take the data from `await {name}.json()`.",
    ),
    Meaning(
        "relative_url", r"Failed to parse URL from (?P<url>/\S*)",
        (At(Scope.STACK, r"\bfetch\(\s*" + Q + "/"),),
        "`fetch` is given a relative URL",
        "Node has no page against which to resolve `{url}`, so its `fetch` needs a scheme and a host.",
        "Pass an absolute URL, as with `new URL(path, base)`. In a test of browser code, stub `fetch`.",
        is_settled=False,
    ),
    Meaning(
        "callback_api_awaited", r'The "(?:cb|callback)" argument must be of type function',
        (Given(Scope.FAILING, r"\b(?P<method>(?:read|write|append|copy)File|readdir|mkdir|stat|unlink|rm|rename"
               r"|access)\(", "call"),
         At(Scope.SAME_FILE, r"(?:from |require\()[\"'](?P<at>(?P<spec>(?:node:)?fs))[\"'](?!\)\.promises)")),
        "`{method}` from `{spec}` needs a callback",
        "{place} loads the callback version of the module, and {call} calls `{method}` with no callback.",
        "Load `{spec}/promises`, whose functions can be awaited.",
    ),
    Meaning(
        "file_read_as_bytes", r"\.(?:split|trim|replace|replaceAll|match|startsWith) is not a function|\bBuffer\b",
        (At(Scope.PATH, r"\b(?P<method>readFile(?:Sync)?)\((?P<at>(?P<path>" + VALUE + r"))\)(?!\)?\.toString)"),
         Unless(Scope.SAME_FUNCTION, r"\.toString\(|JSON\.parse|\bBuffer\b")),
        "the file is read as bytes",
        "Without an encoding, `{method}` at {place} gives a Buffer, not a string.",
        'Pass `"utf8"` as the second argument.', write='{path}, "utf8"',
    ),
    Meaning(
        "object_written",
        r'The "(?:data|chunk)" argument must be of type string.*Received an instance of (?:Object|Array)',
        (At(Scope.FAILING, r"\b(?P<method>(?:write|append)File(?:Sync)?(?=\(" + VALUE + r",)|end|write)\((?:" + VALUE
            + r",\s*(?![\"']))??(?!\s|JSON\.)(?P<at>(?P<value>" + VALUE + r"))(?:\)|,\s*[\"']utf)"),),
        "`{method}` is given an object",
        "`{method}` writes only text or bytes, and `{value}` at {place} is neither.",
        "Write `JSON.stringify({value})`.", write="JSON.stringify({value})",
    ),
    Meaning(
        "exports_reassigned", r"is not a (?:function|constructor)|must be a function|properties of undefined",
        (Given(Scope.SAME_FILE, r"\brequire\(\s*" + SPECIFIER, "importer", "loads `{spec}`"),
         Unless(MODULE, r"\bmodule\.exports\b"), At(MODULE, r"^(?P<at>exports|module\.export)\s*=")),
        "`{spec}` exports nothing",
        "`require` gives `module.exports`, which the assignment at {place} does not change, so {importer} gets an "
        "empty object.",
        "Assign to `module.exports`.", write="module.exports",
    ),
    Meaning(
        "body_not_awaited", r"is not a function|is not iterable|Promise ?[{\]]|" + WRONG_VALUE,
        (At(Scope.REACHED, DECLARE + r"(?P<name>\w+|\{[\w\s,]{1,80}\})" + TYPE + r" = (?P<at>(?P<call>(?P<response>\w+)"
            r"\.(?:json|text)\(\)))(?!\s*\.then)"),
         Given(Scope.SAME_FUNCTION, r"\b{response} = await (?:\w+\.)?fetch\w*\("),
         Unless(Scope.SAME_FUNCTION, r"\b(?:await|return) {name};|\b{name}\.then\b")),
        "`{call}` is not awaited",
        "`{call}` at {place} returns a promise of the body, and that promise is used as the data.",
        "Write `await {call}`.", write="await {call}",
    ),
    Meaning(
        "body_not_stringified", r"\[object Object\]|" + ASSERTION,
        (At(Scope.REACHED, r"\b(?:fetch|new Request)\(" + VALUE + r",\s*\{" + IN_BLOCK
            + r"\bbody:\s*(?P<at>(?P<value>\{"
            + BLOCK + r"\}))"),),
        "the request's body is an object",
        "`fetch` does not serialize its body, so the object at {place} is sent as the text `[object Object]`.",
        "Wrap it in `JSON.stringify(...)`.", write="JSON.stringify({value})",
    ),
    Meaning(
        "env_flag_is_text", ASSERTION,
        (Given(Scope.REACHED, r"\b(?P<variable>[A-Z][A-Z_]+)[\"']?\s*[:=,]\s*[\"'](?P<text>false|0)[\"']", "source",
               "sets it"),
         At(CODE, r"(?:\bBoolean\(|!!|\bif \()(?P<at>(?P<value>(?:process\.)?env\.{variable}))(?=[),;]|$)")),
        "`{variable}` is the string `\"{text}\"`",
        "Environment variables are strings, and `\"{text}\"` from {source} is truthy, so {place} takes it for true.",
        'Compare it with the text that means yes, as in `{value} === "true"`.',
    ),
)  # fmt: skip

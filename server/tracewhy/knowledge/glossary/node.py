"""Errors of Node and of the libraries for its servers."""

GLOSSES = {
    r"(?:require|module|exports) is not defined in ES module scope":
        'Node treats the file as an ES module, because of `.mjs` or `"type": "module"` in `package.json`. Use '
        "`import` and `export`, or rename the file to `.cjs`.",
    r"(?P<name>__dirname|__filename) is not defined":
        "`{name}` exists only in CommonJS. An ES module has `import.meta.dirname` and `import.meta.filename`, from "
        "Node 20.11.",
    r"(?:Cannot use import statement outside a module|Unexpected token 'export')":
        'A file with `import` or `export` is being run as CommonJS or a plain script. Set `"type": "module"` in '
        "`package.json`; under Jest, the file has to go through a transform.",
    r"require\(\) of ES Module":
        "The file or package is an ES module, which this version of Node cannot `require`. Load it with `await "
        "import(...)`, or use Node 22.12 or later.",
    r"(?:Cannot find module '[^']{0,300}/[\w-]+' imported from|Directory import .{1,300} is not supported)":
        "In an ES module Node adds neither an extension nor `index.js` to a path. Name the file in full, with `.js` "
        "even in TypeScript that is compiled.",
    r"Named export '(?P<name>\w+)' not found":
        "Node can only guess the named exports of a CommonJS module, and did not find `{name}`. Import the default, "
        "and take `{name}` from that.",
    r"does not provide an export named '(?P<name>\w+)'":
        "At run time the module exports no `{name}`. Default exports are imported without braces and named ones with "
        "them, and a TypeScript type needs `import type`.",
    r'is not defined by "exports" in':
        "A package's `exports` lists the only paths that may be imported, even if other files exist. Use a public "
        "path; if a dependency makes the import, it expects another version.",
    r'Unknown file extension "\.tsx?"':
        "This Node does not load such TypeScript files by itself. Run it with `tsx`, or compile it first.",
    r"await is only valid in async functions":
        "The nearest enclosing function has to be `async`, even if it is a callback inside one that is. At the top "
        "level, `await` needs an ES module.",
    r"\bdefault\)? is not a (?:function|constructor)":
        "The module's default export is not the function or class that is expected. Usually it has to be imported by "
        "name, in braces, or with `import * as`.",
    r'The "cb" argument must be of type function':
        "This is the callback form of the function, which returns no promise. To use `await`, import it from "
        "`node:fs/promises`.",
    r'The "path" argument must be of type string.{0,60}Received undefined':
        "A path is `undefined`, usually from an environment variable, argument or option that was not set. Give it a "
        "default, or check it where it is read.",
    r'The "(?:data|chunk)" argument must be of type string.{0,90}instance of (?:Array|Object)':
        "Node writes only text and bytes, and does not convert objects. Use `JSON.stringify` first.",
    r"ENOENT: no such file or directory, \w+ '[\w.][\w.-]*(?:/|')":
        "This relative path is looked up from the folder where the process was started, not from the source file; "
        "join it to `__dirname` or `import.meta.dirname`. Writing a file does not create its folders.",
    r"spawn(?:Sync)? .{1,200} ENOENT":
        "The program was not found on the `PATH`, or the `cwd` does not exist. `spawn` takes the program alone, with "
        "its arguments in an array.",
    r"spawnSync .{1,200} ENOBUFS":
        "The program printed more than `maxBuffer` allows. Raise that option, or stream the output with `spawn`.",
    r"(?:RangeError|Error): Invalid key length":
        "A cipher needs a key of an exact size, such as 32 bytes for AES-256. Decode a hex key with `Buffer.from(key, "
        '"hex")`, or derive one from a password with `scryptSync`.',
    r":bad decrypt":
        "The decrypted data has no valid padding, so the key, the IV or the data differs from what was encrypted. "
        "Check that both sides also use the same encoding.",
    r"Input buffers must have the same byte length":
        "`timingSafeEqual` throws on different lengths and does not return false. Compare the lengths first, or "
        "compare hashes of both values.",
    r"TypeError: fetch failed":
        "No HTTP response arrived at all; an error status would not throw. The reason, such as a refused connection "
        "or a bad certificate, is in the error's `cause`.",
    r"Failed to parse URL from /":
        "Outside a browser there is no page for a relative URL to start from. Give `fetch` the full address, as in "
        "`new URL(path, base)`.",
    r"(?:Body is unusable|body stream already read)":
        "A body is a stream and can be read once. Keep the result of the first `json()` or `text()`, or call "
        "`clone()` before it.",
    r"Request with GET/HEAD method cannot have body":
        '`fetch` uses GET unless told otherwise. Set `method: "POST"`, or send the values in the query string.',
    r"AbortError: Th(?:is|e) operation was aborted":
        "The operation's `AbortSignal` fired, usually from a timeout or a cleanup. The place to look is whatever "
        "calls `abort()`; if that is intended, catch and ignore this error.",
    r"Error: write after end":
        "Something wrote to a stream or response after `end()`. `pipe` ends its target too, unless it is given `{ "
        "end: false }`.",
    r"Cannot set headers after they are sent":
        "The response had gone out already, usually because the request is answered twice. `res.send`, `res.json` and "
        "`next` do not stop the handler, so put `return` before the earlier one.",
    r"(?:argument handler must be a function|requires a (?:middleware|callback) function)":
        "Express was given something other than a function as a handler or router. Usually its module does not export "
        "it, or default and named exports are mixed up.",
    r"Missing parameter name at":
        "From Express 5 a `*` or `:` in a route needs a name after it. Write a catch-all as `/*splat`, or `/{*splat}` "
        "to include the root.",
    r"Unexpected \? at (?:index )?\d":
        "Express 5 dropped `?` for optional parts of a route. Use braces, as in `/notes{/:id}`.",
    r"of 'req\.body' as it is undefined":
        "Nothing has parsed the request's body. Add `app.use(express.json())` before the routes, and send a body with "
        "`Content-Type: application/json`.",
    r"request entity too large":
        "The body is over the parser's limit, which is 100 kB by default in Express. Raise it on the first parser "
        'that runs, as in `express.json({ limit: "5mb" })`.',
    r"No default engine was specified":
        '`res.render` needs a template engine, set with `app.set("view engine", ...)`. To send data or a finished '
        "page, use `res.json` or `res.sendFile`.",
    r"secretOrPrivateKey must have a value":
        "The signing secret is empty, usually because its environment variable is not set or is read before `.env` is "
        "loaded.",
    r'Expected "payload" to be a plain object':
        "`jwt.sign` refuses class instances such as database records. Pass only the claims, as in `{ sub: user.id }`.",
    r"Illegal arguments: (?:undefined, (?:string|number)|string, undefined)":
        "bcrypt got `undefined` for the password or the hash. Usually the request lacks that field, or the query did "
        "not select the hash.",
    r"Nest can't resolve dependencies of the (?P<name>\w+)":
        "The constructor argument of `{name}` marked `?` has no provider in its module. List it in `providers`, or "
        "export it from its own module and import that one.",
    r"Encountered Promise during synchronous parse":
        "The schema has an async refinement or transform, which `parse` cannot wait for. Use `await "
        "schema.parseAsync(...)`.",
    r"ZodError: .{0,300}[Ee]xpected (?P<type>number|date), received string":
        "Zod does not convert by default, and query strings, forms and JSON dates arrive as text. Use "
        "`z.coerce.{type}()`.",
    r"ZodError: .{0,300}[Ee]xpected \w+, received null":
        "`.optional()` allows `undefined` but not `null`, which databases and JSON use for no value. Use "
        "`.nullable()`, or `.nullish()` for both.",
}  # fmt: skip

"""Jest."""

from tracewhy.knowledge.libraries.node import CODE, TESTS, without
from tracewhy.knowledge.libraries.vitest import NO_DOM, expect_mistakes
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_CONFIG = "jest.config.* package.json"

LANGUAGE = "javascript"
PACKAGES = ("jest",)
MEANINGS = (
    *expect_mistakes("jest"),
    Meaning(
        "no_dom", NO_DOM,
        (Unless(_CONFIG, r"(?:testEnvironment|--env)\W{1,4}[\w-]*(?:jsdom|happy)|\"vitest\""),
         At(_CONFIG, r"\A(?:[\s\S]*?(?=\"?testEnvironment)|[\s\S]*?(?=\"jest\":\s*\{|module\.exports|export default))"
            r"(?P<at>.+)")),
        "the tests run without a DOM",
        "The configuration at {place} leaves the tests in the `node` environment, which has no `{name}`.",
        "Set `testEnvironment` to `jsdom`, and install `jest-environment-jsdom`.",
    ),
    Meaning(
        "factory_uses_outer_variable", r"out-of-scope variables\.\s+Invalid variable access: (?P<name>\w+)",
        (At(CODE, r"\bjest\.mock\((?:(?!^\S)[\s\S]){0,900}?\b(?P<at>{name})\b(?!\s*:)"),),
        "the mock's factory uses `{name}` from outside",
        "Jest hoists `jest.mock` to the top of the file, so the factory at {place} may use only those outer variables "
        "whose names start with `mock`.",
        "Give `{name}` a name that starts with `mock`, or define it inside the factory.",
    ),
    Meaning(
        "modules_not_transformed", r"Cannot use import statement outside a module|Must use import to load ES Module",
        (Given(TESTS, r"^import\s", "test", "is written as an ES module"),
         Unless("package.json babel.config.* .babelrc* jest.config.*",
                r"experimental-vm-modules|preset|\btransform\b|ts-jest|@swc/jest|next/jest|react-scripts|\"vitest\""),
         Given("package.json", r'"type"\s*:\s*"module"'), At("package.json", r'"test"\s*:\s*"(?P<at>jest)\b')),
        "Jest is not set up for ES modules",
        "{test} is an ES module, and Jest runs those only with a flag or a transform. The script at {place} has "
        "neither.",
        "Run Jest with `NODE_OPTIONS=--experimental-vm-modules`.",
    ),
    Meaning(
        "done_never_called", r"Exceeded timeout of \d+ ?ms for a (?:test|hook) while waiting for `done\(\)`",
        (At(TESTS, r"\b(?:it|test|before\w+|after\w+)\(.{0,160}?\(?(?P<at>done)\)?\s*(?:=>\s*)?\{"
            + without(r"\bdone\b")),),
        "`done` is never called",
        "The function at {place} takes `done`, so Jest waits for that call, which it never makes.",
        "Drop the parameter, or call `done()` when the work has finished.",
    ),
    Meaning(
        "alias_not_configured", r"Cannot find module .(?P<alias>[@~#]\w*)/",
        (Given("[jt]sconfig*.json", r'"{alias}/\*"\s*:', "paths", "defines the alias for the compiler"),
         At("jest.config.*", r"module\.exports =|export default"), Unless(Scope.SAME_FILE, r"moduleNameMapper")),
        "Jest does not know the alias `{alias}`",
        "{paths} defines `{alias}/` for the compiler only. Jest resolves imports by {place}, which does not.",
        "Add it under `moduleNameMapper`.",
    ),
)  # fmt: skip

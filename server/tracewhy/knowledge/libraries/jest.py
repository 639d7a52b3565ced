"""Jest."""

from tracewhy.knowledge.libraries.node import CODE
from tracewhy.knowledge.libraries.vitest import NO_DOM, expect_mistakes
from tracewhy.knowledge.meanings import At, Meaning, Unless

_CONFIG = "jest.config.* package.json"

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
)  # fmt: skip

"""Vitest, and the mistakes with `expect` that it shares with Jest."""

from tracewhy.knowledge.libraries.node import ARGUMENTS, CODE, Q
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_CONFIG = "vitest.config.* vite.config.*"
_TEST_OPTIONS = r"\btest\s*:\s*\{"
_NO_MATCHER = (
    r"Invalid Chai property: (?P<matcher>toBe(?:InTheDocument|Visible|Disabled|Enabled|Checked)"
    r"|toHave(?:TextContent|Value|Class|Attribute|Focus))"
)
NO_DOM = r"ReferenceError: (?P<name>document|window|localStorage|HTMLElement) is not defined"


def expect_mistakes(runner: str) -> tuple[Meaning, ...]:
    """`runner` is the name of the object that makes mocks."""
    uses_runner = (Given if runner == "vi" else Unless)(CODE + " package.json", r"[\"']vitest[\"'/]")
    return (
        Meaning(
            "identity_for_equality", r'If it should pass with deep equality, replace "toBe"|serializes to the same',
            (At(Scope.FAILING, r"\.(?P<at>toBe)\("), uses_runner),
            "`toBe` compares objects by identity",
            "The two values at {place} have the same contents, but `toBe` passes only for the very same object.",
            "Write `toEqual`.", write="toEqual",
        ),
        Meaning(
            "exact_float", r"expected -?\d+\.\d*(?:0{8}|9{8})\d{1,3} to|Received: -?\d+\.\d*(?:0{8}|9{8})\d{1,3}$",
            (At(Scope.FAILING, r"\.(?P<at>(?P<matcher>toBe|toEqual))\(-?[\d.]+\)"), uses_runner),
            "a floating-point result is compared exactly",
            "The result carries a rounding error in its last digits, and `{matcher}` at {place} allows none.",
            "Round the result where it is computed, or compare with `toBeCloseTo`.", is_settled=False,
        ),
        Meaning(
            "called_before_expect", r"\w",
            (At(Scope.STACK, r"\bexpect\(\s*(?P<at>(?P<call>(?:new )?[\w.]+\(" + ARGUMENTS + r"\)))\s*\)\s*\.toThrow"),
             Unless(Scope.FAILING, r"\.toThrow"), uses_runner),
            "the call throws before `expect` can catch it",
            "`toThrow` needs a function to call, but {place} makes the call itself, so the error escapes.",
            "Write `expect(() => {call})`.", write="() => {call}",
        ),
        Meaning(
            "module_not_mocked", r"\.mock(?:Re\w+|Implementation\w*) is not a function",
            (At(Scope.FAILING, r"(?<![.\w])(?P<at>(?!vi\b|jest\b)(?P<name>\w+))(?:\.\w+)?(?: as [\w.]+)?\)?\.mock[RI]"),
             Given(Scope.SAME_FILE, r"\b{name}\b[\w\s,]{0,200}\}?\s*(?:from|=\s*require\()\s*" + Q
                   + r"(?P<spec>[\w./@~-]+)", "source", "imports the real `{name}`"),
             Unless(Scope.SAME_FILE, r"\.mock\(\s*(?:import\()?" + Q + "{spec}"), uses_runner),
            "`{name}` is not a mock",
            "{source} imports `{name}` from `{spec}`, and the file does not mock that module, so it is the real one.",
            "Add `" + runner + ".mock('{spec}')` at the top level of the file.",
        ),
        Meaning(
            "rejection_expected_as_throw", r"to throw an error|[Rr]eceived function did not throw",
            (At(Scope.FAILING, r"(?P<at>\bexpect)\(\s*(?:async )?\(\) =>\s*(?:await )?(?:\w+\.)*(?P<callee>\w+)\("),
             Unless(Scope.FAILING, r"\.rejects\b"), uses_runner,
             Given(CODE, r"\basync (?:function )?{callee}\(|\b{callee} = async\b", "source", "makes it async")),
            "`{callee}` rejects, and does not throw",
            "`{callee}` is async ({source}), so its error arrives as a rejected promise, which `toThrow` at {place} "
            "does not see.",
            "Write `await expect({callee}(...)).rejects.toThrow()`.",
        ),
        Meaning(
            "contains_by_identity", r"to include \{|Looks like you wanted to test for object/array equality",
            (At(Scope.FAILING, r"\.(?P<at>toContain)\(\s*[\[{]"), uses_runner),
            "`toContain` compares objects by identity",
            "`toContain` at {place} looks for the very same object, and a new literal is never in the array.",
            "Write `toContainEqual`.", write="toContainEqual",
        ),
        Meaning(
            "not_a_spy", r"is not a spy or a call to a spy|received value must be a mock or spy function",
            (At(Scope.FAILING, r"\bexpect\(\s*(?P<at>(?P<name>[\w.]+))\s*\)"), uses_runner),
            "`{name}` is not a mock",
            "Only a mock records its calls, and `{name}` at {place} is not one.",
            f"Make it with `{runner}.fn()` or `{runner}.spyOn(...)`, or mock its module.", is_settled=False,
        ),
        Meaning(
            "calls_carried_over", r"to be called (?:\d+ times|once), but got|to not be called"
            r"|Received number of calls: [1-9]",
            (Given(Scope.FAILING, r"\bexpect\(\s*(?P<name>\w+)[\w.]*\)\s*\."
                   r"(?:not\.toHaveBeenCalled\(|toHaveBeenCalled[TO])",
                   "check", "counts its calls"),
             Unless(Scope.SAME_FUNCTION, r"\b{name}\s*=|\bspyOn\("), uses_runner,
             Unless(Scope.SAME_FILE, r"\.mock(?:Clear|Reset|Restore)\(|AllMocks|\bbeforeEach\([\s\S]{0,400}?"
                    r"\b{name} ="),
             Unless("*.config.* package.json *[sS]etup*", r"(?:clear|reset|restore)(?:All)?Mocks|mockReset"),
             Given(Scope.SAME_FILE, r"\b(?:it|test)\([\s\S]*\b(?:it|test)\([\s\S]*\bexpect\(\s*{name}\b"),
             At(Scope.SAME_FILE, r"^(?:const {name} = .{0,80}\b(?:fn|spyOn)\(|(?:vi|jest)\.mock\()")),
            "`{name}` keeps its calls from earlier tests",
            "The mock made at {place} is shared by the file's tests and is never cleared, so {check} counts their "
            "calls too.",
            f"Add `beforeEach(() => {runner}.clearAllMocks())`.", is_settled=False,
        ),
    )  # fmt: skip


LANGUAGE = "javascript"
PACKAGES = ("vitest",)
MEANINGS = (
    Meaning(
        "global_not_imported",
        r"ReferenceError: (?P<name>describe|it|test|expect|vi|(?:before|after)(?:Each|All)) is not defined",
        (Unless(_CONFIG, r"\bglobals\s*:\s*true"), At(Scope.FAILING, r"\b(?P<at>{name})[.(]")),
        "`{name}` is not imported from Vitest",
        "Vitest defines no globals unless its `globals` option is on, and the file does not import `{name}`.",
        "Import `{name}` from `vitest`, or set `globals: true`.",
    ),
    Meaning(
        "jest_object", r"ReferenceError: jest is not defined",
        (Given(CODE + " package.json", r"[\"']vitest[\"'/]"), At(Scope.FAILING, r"\b(?P<at>jest)\.(?P<method>\w+)")),
        "Vitest has `vi`, not `jest`",
        "The tests run under Vitest, which does not define the `jest` object that {place} uses.",
        "Write `vi.{method}`, and import `vi` from `vitest`.",
    ),
    Meaning(
        "no_dom", NO_DOM,
        (Unless(_CONFIG + " package.json", r"environment\W{1,4}(?:jsdom|happy-dom)"),
         At(_CONFIG, r"\A(?:[\s\S]*?(?=\benvironment\s*:)|[\s\S]*?(?=" + _TEST_OPTIONS + r")"
            r"|[\s\S]*?(?=export default))(?P<at>.+)")),
        "the tests run without a DOM",
        "The configuration at {place} leaves the tests in the `node` environment, which has no `{name}`.",
        "Set `environment: 'jsdom'` in its `test` options.",
    ),
    Meaning(
        "dom_matchers_not_loaded", _NO_MATCHER,
        (Unless(_CONFIG, r"\bsetupFiles\b"), Unless(Scope.SAME_FILE, "jest-dom"), At(_CONFIG, _TEST_OPTIONS)),
        "the jest-dom matchers are not loaded",
        "`{matcher}` comes from `@testing-library/jest-dom`. The test does not import it, and {place} names no "
        "`setupFiles` that could.",
        "Import `@testing-library/jest-dom/vitest` in a file that `setupFiles` lists.",
    ),
    Meaning(
        "dom_matchers_not_imported", _NO_MATCHER,
        (Unless(CODE, "jest-dom"), At("*[sS]etup*.[jt]s *[sS]etup*.[jt]sx", r"\A\s*(?P<at>.+)")),
        "the jest-dom matchers are not imported",
        "`{matcher}` comes from `@testing-library/jest-dom`, which no file of the project imports.",
        "Add `import '@testing-library/jest-dom/vitest'` to this setup file.",
    ),
    Meaning(
        "mock_is_hoisted", r"Cannot access '(?P<name>\w+)' before initialization",
        (Given(CODE, r"\bvi\.mock\((?=(?:(?!^\S)[\s\S]){0,900}?\b{name}\b)", "mock", "uses `{name}` in its factory"),
         At(Scope.SAME_FILE, r"^(?:const|let) {name}\s*=\s*(?!\s|vi\.hoisted)(?P<at>.+)")),
        "`vi.mock` runs before `{name}` exists",
        "Vitest hoists `vi.mock` ({mock}) to the top of the file, so its factory reads `{name}` before {place} has "
        "run.",
        "Make the value with `vi.hoisted(() => ...)`, or inside the factory.",
    ),
    Meaning(
        "mock_lacks_export", r'No "(?P<name>\w+)" export is defined on the "(?P<wanted>[^"]+)" mock',
        (At(CODE, r"(?P<at>\bvi\.mock)\(\s*(?:import\()?" + Q + r"{wanted}" + Q
            + r"(?!(?:(?!^\S)[\s\S]){0,900}?(?:\b{name}\b|importOriginal))"),),
        "the mock of `{wanted}` has no `{name}`",
        "A factory replaces the whole module, and the one at {place} returns no `{name}`, which the code uses.",
        "Return `{name}` from the factory too, or spread `await importOriginal()` into its result.",
    ),
    Meaning(
        "fake_timers_not_advanced", r"Test timed out in",
        (Given(Scope.SAME_FUNCTION, r"\bawait\b"), Unless(Scope.SAME_FUNCTION, r"\bvi\.(?:advance|run|useReal)"),
         At(Scope.SAME_FILE, r"\bvi\.useFakeTimers\(\)"),
         Given(Scope.REACHED, r"\bsetTimeout\(|\bwaitFor\(|\bfind(?:All)?By|\buserEvent\b", "wait", "needs a timer")),
        "the fake timers are never advanced",
        "{place} stops the clock, and the test awaits without advancing it, so the timer that {wait} needs never "
        "fires.",
        "Advance it with `await vi.runAllTimersAsync()`, or pass `{ shouldAdvanceTime: true }`.",
    ),
    *expect_mistakes("vi"),
    Meaning(
        "alias_not_configured",
        r"(?:Failed to resolve import|Cannot find (?:package|module)) .(?P<alias>[@~#]\w*)/",
        (Given("[jt]sconfig*.json", r'"{alias}/\*"\s*:', "paths", "defines the alias for the compiler"),
         At("vite*.config.*", r"\bdefineConfig\(|export default \{"),
         Unless(Scope.SAME_FILE, r"alias|(?i:tsconfigPaths)")),
        "Vitest does not know the alias `{alias}`",
        "{paths} defines `{alias}/` for the compiler only. Vitest resolves imports by {place}, which does not.",
        "Add it under `resolve.alias`.",
    ),
)  # fmt: skip

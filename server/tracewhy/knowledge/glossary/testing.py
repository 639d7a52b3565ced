"""Errors of test runners, mocks and assertion libraries, in Python and in JavaScript."""

GLOSSES = {
    r"""(?:Fixture "\w+" called directly|'FixtureFunctionDefinition' object)""":
        "The fixture's function is used in place of its value. pytest supplies the value to a test or fixture that "
        "has a parameter of the same name.",
    r"ScopeMismatch":
        "A long-lived fixture depends on one that is torn down sooner. Give both the same `scope=`, or use a wider "
        "equivalent, such as `tmp_path_factory` for `tmp_path`.",
    r"async def functions are not natively":
        "pytest cannot run an async test without a plugin that claims it. Install `pytest-asyncio`, and mark the test "
        'or set `asyncio_mode = "auto"`.',
    r"'ExceptionInfo' object has no attribute":
        "`pytest.raises` gives a wrapper around the exception. The exception itself is its `.value`.",
    r"does not have the attribute '(?P<name>\w+)'":
        "`patch` replaces a name that exists, and this target has no `{name}`. Patch it in the module that uses it, "
        "under the name that it is imported by there.",
    r"'Mock' object (?:is not (?:subscriptable|iterable)|does not support the context manager)":
        "A plain `Mock` supports no indexing, iteration or `with`. Use `MagicMock`, or set the `return_value` to real "
        "data.",
    r"not supported between instances of (?:'\w+' and )?'(?:Magic|Async)?Mock'":
        "A mock reached a comparison, because every call or attribute that is not configured gives another mock. Set "
        "its `return_value` or that attribute to a real value.",
    r"cannot set '\w+' attribute of immutable type 'datetime\.":
        "The date classes are written in C, so their methods cannot be patched. Patch the class's name in the module "
        "that uses it, or use `freezegun` or `time-machine`.",
    r"(?:\.mock(?:Resolved|Rejected|Return|Implementation)\w* is not a function|must be a mock or spy function|"
    r"is not a spy or a call to a spy)":
        "This is not a mock, usually because the real function is still in place. Replace it with `spyOn`, or mock "
        "its module under the same path that is imported; `mocked()` changes only the type.",
    r"(?:is not allowed to reference any out-of-scope variables|There was an error when mocking a module)":
        "A module's mock is hoisted above the rest of the file, so its factory runs before the file's variables "
        "exist. Create the values inside the factory, or with `vi.hoisted` in Vitest.",
    r'No "(?P<name>\w+)" export is defined on the .{1,200} mock':
        "A `vi.mock` factory replaces the whole module, so only what it returns exists. Add `{name}` to it, or spread "
        "`await importOriginal()` into the result.",
    r"ReferenceError: (?P<name>expect|describe|it|beforeEach) is not defined":
        "`{name}` is a global only under a runner that makes it one, which Vitest and `node` do not by default. "
        "Import it, or set `globals: true` in Vitest.",
    r"ReferenceError: jest is not defined":
        "The `jest` object is injected only into CommonJS files that Jest runs. In an ES module import it from "
        "`@jest/globals`; under Vitest use `vi`.",
    r"Invalid Chai property: (?P<name>toBeInTheDocument|toBeVisible|toBeDisabled|toHave(?:TextContent|"
    r"Attribute|Class|Value))":
        "`{name}` comes from jest-dom, not from Vitest. Import `@testing-library/jest-dom/vitest` in a setup file.",
    r"(?:Test timed out in \d+ms|Exceeded timeout of \d+ ms)":
        "The test was still waiting when its time ran out. Usually something never finishes, such as a request with "
        "no response or a timer under fake timers, and a longer limit does not help.",
    r"serializes to the same string":
        "The two values print alike, but are not the same to this matcher. `toBe` compares identity, so objects need "
        "`toEqual`; functions are equal only to themselves.",
    r"toThrow\w*\(\w*\) Matcher error: received value must be a function":
        "`toThrow` has to make the call itself, and was given its result. Write `expect(() => f()).toThrow()`, or "
        "`await expect(f()).rejects.toThrow()` if it is async.",
    r"Cannot redefine property: (?P<name>\w+)":
        "`{name}` is not configurable, as is usual for the exports of an ES module, so it cannot be replaced or spied "
        "on. In a test, mock the whole module.",
    r"Attempted to wrap (?P<name>\w+) which is already wrapped":
        "An earlier stub or spy on `{name}` is still in place. Call `sinon.restore()` in `afterEach`.",
    r"Unable to find an element with the text":
        "No element matched this text when the query ran. `getBy` does not wait, so use `await findByText` for what "
        "appears later, and a regular expression for part of a text.",
    r"Unable to find an accessible element with the role":
        "Nothing visible had this role and accessible name when the query ran; the name comes from the label or text, "
        "not the `name` attribute. Use `await findByRole` for what appears later.",
    r"TestingLibraryElementError: Found multiple elements":
        "`getBy` needs exactly one match. Narrow it with `within` or a role and name, or use `getAllBy`; if the page "
        "appears twice, `cleanup` did not run between tests.",
    r"no form control was found associated to that label":
        "The label is not tied to an input. Give the input an `id` equal to the label's `for` (`htmlFor` in React), "
        "or nest it in the label.",
    r"must be an HTMLElement or an SVGElement.{0,40}Promise":
        "`findBy` queries return a promise. Put `await` before the query, inside `expect(...)`.",
}  # fmt: skip

"""Values are followed through the imports and the shapes of JavaScript and TypeScript."""

import pytest

USERS = """
--- src/users.ts
const users = [{ name: "a" }];
export function byName(name: string) {
  return users.find((user) => user.name === name);
}
export default byName;
--- src/index.ts
export { byName as lookUp } from "./users";
export * from "./users";
"""
TRACE = """--- trace
TypeError: Cannot read properties of undefined (reading 'email')
    at main (/srv/src/main.ts:3:12)
"""


def origins(report):
    told = ((s, e) for s in report.suspects for e in s.evidence if e.kind in ("diagnosis", "value_origin") and e.path)
    return {str(evidence.path[-1].location) for _, evidence in told}


@pytest.mark.parametrize(
    ("statement", "call"),
    [
        ('import { byName as pick } from "./users";', "pick"),
        ('import pick from "./users.js";', "pick"),
        ('import * as all from "./users";', "all.byName"),
        ('import { lookUp } from "./index";', "lookUp"),
        ('import { byName } from ".";', "byName"),
        ('const { byName: pick } = require("./users");', "pick"),
    ],
)
def test_an_import_keeps_the_origin(explained, statement, call):
    main = f'--- src/main.ts\n{statement}\nfunction main() {{\n  return {call}("b").email;\n}}\n'
    assert origins(explained(USERS + main + TRACE)) == {"src/users.ts:3"}


def test_a_function_of_a_library_is_not_its_namesake_in_the_project(explained):
    main = (
        '--- src/main.ts\nimport { byName } from "some-library";\nfunction main() {\n  return byName("b").email;\n}\n'
    )
    report = explained(USERS + main + TRACE)
    assert not origins(report)
    assert report.suspects[0].function == "main"


@pytest.mark.parametrize(
    "code",
    [
        "function main() {\n  const { owner } = load();\n  return owner.email;\n}",
        "function main() {\n  return [load()].map(({ owner }) =>\n    owner.email);\n}",
        "function main() {\n  const [page] = [load() satisfies Page];\n  return page.owner.email;\n}",
        "function main() {\n  return Promise.resolve(load()).then((page) => {\n    return page.owner.email; });\n}",
        "const start = () => main(load());\nfunction main({ owner }: Page) {\n  return owner.email;\n}",
    ],
    ids=["destructuring", "a callback", "an array", "a promise", "a parameter"],
)
def test_a_value_is_followed_into_an_object_literal(explained, code):
    load = "\nfunction load() {\n  return { title: undefined,\n    owner: [].find(Boolean) };\n}\n"
    assert origins(explained("--- src/main.ts\n" + code + load + TRACE)) == {"src/main.ts:7"}

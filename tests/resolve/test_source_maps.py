import base64
import json
import subprocess

import pytest

SOURCE = """\
type Rates = Record<string, number>;

export function rateFor(rates: Rates, code: string): number {
  if (!(code in rates)) {
    throw new Error(code);
  }
  return rates[code];
}
rateFor({}, "XX");
"""
# What `tsc --sourceMap` makes of it.
OUTPUT = """\
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.rateFor = rateFor;
function rateFor(rates, code) {
    if (!(code in rates)) {
        throw new Error(code);
    }
    return rates[code];
}
rateFor({}, "XX");
"""
MAP = {
    "version": 3,
    "sources": ["../src/tax.ts"],
    "mappings": ";;AAEA,0BAKC;AALD,SAAgB,OAAO,CAAC,KAAY,EAAE,IAAY;IAChD,IAAI,CAAC,CAAC,IAAI,IAAI,KAAK,CAAC,EAAE,CAAC;"
    "QACrB,MAAM,IAAI,KAAK,CAAC,IAAI,CAAC,CAAC;IACxB,CAAC;IACD,OAAO,KAAK,CAAC,IAAI,CAAC,CAAC;AACrB,CAAC;"
    "AACD,OAAO,CAAC,EAAE,EAAE,IAAI,CAAC,CAAC",
}
EMBEDDED = MAP | {"sourcesContent": [SOURCE]}


@pytest.fixture
def crash(project, frames_in):
    """Run the built program, and place its named frame and its top-level one."""

    def run(source_map, source=SOURCE, url="tax.js.map", built=True):
        root = project(f"--- .gitignore\ndist/\n--- src/tax.ts\n{source}--- dist/tax.js\n{OUTPUT}")
        if source_map is not None:
            (root / "dist/tax.js").write_text(f"{OUTPUT}//# sourceMappingURL={url}\n")
            (root / "dist/tax.js.map").write_text(source_map if isinstance(source_map, str) else json.dumps(source_map))
        trace = subprocess.run(["node", "dist/tax.js"], cwd=root, capture_output=True, text=True).stderr
        if not built:
            (root / "dist/tax.js").unlink()
        named, top_level = frames_in(root, trace.replace(str(root), "/srv/app"))[:2]
        assert named.generated and top_level.generated
        return named, top_level

    return run


@pytest.mark.parametrize(
    "source_map",
    [
        EMBEDDED,
        EMBEDDED | {"sources": ["webpack://shop/./src/tax.ts"]},
        EMBEDDED | {"sourceRoot": "../src", "sources": ["tax.ts"], "sourcesContent": [SOURCE.replace("\n", "\r\n")]},
        {"version": 3, "sections": [{"offset": {"line": 0, "column": 0}, "map": EMBEDDED}]},
    ],
)
def test_a_map_whose_embedded_source_matches_is_followed(crash, source_map):
    assert [str(frame.location) for frame in crash(source_map)] == ["src/tax.ts:5", "src/tax.ts:9"]


def test_an_inline_map(crash):
    url = "data:application/json;base64," + base64.b64encode(json.dumps(EMBEDDED).encode()).decode()
    assert [str(frame.location) for frame in crash("", url=url)] == ["src/tax.ts:5", "src/tax.ts:9"]


def test_a_small_edit_since_the_build_does_not_shift_the_line(crash):
    named, _ = crash(EMBEDDED, source="// a comment\n" + SOURCE)
    assert str(named.location) == "src/tax.ts:6"


def test_without_embedded_source_only_the_function_can_vouch_for_a_line(crash):
    named, top_level = crash(MAP)
    assert (str(named.location), top_level.location) == ("src/tax.ts:5", None)


@pytest.mark.parametrize(
    ("source_map", "options", "why"),
    [
        (EMBEDDED, {"source": "// a comment\n" * 20 + SOURCE}, "does not match"),
        (EMBEDDED | {"sources": ["../../../etc/passwd"]}, {}, "does not match"),
        (EMBEDDED | {"mappings": ""}, {}, "no entry"),
        (EMBEDDED | {"mappings": "!"}, {}, "cannot be read"),
        (EMBEDDED | {"sources": 3}, {}, "cannot be read"),
        ("[1", {}, "cannot be read"),
        (None, {}, "no source map"),
        (None, {"built": False}, "not built here"),
    ],
)
def test_no_line_is_better_than_a_wrong_one(crash, source_map, options, why):
    named, top_level = crash(source_map, **options)
    assert (named.location, top_level.location) == (None, None)
    assert why in named.reason
    assert (named.definition.file, named.definition.name) == ("src/tax.ts", "rateFor")


def test_a_bundled_dependency_is_a_dependency(crash):
    named, _ = crash(EMBEDDED | {"sources": ["../node_modules/taxes/src/tax.ts"]})
    assert (named.origin, named.location) == ("dependency", None)


@pytest.mark.parametrize(
    ("written", "file"),
    [("my%20src/t%C3%A4x.ts", "my src/täx.ts"), ("src/%5Bid%5D.ts", "src/[id].ts"), ("src/a%20b.ts", "src/a%20b.ts")],
)
def test_a_source_is_a_url_unless_a_file_has_that_very_name(explained, written, file):
    report = explained(
        f"--- {file}\n{SOURCE}--- dist/tax.js\n{OUTPUT}"
        f"--- dist/tax.js.map\n{json.dumps(EMBEDDED | {'sources': ['../' + written]})}\n"
        "--- trace\nError: XX\n    at rateFor (/srv/dist/tax.js:6:15)\n"
    )
    assert str(report.failures[0].errors[0].frames[0].location) == f"{file}:5"

"""One row of facts a language, and what a path says about a file's role."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache


class TextKind(Enum):
    """What a file that is not code holds. The value lists its extensions."""

    TEMPLATE = "html htm jinja jinja2 j2 njk ejs hbs pug vue svelte tmpl"
    SETTINGS = "yaml yml toml json ini cfg conf properties"
    ENVIRONMENT = "env"
    TABLE = "csv tsv"
    SCHEMA = "sql prisma graphql"
    PLAIN = "txt"


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    name: str
    extensions: tuple[str, ...]
    family: str  # languages of one family can call each other
    grammar: tuple[str, str] | None = None  # the tree-sitter module and its function; without one, patterns serve
    null: str = "null"

    @property
    def is_script(self) -> bool:
        return self.family == "javascript"


PYTHON = Language("python", ("py", "pyw"), "python", ("tree_sitter_python", "language"), "None")
LANGUAGES = (
    PYTHON,
    Language("javascript", ("js", "jsx", "mjs", "cjs"), "javascript", ("tree_sitter_javascript", "language")),
    Language("typescript", ("ts", "mts", "cts"), "javascript", ("tree_sitter_typescript", "language_typescript")),
    Language("tsx", ("tsx",), "javascript", ("tree_sitter_typescript", "language_tsx")),
    Language("java", ("java",), "jvm", ("tree_sitter_java", "language")),
    Language("go", ("go",), "go", ("tree_sitter_go", "language"), "nil"),
    Language("rust", ("rs",), "rust", ("tree_sitter_rust", "language"), "None"),
    Language("cython", ("pyx", "pxi"), "python", null="None"),
    Language("kotlin", ("kt", "kts"), "jvm"),
    Language("scala", ("scala", "sc"), "jvm"),
    Language("csharp", ("cs",), "dotnet"),
    Language("c", ("c", "h", "cc", "cpp", "cxx", "hpp", "hh"), "c", null="NULL"),
    Language("ruby", ("rb", "rake"), "ruby", null="nil"),
    Language("php", ("php",), "php"),
    Language("perl", ("pl", "pm"), "perl", null="undef"),
    Language("lua", ("lua",), "lua", null="nil"),
    Language("r", ("r", "R"), "r", null="NULL"),
    Language("julia", ("jl",), "julia", null="nothing"),
    Language("haskell", ("hs",), "haskell", null="Nothing"),
)
_BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions}


def _extensions(family: str) -> list[str]:
    return [extension for language in LANGUAGES if language.family == family for extension in language.extensions]


# Components and Groovy files appear in traces, although their definitions are not read.
SCRIPT_EXTENSIONS = frozenset([*_extensions("javascript"), "vue", "svelte"])
JVM_EXTENSIONS = (*_extensions("jvm"), "groovy")
PARSED_EXTENSIONS = frozenset(extension for extension, language in _BY_EXTENSION.items() if language.grammar)
_TEXT_KINDS = {extension: kind for kind in TextKind for extension in kind.value.split()}
_NO_DATA = frozenset(
    re.findall(
        r"\w+",
        """md rst adoc pem key crt p12 lock log out map css scss ipynb sh pyi po mo db sqlite sqlite3 png jpg jpeg gif
        svg ico webp pdf woff woff2 ttf eot zip gz jar whl pkl npy parquet xlsx""",
    )
)
_BY_INTERPRETER = {"python": "py", "node": "js", "ruby": "rb", "perl": "pl", "php": "php", "lua": "lua"}

# A `test` or `testing` folder inside a package is often product code: the tools that it offers to its users' tests.
_TEST = re.compile(
    r"^(?:test|testing|spec)/|(?:^|/)(?:tests|__tests__|unittests|src/test|testdata)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|tests\.py)$|(?:_test|_tests|_spec|\.test|\.spec)\.\w+$"
)
_PERIPHERAL_FOLDER = (
    r"docs?|examples?|samples?|benchmarks?|asv_bench|tutorials?|galleries|_?vendor(?:ed)?|extern|externals|third_?party"
)
_PERIPHERAL = re.compile(rf"(?:^|/)(?:{_PERIPHERAL_FOLDER})/|/migrations/\d")
_SIDE_FOLDER = re.compile(rf"{_PERIPHERAL_FOLDER}|tests?|testing|test_?data|specs?|__\w+__|fixtures?|stubs")


def language_of(path: str, first_line: str = "") -> Language | None:
    """By extension, or for a script without a known one, by its `#!` line."""
    if (language := _BY_EXTENSION.get(path.rpartition(".")[2])) or not first_line.startswith("#!"):
        return language
    return next((_BY_EXTENSION[ext] for name, ext in _BY_INTERPRETER.items() if name in first_line.lower()), None)


@lru_cache(maxsize=4096)
def text_kind(path: str) -> TextKind | None:
    name = path.rpartition("/")[2]
    if name.startswith(".env") or name.endswith((".env", ".flaskenv")):
        return TextKind.ENVIRONMENT
    return None if "-lock." in name else _TEXT_KINDS.get(name.rpartition(".")[2])


def may_hold_data(path: str) -> bool:
    """A program may read it. Documents, keys, logs and media do not count."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    is_other = bool(stem) and "-lock" not in stem and extension.lower() not in _NO_DATA and not language_of(path)
    return is_other or text_kind(path) is not None


@lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


@lru_cache(maxsize=4096)
def is_peripheral(path: str) -> bool:
    """Documentation, examples and vendored code: the project's, but seldom where its bugs are fixed."""
    return _PERIPHERAL.search(path) is not None


def is_side_folder(folders: Iterable[str]) -> bool:
    """Tests, examples and vendored copies reuse the names of real code."""
    return any(_SIDE_FOLDER.fullmatch(folder) for folder in folders)


def product_sources(paths: Iterable[str]) -> list[str]:
    """The source files that are not tests. A folder is judged once, which matters when there are 70,000 files."""
    is_test_folder = cache(lambda folder: is_test(folder + "/"))
    parts = (path.rpartition("/") for path in paths if path.rpartition(".")[2] in _BY_EXTENSION)
    return [
        folder + slash + name
        for folder, slash, name in parts
        if not is_test_folder(folder) and not (("test" in name or "spec" in name) and is_test(name))
    ]

"""The languages and frameworks that we recognise, and what each brings: generated folders and pass-through code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from tracewhy.model import Detected
from tracewhy.workspace.languages import is_peripheral, is_test

if TYPE_CHECKING:
    from tracewhy.workspace.files import FileList
    from tracewhy.workspace.snapshot import Workspace


class Framework(NamedTuple):
    """The text fields are lists of words."""

    name: str
    commands: str = ""  # a program or module on the command line
    markers: str = ""  # a file that only such a project has; `*.x` for any name
    needs: str = ""  # `ecosystem:package`, declared in one of that ecosystem's manifests
    extensions: str = ""
    generated: str = ""  # folders beside a marker; a dot folder counts anywhere
    entry_points: str = ""  # files that only start the framework
    pass_through: str = ""  # a regular expression for a line that only hands the request on


FRAMEWORKS = (
    Framework("Django", "django-admin django manage.py", "manage.py", "pypi:django", generated="staticfiles",
              entry_points="manage.py wsgi.py asgi.py", pass_through=r"(self\.)?_?get_response\(request\)"),
    Framework("Flask", "flask", ".flaskenv", "pypi:flask", generated=".webassets-cache",
              pass_through=r"(self\.)?(wsgi_)?app\(environ, \w*start_response\)"),
    Framework("FastAPI", "fastapi", "", "pypi:fastapi",
              pass_through=r"call_next\(request\)|self\.app\(scope, receive, send\)"),
    Framework("Next.js", "next", "next.config.js next.config.mjs next.config.ts", "npm:next",
              generated=".next .vercel out", pass_through=r"NextResponse\.next\(\)"),
    Framework("React", "react-scripts react-native", "", "npm:react", "jsx", generated=".expo"),
    Framework("Vue", "vue-cli-service nuxt nuxi", "vue.config.js nuxt.config.js nuxt.config.ts", "npm:vue npm:nuxt",
              "vue", generated=".nuxt .output"),
    Framework("Angular", "ng", "angular.json", "npm:@angular/core", generated=".angular out-tsc",
              pass_through=r"next(\.handle)?\(req(uest)?\)"),
    Framework("Express", "", "", "npm:express", pass_through=r"next\(\)"),
    Framework("Rails", "rails", "bin/rails config/routes.rb", "gems:rails",
              generated="tmp log vendor/bundle public/assets public/packs",
              entry_points="bin/rails config.ru config/boot.rb", pass_through=r"@app\.call\(env\)"),
    Framework("Laravel", "artisan", "artisan", "composer:laravel/framework",
              generated="storage/framework bootstrap/cache public/build",
              entry_points="artisan public/index.php", pass_through=r"\$next\(\$request\)"),
    Framework("Python", "python pytest pypy uvicorn gunicorn", "pyproject.toml setup.py requirements.txt Pipfile",
              extensions="py"),
    Framework("TypeScript", "tsx ts-node tsc", "tsconfig.json", extensions="ts tsx mts cts"),
    Framework("JavaScript", "node bun deno npm npx yarn pnpm", extensions="js mjs cjs jsx",
              generated=".turbo .svelte-kit .parcel-cache"),
    Framework("Go", "go", "go.mod", extensions="go", generated="vendor", pass_through=r"\w+\.ServeHTTP\(\w+, \w+\)"),
    Framework("Rust", "cargo rustc", "Cargo.toml", extensions="rs", generated="target"),
    Framework("Java", "java mvn mvnw", "pom.xml", extensions="java", generated="target",
              pass_through=r"\w*[cC]hain\.doFilter\(\w+, \w+\)"),
    Framework("Kotlin", "kotlin kotlinc", extensions="kt", generated=".kotlin"),
    Framework("Scala", "scala sbt scala-cli", "build.sbt", extensions="scala",
              generated="target project/target .bloop .metals .bsp .scala-build"),
    Framework(".NET", "dotnet mono", "*.csproj *.fsproj *.vbproj", extensions="cs fs vb", generated="bin obj",
              pass_through=r"_?next(\.Invoke)?\((context|httpContext)?\)"),
    Framework("Ruby", "ruby bundle rake rspec", "Gemfile", extensions="rb", generated="vendor/bundle"),
    Framework("PHP", "php phpunit", "composer.json", extensions="php", generated="vendor"),
    Framework("Haskell", "ghc runghc runhaskell cabal stack", "stack.yaml *.cabal", extensions="hs",
              generated="dist-newstyle .stack-work"),
    Framework("Julia", "julia", "Project.toml JuliaProject.toml", extensions="jl"),
    Framework("Perl", "perl prove", "Makefile.PL Build.PL cpanfile", extensions="pl pm", generated="blib local/lib"),
    Framework("Lua", "lua luajit busted", "*.rockspec", extensions="lua", generated="lua_modules .luarocks"),
    Framework("R", "Rscript R", "renv.lock *.Rproj", extensions="R r", generated="renv/library .Rproj.user"),
)  # fmt: skip

_JSON_DEPENDENCY = r'"(?:dependencies|devDependencies|peerDependencies|require)"\s*:\s*\{[^{}]*?"NAME"\s*:'
# For each ecosystem, its manifests and how they name a dependency.
_ECOSYSTEMS = {
    "pypi": (
        "pyproject.toml requirements.txt requirements.in requirements/base.txt Pipfile setup.py setup.cfg",
        r"""(?im)^[ \t]*(?:(?:[\w-]+ *= *\[[^#\n]*?)?["'])?NAME *(?:[\["'=<>~!;@#]|$)""",
    ),
    "npm": ("package.json", _JSON_DEPENDENCY),
    "composer": ("composer.json", _JSON_DEPENDENCY),
    "gems": ("Gemfile", r"""(?m)^\s*gem ["']NAME["']"""),
}
_DEEPEST_MARKER = 2  # folders below the root
_MOST_MANIFESTS = 20  # of one name
_LEAST_SHARE = 0.1  # of the source files, for an extension to name a language

_GENERATED = [(folder, row) for row in FRAMEWORKS for folder in row.generated.split()]
_GENERATED_NAMES = frozenset(folder.rpartition("/")[2] for folder, _ in _GENERATED)
_detected: WeakKeyDictionary[FileList, dict[str, str]] = WeakKeyDictionary()


def detect(workspace: Workspace, command: Sequence[str] = ()) -> tuple[Detected, ...]:
    """Frameworks before languages, each with its strongest evidence."""
    if workspace.files not in _detected:
        _detected[workspace.files] = _in_files(workspace)
    found = _detected[workspace.files] | _in_command(command)
    return tuple(Detected(row.name, found[row.name]) for row in FRAMEWORKS if row.name in found)


def is_plumbing(detected: Collection[Detected], path: str, line: str, function: str) -> bool:
    """Whether a frame on this line only starts a detected framework or hands a request on."""
    names = {found.name for found in detected}
    for row in (row for row in FRAMEWORKS if row.name in names):
        if function in ("<module>", "main") and any(f"/{path}".endswith(f"/{e}") for e in row.entry_points.split()):
            return True
        statement = rf"(return |(var )?\$?\w+ = )?(await )?({row.pass_through});?"
        if row.pass_through and re.fullmatch(statement, line.strip()):
            return True
    return False


class GeneratedFolders:
    """`folder in GeneratedFolders(paths)` when a framework's tools write it."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths

    def __contains__(self, folder: str) -> bool:
        if folder.rpartition("/")[2] not in _GENERATED_NAMES:
            return False
        return any(
            ending.startswith(".") or any(self._has(folder.removesuffix(ending), m) for m in row.markers.split())
            for ending, row in _GENERATED
            if f"/{folder}".endswith(f"/{ending}")
        )

    def _has(self, base: str, marker: str) -> bool:
        return base + marker in (self._wildcards if marker.startswith("*") else self._paths)

    @cached_property
    def _wildcards(self) -> set[str]:
        endings = tuple(m[1:] for row in FRAMEWORKS for m in row.markers.split() if m.startswith("*"))
        return {re.sub(r"[^/]*(?=\.\w+$)", "*", path, count=1) for path in self._paths if path.endswith(endings)}


def _in_command(command: Sequence[str]) -> dict[str, str]:
    """The program, and what it is asked to run: `python -m flask`, `npx next`, `bundle exec rails`."""
    words = [word for word in command if not word.startswith("-") and word not in ("run", "exec")]
    programs = [re.sub(r"[\d.]*(\.(exe|cmd|bat))?$", "", re.split(r"[/\\]", word)[-1]) for word in words[:2]]
    return {
        row.name: f"the command runs {program}"
        for row in FRAMEWORKS
        for program in programs
        if program in row.commands.split()
    }


def _in_files(workspace: Workspace) -> dict[str, str]:
    extensions = Counter(path.rpartition(".")[2] for path in workspace.files)
    sources = sum(extensions[ending] for ending in {e for row in FRAMEWORKS for e in row.extensions.split()})
    found = {}
    for row in FRAMEWORKS:
        if evidence := next(_evidence(row, workspace, extensions, sources), None):
            found[row.name] = evidence
    return found


def _evidence(row: Framework, workspace: Workspace, extensions: Counter[str], sources: int) -> Iterator[str]:
    for ecosystem, _, package in (need.partition(":") for need in row.needs.split()):
        manifests, pattern = _ECOSYSTEMS[ecosystem]
        for path in (path for name in manifests.split() for path in _near_root(workspace.files, name)):
            source = workspace.source(path)
            mentioned = source and package in source.text.lower()
            if source and mentioned and re.search(pattern.replace("NAME", re.escape(package)), source.text):
                yield f"{path} requires {package}"
    for marker in row.markers.split():
        if not marker.startswith("*") or extensions[marker[2:]]:
            yield from (f"{path} exists" for path in _near_root(workspace.files, marker) if _bears_out(path, workspace))
    for ending in row.extensions.split():
        if extensions[ending] and extensions[ending] >= _LEAST_SHARE * sources:
            yield f"{extensions[ending]} of {sources} source files end in .{ending}"


def _bears_out(marker: str, workspace: Workspace) -> bool:
    """Flask projects also call a script manage.py."""
    source = workspace.source(marker) if marker.endswith("manage.py") else None
    return source is None or "django" in source.text.lower()


def _near_root(files: FileList, name: str) -> list[str]:
    if name.startswith("*"):
        paths = [path for path in files if path.endswith(name[1:])]
    else:
        paths = [path for path in files.named(name.rpartition("/")[2]) if f"/{path}".endswith(f"/{name}")]
    near = [path for path in paths if path.count("/") - name.count("/") <= _DEEPEST_MARKER]
    return sorted((path for path in near if not is_test(path) and not is_peripheral(path)), key=len)[:_MOST_MANIFESTS]

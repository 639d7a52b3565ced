"""Read a printed path as a key: one spelling for every machine, and who the code belongs to. No file is touched."""

from __future__ import annotations

import re
import sys
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

_LONGEST_PATH = 1024
_NOT_A_FILE = re.compile(r"<[^/]*>$|\[[^/]*\]$|(Cell |Input )?In ?\[|.*/ipykernel_\d+/\d+\.py$|native$|\(eval|-e$")
_RUNTIME = re.compile(
    r"""^(<frozen\ |<__array_function__|<internal:|node:|bun:|ext:|deno:|self-hosted$|\[native\ code\]|\[C\]$)
      | ^internal/[\w/-]+\.js$
      | (^|/|\.\.\.)lib(32|64)?/(python|pypy)[\d.]*t?/
      | (^|/)lib-python/
      | (^|/)(python[\d.-]*|pythoncore[^/]*|[^/]*conda\d?|[^/]*forge\d?|envs/[^/]+|versions/[^/]+|cpython-[^/]+
            |python/[\d.]+/x(64|86)|pythonsoftwarefoundation[^/]*)/lib/(?P<module>\w+)(/.*)?\.py$
      | ^/rustc/ | /lib/rustlib/ | ^library/(std|core|alloc)/src/
      | /lib/ruby/[\d.]+/ | ^/usr/(local/)?(share|lib(64)?)(/[\w-]+)?/(perl|lua)[\w-]*/ | /(site|vendor)_perl/
      | ^/usr/(local/)?include/ | (^|/)(sysdeps|csu|nptl|libsanitizer|compiler-rt)/ | /share/julia/
      | (^|/)(go|golang|go-?1[\d.]*|go/[\d.]+/\w+)/src/(runtime|testing|reflect|sync|net/http)/
      | ^runtime/(panic|proc|debug/stack|signal_unix|asm_\w+)\.(go|s)$
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Greedy, so that of nested installations the innermost counts.
_INSTALLED = re.compile(
    r"""(?:.*/|\.\.\.)?(?:
        (?P<python>(?:site|dist)-packages|[^/]+\.(?:egg|whl))
      | (?P<npm>node_modules)
      | (?P<other>pkg/mod|Godeps/_workspace|gems/[^/]+-\d[^/]*|\.cargo/(?:registry|git)|\.julia/packages|\.nuget
          |bower_components|\.vite/deps|\.pub-cache|\.stack-work|local/lib/perl5|[^/]+@v\d[^/]*(?=/.*\.go$)
          |vendor(?=/.*\.(?:go|php|rb|rs|js)$))
    )/(?P<rest>.+)""",
    re.VERBOSE,
)
_URL = re.compile(r"(?:rsc://React/\w+/|about://React/\w+/)?(?P<scheme>[a-z][\w+.-]+)://(?P<host>[^/]*)(?P<path>.*)")
# A registry's host, or a version in the path, marks a module that is imported by its address.
_REMOTE = re.compile(
    r"""(?:npm|jsr): | (?:chrome|moz|safari(?:-web)?)-extension:// | https?://(?:
        (?:[\w-]+\.)*(?:deno\.land|jsr\.io|esm\.(?:sh|run)|unpkg\.com|jsdelivr\.net|skypack\.dev|jspm\.(?:io|dev)
            |nest\.land|cdnjs\.cloudflare\.com|ajax\.googleapis\.com|code\.jquery\.com|raw\.githubusercontent\.com)/
      | (?!localhost\b|127\.)[^/]+/(?:[^?]*/)?[^/?]+@v?\d[^/?]*/
    )""",
    re.VERBOSE,
)
_BUNDLER_LAYER = re.compile(r"^/(\([\w-]+\)|\[project\]|@fs)(?=/)")
_BYTECODE = re.compile(r"(?:__pycache__/(\w+)\.[\w.-]+|(\w+))\.py[co]$")
_ELISION = re.compile(r"^(?:.*/)?(?:\[?\.{3,}\]?|…)/")


@dataclass(frozen=True, slots=True)
class PathKey:
    """A printed path with forward slashes, and without scheme, `.` or `..`."""

    segments: tuple[str, ...]
    rooted: bool = False  # it starts somewhere that need not be inside the project
    is_windows: bool = False
    is_runtime: bool = False  # the standard library or the runtime itself
    installer: str | None = None  # python, npm or other, when the path leads into installed packages
    installed: tuple[str, ...] = ()  # the segments below the folder of installed packages

    is_remote: bool = False  # a module that was imported by its address

    def starts_with(self, folder: tuple[str, ...]) -> bool:
        start = self.segments[: len(folder)]
        return start == folder or (self.is_windows and "/".join(start).lower() == "/".join(folder).lower())

    @property
    def text(self) -> str:
        return "/".join(self.segments)

    @property
    def name(self) -> str:
        return self.segments[-1] if self.segments else ""

    @property
    def extension(self) -> str:
        return extension(self.name)


def extension(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if dot else ""


@lru_cache(maxsize=4096)
def read_path(printed: str) -> PathKey:
    """A key with no segments names no file: `<stdin>`, a notebook cell, an eval."""
    if len(printed) > _LONGEST_PATH:
        return PathKey(())
    path = _plain(printed)
    installed = _INSTALLED.fullmatch(path)
    is_runtime = not installed and _is_runtime(path)
    if not is_runtime and _NOT_A_FILE.match(path):
        return PathKey(())
    tail = _ELISION.sub("", path, count=1)
    return PathKey(
        segments=_segments(tail),
        rooted=tail != path or bool(re.match(r"[/~$%<]|\.\./|[A-Za-z]:/", path)),
        is_windows="\\" in printed or bool(re.match(r"/?[A-Za-z]:/", path)),
        is_runtime=is_runtime,
        installer=next(kind for kind in ("python", "npm", "other") if installed[kind]) if installed else None,
        installed=_segments(installed["rest"]) if installed else (),
        is_remote=bool(_REMOTE.match(printed)),
    )


def _plain(printed: str) -> str:
    path = unicodedata.normalize("NFC", printed.strip()).replace("\\", "/")
    if url := _URL.fullmatch(path):
        path = _BUNDLER_LAYER.sub("", unquote(re.split(r"[?#]", url["path"], maxsplit=1)[0]))
        if url["scheme"] in ("webpack", "webpack-internal", "turbopack", "ng"):
            path = path.lstrip("/")
    return _BYTECODE.sub(lambda match: f"{match[1] or match[2]}.py", path) if path[-4:-1] == ".py" else path


def _is_runtime(path: str) -> bool:
    match = _RUNTIME.search(path)
    return bool(match and (not match["module"] or match["module"] in sys.stdlib_module_names))


def _segments(path: str) -> tuple[str, ...]:
    segments: list[str] = []
    for segment in path.split("/"):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(segment)
    return tuple(segments)

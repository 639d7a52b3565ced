"""The cases behind the libraries' tables, and the recorder that runs them against the real libraries.

    python tests/library_cases.py LIBRARY [CASE ...]    record what the cases print, and what tracewhy answers
    python tests/library_cases.py --check N             run N cases of each library again, and change nothing

`tests/libraries/LIBRARY.cases` starts with lines `pip: ...` and `npm: ...`. Each case starts with `=== ENTRY [variant]`,
where ENTRY is in that library's table or is the name of a rule. Its sections are its files, each under `--- path`, and:

    --- run      the command that fails
    --- place    `file:line` of the fix, or `outside`
    --- fix      lines `path: old => new` that cure it, with `\\n` for a line break; without it, the offered edits do
    --- answer   recorded: the summary, the claim and the remedy
    --- trace    recorded: what the command printed
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import tracewhy

FOLDER = Path(__file__).parent / "libraries"
HOME = Path(tempfile.gettempdir()) / "tracewhy-libraries"
OWN_SECTIONS = ("run", "place", "fix", "answer", "trace")


@dataclass
class LibraryCase:
    library: str
    title: str
    sections: dict

    @property
    def entry(self):
        return self.title.split()[0]

    def write(self, root):
        for name in self.sections.keys() - OWN_SECTIONS:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(self.sections[name], encoding="utf-8")

    def explain(self, root):
        report = tracewhy.explain(self.sections["trace"], root)
        assert not report.incomplete, report.notices
        return report

    def is_diagnosed(self, report):
        found = filter(None, (report.outside, *(suspect.diagnosis for suspect in report.suspects)))
        return any(self.entry in (each.rule, each.entry.removeprefix(f"{self.library}.")) for each in found)

    def answer(self, report):
        """What the user reads first, after checking that it comes from this entry and stands at the right place."""
        first = report.suspects[0] if report.suspects and not report.outside else None
        found, place = report.outside or (first and first.diagnosis), self.sections["place"].strip()
        said = f"{report.summary} [{found and (found.entry or found.rule)}]"
        assert found and self.entry in (found.rule, found.entry.removeprefix(f"{self.library}.")), said
        assert (str(first.location) if first else "outside") == place, said
        text = "\n".join([found.summary, found.claim, *([found.fix.title] if found.fix else [])]) + "\n"
        assert not re.search(r"(?<![{`'\"])\{[a-z_:]+\}(?![}`'\"])", text), f"a fact was not filled in: {text}"
        return text

    def cure(self, root, report):
        """Apply the case's own fix, or else the offered edits. False if there is neither."""
        changes = re.findall(r"^(\S+): (.*) =>(?: |$)(.*)", self.sections.get("fix", ""), re.MULTILINE)
        for name, old, new in changes:
            text = (root / name).read_text(encoding="utf-8") if old else ""
            assert old.replace("\\n", "\n") in text, f"{old!r} is not in {name}"
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text.replace(old.replace("\\n", "\n"), new.replace("\\n", "\n"), 1), "utf-8")
        return bool(changes) or apply_edits(root, report)


def apply_edits(root, report):
    fix = report.suspects[0].fix if report.suspects and not report.outside else None
    for edit in sorted(fix.edits if fix else (), key=lambda edit: edit.span, reverse=True):
        text = (root / edit.file).read_text(encoding="utf-8")
        start = len("".join(text.splitlines(keepends=True)[: edit.span.line - 1])) + edit.span.column
        assert text.startswith(edit.old_text, start)
        (root / edit.file).write_text(text[:start] + edit.new_text + text[start + len(edit.old_text) :], "utf-8")
    return bool(fix and fix.edits)


def load(library):
    header, *rest = re.split(r"^=== (\S.*)\n", (FOLDER / f"{library}.cases").read_text(encoding="utf-8"), flags=re.M)
    split = (re.split(r"^--- ([\w.][\w./\[\]-]*)\n", text, flags=re.MULTILINE) for text in rest[1::2])
    sections = (dict(zip(parts[1::2], (p.rstrip("\n") + "\n" for p in parts[2::2]), strict=True)) for parts in split)
    return header, [LibraryCase(library, title, its) for title, its in zip(rest[::2], sections, strict=True)]


def libraries():
    return sorted(path.stem for path in FOLDER.glob("*.cases"))


def install(header):
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if not (HOME / "venv").exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, HOME / "venv"], check=True)
    for tool, names in re.findall(r"^(pip|npm): (.+)", header, re.MULTILINE):
        stamp = HOME / "installed" / re.sub(r"\W", "_", names)[:200]
        if not stamp.exists():
            pip, npm = [*uv, "pip", "install", "--python", HOME / "venv"], ["npm", "i", "--silent", "--prefix", HOME]
            subprocess.run([*(pip if tool == "pip" else npm), *names.split()], check=True)
            stamp.parent.mkdir(exist_ok=True)
            stamp.touch()


def run(case, root):
    """The status and the output, with this machine's folders renamed."""
    path = os.pathsep.join([str(HOME / "venv/bin"), str(HOME / "node_modules/.bin"), os.environ["PATH"]])
    variables = os.environ | {"PATH": path, "NO_COLOR": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    variables.setdefault("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(shlex.split(case.sections["run"]), cwd=root, env=variables, timeout=180, **streams)
    text = done.stdout.decode(errors="replace")
    for folder, name in (
        (root, "/srv/app"),
        (HOME / "venv", "/opt/venv"),
        (HOME, "/srv/app"),
        (sys.base_prefix, "/usr"),
    ):
        text = re.sub(r"(?:\.\./)*(?:\.\.)?" + re.escape(str(folder)), name, text)
    text = re.sub(r"(?:\.\./)+venv/", "/opt/venv/", text).replace("../node_modules/", "node_modules/")
    return done.returncode, re.sub(r"^(===|---) (?=\S+$)|^(===) ", r" \g<0>", text, flags=re.MULTILINE)


def record(case):
    """Run it, check the answer, and check that each way to fix it makes the command pass."""
    with tempfile.TemporaryDirectory(dir=HOME) as folder:  # below HOME, so that Node finds its packages
        root = Path(folder)
        case.write(root)
        status, case.sections["trace"] = run(case, root)
        assert status, "the command passes"
        report = case.explain(root)
        case.sections["answer"] = case.answer(report)
    for cure in (apply_edits, case.cure) if "fix" in case.sections else (apply_edits,):
        with tempfile.TemporaryDirectory(dir=HOME) as folder:
            case.write(Path(folder))
            if cure(Path(folder), report):
                status, output = run(case, Path(folder))
                assert not status, f"it still fails after {cure.__name__}: {output[-600:]}"


def main(first, *rest):
    failed = 0
    for library in libraries() if first == "--check" else [first]:
        header, cases = load(library)
        install(header)
        for case in cases[: int(rest[0])] if first == "--check" else cases:
            if first == "--check" or case.entry in rest or (not rest and "answer" not in case.sections):
                case.sections.pop("answer", None)
                try:
                    record(case)
                    print(f"{library}.{case.title}: {case.sections['answer']}", flush=True)
                except AssertionError as error:
                    failed += 1
                    case.sections.pop("answer", None)
                    print(f"{library}.{case.title} FAILED: {error}\n{case.sections['trace'][-700:]}", flush=True)
        if first != "--check":
            bodies = ("".join(f"--- {name}\n{text}" for name, text in case.sections.items()) for case in cases)
            text = "\n".join(f"=== {case.title}\n{body}" for case, body in zip(cases, bodies, strict=True))
            (FOLDER / f"{library}.cases").write_text(header + text, encoding="utf-8")
    return bool(failed)


if __name__ == "__main__":
    HOME.mkdir(exist_ok=True)
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)

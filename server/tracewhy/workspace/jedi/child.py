"""The only code that imports jedi. A script: it answers a line of JSON with a line of JSON, until its input closes."""

from __future__ import annotations

import json
import os
import queue
import sys
import sysconfig
import threading
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any


def _read_questions(questions: queue.Queue[str]) -> None:
    for line in sys.stdin:
        questions.put(line)
    os._exit(0)  # our parent is gone; leave even if jedi is busy


def main() -> None:
    setup = json.loads(sys.argv[1])
    questions: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_read_questions, args=(questions,), daemon=True).start()
    sys.path.extend(setup["libraries"])
    import jedi
    from parso.file_io import FileIO

    root = Path(setup["root"])
    # parso keeps a file's tree for as long as its timestamp does not rise, which is too weak for files being edited.
    dated: Callable[[FileIO], float | None] = FileIO.get_last_modified
    FileIO.get_last_modified = lambda file: (  # type: ignore[method-assign]
        None if Path(file.path).is_relative_to(root) and "site-packages" not in Path(file.path).parts else dated(file)
    )
    jedi.settings.cache_directory = setup["cache"]
    jedi.settings.dynamic_params = False  # searches the whole project for callers; the index does that faster
    jedi.settings.auto_import_modules = []  # these would be imported for real
    # By default jedi may start the project's own interpreter and import its compiled modules.
    environment = jedi.InterpreterEnvironment()
    # Of our own path only the standard library counts: the packages beside us are not the project's.
    installed = [*setup["search_paths"], sysconfig.get_path("stdlib")]
    project, libraries = (
        jedi.Project(root, sys_path=folders, smart_sys_path=folders is not installed, load_unsafe_extensions=False)
        for folders in ([str(root), str(root / "src"), *installed], installed)
    )
    while True:
        question = json.loads(questions.get())
        path = root / question["path"] if question["path"] else None
        try:
            script = jedi.Script(
                question["text"], path=path, project=project if path else libraries, environment=environment
            )
            answer = _answer(script, question["ask"], (question["line"], question["column"]), root)
        except Exception:  # jedi fails in many ways on odd code, and each means "I do not know"
            answer = []
        print(json.dumps(answer), flush=True)


def _answer(script: Any, ask: str, position: tuple[int, int], root: Path) -> list[Any]:
    if ask == "members":
        return [completion.name for completion in script.complete(*position)]
    if ask == "parameters":
        parameters = (p for signature in script.get_signatures(*position) for p in signature.params)
        return list(dict.fromkeys(p.name for p in parameters if not p.kind.name.startswith("VAR_")))
    if ask == "definitions":
        used = (
            n for n in script.get_names(all_scopes=True, definitions=False, references=True) if n.line == position[0]
        )
        found = [*script.get_signatures(*position), *(d for n in islice(used, 8) for d in n.goto(follow_imports=True))]
        return [(n.name, str(n.module_path), n.line) for n in found if n.line and n.type in ("function", "class")]
    names = (name for name in script.goto(*position, follow_imports=True) if name.module_path and name.line)
    return sorted(
        (n.module_path.relative_to(root).as_posix(), n.line) for n in names if n.module_path.is_relative_to(root)
    )


if __name__ == "__main__":
    main()

"""The only code that imports jedi. A script: it answers a line of JSON with a line of JSON, until its input closes."""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
from collections.abc import Callable
from pathlib import Path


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
    folders = [str(root), str(root / "src"), *setup["search_paths"]]
    project = jedi.Project(root, sys_path=folders + [path for path in sys.path if path], load_unsafe_extensions=False)
    while True:
        question = json.loads(questions.get())
        try:
            script = jedi.Script(
                question["text"], path=root / question["path"], project=project, environment=environment
            )
            names = script.goto(question["line"], question["column"], follow_imports=True)
        except Exception:  # jedi fails in many ways on odd code, and each means "I do not know"
            names = []
        places = [
            (name.module_path.relative_to(root).as_posix(), name.line)
            for name in names
            if name.module_path and name.line and name.module_path.is_relative_to(root)
        ]
        print(json.dumps(sorted(places)), flush=True)


if __name__ == "__main__":
    main()

import shutil
import subprocess

import pytest
from cli_support import json_report, tracewhy

pytestmark = pytest.mark.skipif(not (shutil.which("gdb") and shutil.which("cc")), reason="needs gdb and a C compiler")

PROGRAM = """
--- list.c
struct node { int value; struct node *next; };

int second(struct node *head) {
    struct node *next = head->next;
    return next->value;
}

int main(void) {
    struct node only = {1, 0};
    return second(&only);
}
"""


@pytest.fixture
def crashed(project):
    root = project(PROGRAM)
    subprocess.run(["cc", "-g", "-O0", "-o", "list", "list.c"], cwd=root, check=True)
    # gdb writes the core, because where the kernel puts one depends on the machine.
    dump = ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-ex", "run", "-ex", "gcore dump", "./list"]
    subprocess.run(dump, cwd=root, capture_output=True)
    if not (root / "dump").exists():
        pytest.skip("gdb may not trace programs here")
    return root


def test_a_core_file_is_explained_with_its_locals_and_no_script_runs(crashed):
    for script in (".gdbinit", "list-gdb.gdb"):
        (crashed / script).write_text("shell touch ran\n")
    report = json_report("explain", "--core", "dump", "--executable", "list", cwd=crashed, HOME=str(crashed))
    (failure,) = report["failures"]
    error = failure["errors"][0]
    assert "SIGSEGV" in f"{error['type']} {error['message']}"
    assert [frame["location"] for frame in error["frames"]] == [{"file": "list.c", "line": n} for n in (5, 10)]
    assert {"name": "next", "value": "0x0"} in error["frames"][0]["printed"]["values"]
    assert report["suspects"][0]["file"] == "list.c"
    assert not (crashed / "ran").exists()


def test_a_file_that_is_no_core_and_a_missing_gdb(project, tmp_path):
    args = ("explain", "--core", "list.c", "--executable", shutil.which("true"))
    done = tracewhy(*args, cwd=project(PROGRAM))
    assert (done.returncode, "is not a core dump" in done.stderr) == (2, True)
    assert "needs gdb" in tracewhy(*args, cwd=project(PROGRAM), PATH=str(tmp_path)).stderr

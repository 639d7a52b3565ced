"""A program of its own, which cleans up when its input ends. That happens however tracewhy ends, even by SIGKILL.

Its argument is the folder to remove. Each line of input is a process group to end, or, negated, one that has ended.
"""

import os
import shutil
import sys
import time
from contextlib import suppress


def main(folder: str) -> None:
    groups: set[int] = set()
    for number in map(int, sys.stdin):
        groups = groups | {number} if number > 0 else groups - {-number}
    for group in groups if sys.platform != "win32" else ():
        with suppress(OSError):
            os.killpg(group, 9)
    for attempt in range(20):  # a process that is dying may still write, or on Windows hold its files
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(0.01 * attempt)
        for parent, folders, files in os.walk(folder):
            for path in (os.path.join(parent, name) for name in folders + files):
                with suppress(OSError):
                    if os.path.realpath(path) == path:  # never through a link, which leads to the user's files
                        os.chmod(path, 0o700)


if __name__ == "__main__":
    main(sys.argv[1])

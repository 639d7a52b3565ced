"""Run a command on this process's console, and print its status and the screen as JSON.

With `--interrupt`, Ctrl-C is sent once the screen shows `ready`.
"""

import ctypes
import json
import msvcrt
import os
import signal
import subprocess
import sys
import time

kernel = ctypes.windll.kernel32
console = os.open("CONOUT$", os.O_RDWR)


def screen():
    text, read = ctypes.create_unicode_buffer(20_000), ctypes.c_ulong()
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(console))
    kernel.ReadConsoleOutputCharacterW(handle, text, len(text) - 1, 0, ctypes.byref(read))
    return " ".join(text[: read.value].split())


interrupt = sys.argv[1] == "--interrupt"
kernel.SetConsoleCtrlHandler(None, False)  # a parent may have switched Ctrl-C off for its descendants
signal.signal(signal.SIGINT, lambda *_: None)
process = subprocess.Popen(sys.argv[1 + interrupt :], stdout=console, stderr=console)
if interrupt:
    while "ready" not in screen() and process.poll() is None:
        time.sleep(0.05)
    kernel.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
print(json.dumps([process.wait(), screen()]))

"""The real debugpy, run until it stops on an uncaught exception."""

import json
import subprocess
import sys


def stop_of(script):
    """What the extension sends for that stop: `Stop` in client/src/protocol.ts."""
    command = [sys.executable, "-m", "debugpy.adapter"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as adapter:

        def send(name, **arguments):
            body = json.dumps({"seq": 1, "type": "request", "command": name, "arguments": arguments}).encode()
            adapter.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            adapter.stdin.flush()

        def wait_for(name):
            while True:
                length = int(adapter.stdout.readline().split()[1])
                message = json.loads(adapter.stdout.read(length + 2))
                if name in (message.get("event"), message.get("command")):
                    return message.get("body")

        def ask(name, **arguments):
            send(name, **arguments)
            return wait_for(name)

        def values_of(frame):
            scope = ask("scopes", frameId=frame["id"])["scopes"][0]
            found = ask("variables", variablesReference=scope["variablesReference"])["variables"]
            return [[each["name"], each["value"]] for each in found if " " not in each["name"]]

        try:
            ask("initialize", adapterID="debugpy", pathFormat="path", linesStartAt1=True, columnsStartAt1=True)
            send("launch", program=str(script), console="internalConsole", env={"PYTHONDONTWRITEBYTECODE": "1"})
            wait_for("initialized")
            ask("setExceptionBreakpoints", filters=["uncaught"])
            send("configurationDone")
            thread = wait_for("stopped")["threadId"]
            exception = ask("exceptionInfo", threadId=thread)
            frames = [
                {"name": each["name"], "file": each["source"]["path"], "line": each["line"], "values": values_of(each)}
                for each in ask("stackTrace", threadId=thread)["stackFrames"]
            ]
            return {
                "type": exception["exceptionId"].split()[0],
                "message": exception["details"]["message"],
                "printed": exception["details"]["stackTrace"],
                "frames": frames,
            }
        finally:
            ask("disconnect", terminateDebuggee=True)

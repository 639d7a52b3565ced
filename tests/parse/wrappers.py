"""Imitations of what logs, mail, chat and terminals do to a trace. Each takes text and returns text."""

import html
import json
import re
import textwrap


def _each_line(prefix):
    def wrap(text):
        return "".join(f"{prefix(n)}{line}\n" for n, line in enumerate(text.removesuffix("\n").split("\n")))

    return wrap


def _time(n):
    return f"2025-03-14T09:{26 + n // 600:02}:{n // 10 % 60:02}.{n * 137 % 1000:03}412Z"


def interleaved(text):
    lines = []
    for n, line in enumerate(text.removesuffix("\n").split("\n")):
        lines.append(f"api-1    | {line}")
        if n % 3 == 1:
            lines.append(f"cache-1  | saved {n} keys")
    return "\n".join(lines) + "\n"


def docker_json(text):
    lines = text.removesuffix("\n").split("\n")
    records = ({"log": f"{line}\n", "stream": "stderr", "time": _time(n)} for n, line in enumerate(lines))
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def newest_first(text):
    lines = text.removesuffix("\n").split("\n")
    return "".join(f"2025-03-14T09:26:53.{n:06}Z {line}\n" for n, line in reversed(list(enumerate(lines))))


def autolinked(text):
    return re.sub(
        r"(?<![\w.\[/])/?(?:[\w.-]+/)*?(\w+\.(?:py|rs|pl))\b",
        lambda m: f"{m[0].removesuffix(m[1])}[{m[1]}](http://{m[1]}/)",
        text,
    )


def hard_wrap(width):
    def wrap(text):
        lines = text.split("\n")
        return "\n".join(line[at : at + width] for line in lines for at in range(0, len(line) or 1, width))

    return wrap


def word_wrap(width):
    def wrap(text):
        options = {"break_long_words": False, "break_on_hyphens": False, "expand_tabs": False}
        return "\n".join(
            "\n".join(textwrap.wrap(line, width, replace_whitespace=False, **options)) if len(line) > width else line
            for line in text.split("\n")
        )

    return wrap


def chat(text):
    text = re.sub(r'"([^"\n]*)"', r"“\1”", text)
    text = re.sub(r"'([^'\n]*)'", r"‘\1’", text)
    return re.sub(r"(?m)^ +", lambda spaces: "\xa0" * len(spaces[0]), text)


def windows_console(text):
    """The cursor is moved to the next row in place of every other newline."""
    rows = text.replace("\r\n", "\n").split("\n")
    return "".join(row + (f"\x1b[{n % 30 + 2};1H" if n % 2 and row else "\r\n") for n, row in enumerate(rows))


LOSSLESS = {
    "timestamps": _each_line(lambda n: f"{_time(n)} "),
    "cri": _each_line(lambda n: f"{_time(n)} stderr F "),
    "compose": _each_line(lambda n: "web-1  | "),
    "journald": _each_line(lambda n: f"Mar 14 09:26:{n // 10 % 60:02} host7 shop[2211]: "),
    "pod": _each_line(lambda n: "[pod/shop-7d9f8-x2k4q/web] "),
    "logger": _each_line(lambda n: f"[2025-03-14 09:26:53,{n % 1000:03}] {{worker.py:88}} ERROR - "),
    "heroku": _each_line(lambda n: f"{_time(n)} app[web.1]: "),
    "build_step": _each_line(lambda n: f"#12 {n * 0.37:.3f} "),
    "mail": lambda text: "It failed again:\n\n" + re.sub(r"(?m) +$", "", _each_line(lambda n: "> ")(text)),
    "indented": _each_line(lambda n: "    "),
    "interleaved": interleaved,
    "markdown": lambda text: f"### What happened\n\n```text\n{text}\n```\n\nAny idea?\n",
    "crlf": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n"),
    "colour": lambda text: re.sub(r"(?m)^([^\r\n]+)", "\x1b[31m\\1\x1b[0m", text),
    "docker_json": docker_json,
    "json_field": lambda text: json.dumps({"level": "error", "msg": "request failed", "stack_trace": text}) + "\n",
    "json_pretty": lambda text: json.dumps({"level": 50, "err": {"stack": text}}, indent=2) + "\n",
    "syslog": lambda text: (
        "Mar 14 09:26:53 host7 shop: " + text.replace("\n", "#012").replace("\t", "#011").replace("\r", "#015") + "\n"
    ),
    "cloudwatch": lambda text: "[ERROR]\t2025-03-14T09:26:53.589Z\tfailed\r" + re.sub(r"\r?\n", "\r", text) + "\n",
}

# These lose spaces, empty lines or quotes, so only the places and types can be compared.
LOSSY = {
    "dedented": lambda text: re.sub(r"(?m)^[ \t]+", "", text),
    "chat": chat,
    "windows_console": windows_console,
    "hard_wrap_80": hard_wrap(80),
    "hard_wrap_60": hard_wrap(60),
    "word_wrap_80": word_wrap(80),
    "word_wrap_72": word_wrap(72),
    "tabs_as_spaces": lambda text: text.expandtabs(4),
    "html": lambda text: "<pre>" + html.escape(text) + "</pre>",
    "logfmt": lambda text: f"level=error msg={json.dumps(text, ensure_ascii=False)} user=7\n",
}

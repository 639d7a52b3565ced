"""Draw a pack as markdown, XML or JSON."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

from tracewhy.context.pack import Lead, Pack, Piece
from tracewhy.render.json_report import SCHEMA_VERSION
from tracewhy.render.markdown import block, code, escape, sentence
from tracewhy.render.text import percent, shown_name
from tracewhy.syntax.languages import language_of

_NOT_XML = re.compile("[\ufffe\uffff]")


def to_dict(pack: Pack) -> dict[str, Any]:
    return {"schema_version": SCHEMA_VERSION, **asdict(pack)}


def _json(pack: Pack) -> str:
    return json.dumps(to_dict(pack), ensure_ascii=False) + "\n"


def _markdown(pack: Pack) -> str:
    repository = [
        *([f"Built with: {escape(', '.join(pack.frameworks))}"] if pack.frameworks else []),
        *([f"Branch: {code(pack.branch)}"] if pack.branch else []),
        *([f"Uncommitted: {', '.join(map(code, pack.uncommitted))}"] if pack.uncommitted else []),
        *(f"Commit {code(commit)}" for commit in pack.commits),
    ]
    more = [f"and {pack.left_out_unlisted} more"] if pack.left_out_unlisted else []
    sections = {
        "Failure": block(pack.failure, "text") if pack.failure else "",
        "Suspects": "\n".join(_markdown_lead(rank, lead) for rank, lead in enumerate(pack.suspects, 1)),
        "Code": "\n\n".join(map(_markdown_piece, pack.code)),
        "Repository": _bullets(repository),
        "Notes": _bullets(map(sentence, pack.notes)),
        "Left out": _bullets([*map(code, pack.left_out), *more]),
    }
    parts = [
        "# Failure context",
        sentence(pack.summary),
        *(f"## {t}\n\n{body}" for t, body in sections.items() if body),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _markdown_lead(rank: int, lead: Lead) -> str:
    name, place = shown_name(lead.function), code(f"{lead.file}:{lead.line}")
    title = f"{rank}. {name and f'{code(name)} at '}{place} ({escape(percent(lead.confidence))})"
    evidence = "".join(f"\n    - {sentence(text)}" for text in lead.evidence)
    return title + (f": {code(lead.source)}" if lead.source else "") + evidence


def _markdown_piece(piece: Piece) -> str:
    language = language_of(piece.file)
    fence = "diff" if piece.kind == "diff" else language.name if language else ""
    return f"### {code(piece.label)} ({sentence(piece.reason)})\n{block(piece.text, fence)}"


def _xml(pack: Pack) -> str:
    leads = (
        _element(
            "suspect",
            "".join([_leaf("source", lead.source), *(_leaf("evidence", text) for text in lead.evidence)]),
            file=lead.file,
            line=lead.line,
            function=shown_name(lead.function),
            confidence=lead.confidence,
        )
        for lead in pack.suspects
    )
    pieces = (
        _element(
            p.kind,
            _verbatim(p.text),
            file=p.file,
            name=shown_name(p.name),
            lines=f"{p.first_line}-{p.last_line}",
            reason=p.reason,
        )
        for p in pack.code
    )
    repository = [
        *(_leaf("framework", name) for name in pack.frameworks),
        _leaf("branch", pack.branch or ""),
        *(_leaf("uncommitted", path) for path in pack.uncommitted),
        *(_leaf("commit", commit) for commit in pack.commits),
    ]
    body = [
        _leaf("summary", pack.summary),
        _element("failure", _verbatim(pack.failure)),
        _element("suspects", "".join(leads)),
        _element("code", "".join(pieces)),
        _element("repository", "".join(repository)),
        *(_leaf("note", note) for note in pack.notes),
        _element("left_out", "".join(_leaf("item", item) for item in pack.left_out), unlisted=pack.left_out_unlisted),
    ]
    return _NOT_XML.sub("\ufffd", _element("context", "".join(body)))


def _element(tag: str, inner: str, **attributes: object) -> str:
    listed = "".join(f' {name}="{html.escape(str(value))}"' for name, value in attributes.items() if value != "")
    return f"<{tag}{listed}>\n{inner}</{tag}>\n"


def _leaf(tag: str, text: str) -> str:
    return f"<{tag}>{html.escape(text, quote=False)}</{tag}>\n" if text else ""


def _verbatim(text: str) -> str:
    return "<![CDATA[" + text.replace("]]>", "]]]]><![CDATA[>") + "]]>\n"


FORMATS: dict[str, Callable[[Pack], str]] = {"markdown": _markdown, "xml": _xml, "json": _json}

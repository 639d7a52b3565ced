"""Read a file's outline in whichever way its language allows."""

from __future__ import annotations

from tracewhy.workspace.languages import PYTHON, Language
from tracewhy.workspace.source import Source
from tracewhy.workspace.syntax.outline import OutlineData


def read_outline(source: Source, language: Language) -> OutlineData:
    if language is PYTHON:
        from tracewhy.workspace.syntax.python_outline import python_outline

        return python_outline(source)
    if language.grammar:
        from tracewhy.workspace.syntax.grammar_outline import grammar_outline

        return grammar_outline(source, language)
    from tracewhy.workspace.syntax.pattern_outline import pattern_outline

    return pattern_outline(source, language)

"""Read a file's outline in whichever way its language allows."""

from __future__ import annotations

from tracewhy.syntax.languages import PYTHON, Language
from tracewhy.syntax.outline import OutlineData
from tracewhy.syntax.source import Source


def read_outline(source: Source, language: Language) -> OutlineData:
    if language is PYTHON:
        from tracewhy.syntax.python_outline import python_outline

        return python_outline(source)
    if language.grammar:
        from tracewhy.syntax.grammar_outline import grammar_outline

        return grammar_outline(source, language)
    from tracewhy.syntax.pattern_outline import pattern_outline

    return pattern_outline(source, language)

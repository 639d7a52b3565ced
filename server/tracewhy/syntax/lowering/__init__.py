"""From a file's text to its outline and bodies, with one module per language. Each is imported when first needed."""

from __future__ import annotations

from importlib import import_module

from tracewhy.model import Definition
from tracewhy.syntax.body import Body
from tracewhy.syntax.languages import Language
from tracewhy.syntax.lowering.definitions import Lowering
from tracewhy.syntax.outline import Outline, OutlineData
from tracewhy.syntax.source import Source


def read_outline(source: Source, language: Language) -> OutlineData:
    if language.grammar:
        return _lowering(source, language).outline()
    from tracewhy.syntax.lowering.patterns import pattern_outline

    return pattern_outline(source, language)


def read_body(definition: Definition, outline: Outline, source: Source | None, language: Language | None) -> Body:
    if not (source and language and language.grammar):
        return Body(definition)
    has_members = definition.is_module or definition.is_class
    members = outline.children("" if definition.is_module else definition.qualified_name) if has_members else []
    return _lowering(source, language).body(definition, members)


def _lowering(source: Source, language: Language) -> Lowering:
    module = "javascript" if language.is_script else language.name
    lowering: type[Lowering] = getattr(import_module(f"{__name__}.{module}"), module.capitalize())
    return lowering(source, language)

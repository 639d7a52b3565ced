"""tree-sitter's grammars, loaded when first needed, and small helpers for its nodes."""

from __future__ import annotations

import importlib
from functools import cache, lru_cache

import tree_sitter
from tree_sitter import Node

from tracewhy.syntax.languages import Language
from tracewhy.syntax.source import Source


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    assert language.grammar
    module, function = language.grammar
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())


@cache
def _query(language: Language, node_types: tuple[str, ...]) -> tree_sitter.Query:
    grammar = _grammar(language)
    known = (name for name in node_types if grammar.id_for_node_kind(name, True))
    return tree_sitter.Query(grammar, "[" + " ".join(f"({name})" for name in known) + "] @node")


def parse_tree(data: bytes, language: Language) -> Node:
    return tree_sitter.Parser(_grammar(language)).parse(data).root_node


@lru_cache(maxsize=8)  # a tree is large, and the bodies of one file are mostly read together
def parse_file(source: Source, language: Language) -> Node:
    return parse_tree(source.data, language)


def find_all(root: Node, language: Language, node_types: tuple[str, ...]) -> list[Node]:
    """Every node of these types, in the order of the file, outer ones first."""
    nodes = tree_sitter.QueryCursor(_query(language, node_types)).captures(root).get("node", [])
    return sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte))


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def children(node: Node | None) -> list[Node]:
    """Without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def field(node: Node, *names: str) -> Node | None:
    for name in names:
        if (child := node.child_by_field_name(name)) is not None:
            return child
    return None


def field_text(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column or row == node.start_point[0] else row

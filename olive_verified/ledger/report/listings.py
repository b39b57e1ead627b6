"""The source of checks."""

import ast
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from olive_verified.ledger.catalogue import BUILT_IN, built_in_root
from olive_verified.ledger.phrases import CheckGroup

Listing = list[tuple[int, str]]
"""Numbered lines."""


def listings(root: Path) -> Callable[[CheckGroup], list[Listing]]:
    """Gives a check's function and what it uses from its file; nothing if it is not at its line."""
    read = cache(_File)

    def of(group: CheckGroup) -> list[Listing]:
        name = group.first.file
        home = built_in_root() if name.startswith(BUILT_IN) else root
        file = read(home / name.removeprefix(BUILT_IN))
        for function in file.functions:
            listing = file.listing(function)
            if function.name == group.name and group.first.line in dict(listing):
                return [listing, *map(file.listing, file.used_by(function))]
        return []

    return of


class _File:
    def __init__(self, path: Path) -> None:
        try:
            text = path.read_text(encoding="utf-8")
            tree = ast.parse(text)
        except (OSError, SyntaxError, ValueError):
            text, tree = "", ast.parse("")
        self.lines = list(enumerate(text.split("\n"), start=1))
        self.functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        self.definitions = {name: node for node in tree.body for name in _defined(node)}

    def listing(self, node: ast.stmt) -> Listing:
        first = [*getattr(node, "decorator_list", []), node][0]
        return self.lines[first.lineno - 1 : node.end_lineno]

    def used_by(self, function: ast.stmt) -> list[ast.stmt]:
        """The helpers, fixtures and constants that it names, however indirectly."""
        reached = [function]
        for statement in reached:
            for name in _mentioned(statement):
                if name in self.definitions and self.definitions[name] not in reached:
                    reached.append(self.definitions[name])
        return sorted(reached[1:], key=lambda node: node.lineno)


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else []
    return [name for target in targets for name in _mentioned(target)]


def _mentioned(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg

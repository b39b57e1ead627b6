"""What rests on what, cut into pictures that are small enough to read."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from olive_verified.ledger.catalogue import Claim, with_foundations
from olive_verified.ledger.report.layout import Layout, lay_out

_LABEL_WIDTH = 18


@dataclass(frozen=True)
class Picture:
    """What `head` rests on. The foundations of the claims `above` are in an earlier picture."""

    head: str
    layout: Layout
    above: set[str]


def pictures(claims: Mapping[str, Claim], main: str | None) -> Iterator[Picture]:
    """One for the `main` claim, then one for each claim that nothing rests on."""
    used = {other for claim in claims.values() for other in claim.rests_on}
    heads = [name for name in claims if name not in used or name == main]
    drawn: set[str] = set()
    for head in sorted(heads, key=lambda name: name != main):
        fresh = [name for name in with_foundations(claims, [head]) if name not in drawn]
        edges = [(name, other) for name in fresh for other in _nearest(claims, name)]
        if edges:
            nodes = list(dict.fromkeys(name for edge in edges for name in edge))
            yield Picture(head, lay_out(nodes, edges), drawn.intersection(nodes))
            drawn.update(name for name, _ in edges)


def label(name: str) -> list[str]:
    """An id on at most two lines."""
    lines = textwrap.wrap(name, _LABEL_WIDTH)
    return lines if len(lines) <= 2 else [lines[0], f"{lines[1]}…"]


def _nearest(claims: Mapping[str, Claim], name: str) -> list[str]:
    """What the claim rests on, but for what a longer path leads to."""
    direct = claims[name].rests_on
    implied = with_foundations(claims, (below for o in direct for below in claims[o].rests_on))
    return [other for other in direct if other not in implied]

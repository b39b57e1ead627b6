"""What a check imports: marks that tie it to claims, its number of cases, and its seed."""

import re
from collections.abc import Sequence

import pytest

from olive_verified.errors import InputError, short_repr
from olive_verified.ledger.records import KINDS, TOOLS, Count, Link, Role, Verdict
from olive_verified.ledger.rules import RULES
from olive_verified.ledger.tools import record_acceptance

__all__ = [
    "cases",
    "evidence",
    "false_neighbour",
    "non_triviality",
    "nontrivial",
    "record_acceptance",
    "run_seed",
    "witness",
]


def evidence(
    *targets: str, kind: str, tools: Sequence[str] = (), optional: bool = False
) -> pytest.MarkDecorator:
    """The check establishes each `"claim"` or `"claim/part"`: proved, certified or tested."""
    if kind not in KINDS:
        raise InputError(
            "evidence", f"{short_repr(kind)} is no kind of evidence", f"Use {', '.join(KINDS)}."
        )
    if kind == Verdict.PROVED and "hypothesis" in tools:
        raise InputError("evidence", "generated cases prove nothing", 'Use kind="tested".')
    return _mark(Role.EVIDENCE, targets, tools, optional, Verdict(kind))


def false_neighbour(
    *targets: str, tools: Sequence[str] = (), optional: bool = False, reason: str | None = None
) -> pytest.MarkDecorator:
    """The check passes when the evidence's own method rejects a nearby false statement.

    With a `reason`, its body just states the falsehood, and must fail an assertion whose message
    matches that regular expression.
    """
    if reason is not None and re.search(reason, ""):
        raise InputError("reason", f"{short_repr(reason)} matches any message", "Quote one.")
    return _mark(Role.FALSE_NEIGHBOUR, targets, tools, optional, reason=reason)


def witness(*targets: str, tools: Sequence[str] = ()) -> pytest.MarkDecorator:
    """The check passes when it exhibits each `"claim/erratum"` in the statement as printed."""
    return _mark(Role.WITNESS, targets, tools, optional=False)


def non_triviality(*targets: str, tools: Sequence[str] = ()) -> pytest.MarkDecorator:
    """The check shows that the hypotheses can be met, or that the cases reach what matters."""
    return _mark(Role.NON_TRIVIALITY, targets, tools, optional=False)


def cases(count: int) -> int:
    """`count`, or a hundred times as many in the deep profile."""
    return count * RULES.scale


def run_seed() -> int:
    """This run's seed, for randomness that does not come from Hypothesis."""
    return RULES.seed


def nontrivial(label: str, happened: object) -> None:
    """Count this case under `label`. The check fails if `happened` is true of none of its cases."""
    RULES.install()
    before = RULES.counts.get(label, Count(0, 0))
    RULES.counts[label] = Count(before.nontrivial + bool(happened), before.cases + 1)


def _mark(
    role: Role,
    targets: Sequence[str],
    tools: Sequence[str],
    optional: bool,
    kind: Verdict | None = None,
    reason: str | None = None,
) -> pytest.MarkDecorator:
    if not targets or not all(isinstance(target, str) for target in targets):
        raise InputError(role, "no claim is named", 'Give "claim" or "claim/part".')
    if isinstance(tools, str) or not set(tools) <= set(TOOLS):
        raise InputError(
            role, f"{short_repr(tools)} is not a list of tools", f"Use some of {', '.join(TOOLS)}."
        )
    if optional and not tools:
        raise InputError(role, "an optional check must name the tool that it needs")
    RULES.install()
    links = []
    for target in targets:
        claim, _, part = target.partition("/")
        links.append(Link(claim, part or None, role, kind, tuple(tools), optional, reason))
    return pytest.mark.ledger(*links)

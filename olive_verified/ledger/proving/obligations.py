"""`check_constants`: run the paper's suite's proofs of Theorem 1's obligations on any constants."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from olive_verified.errors import UndecidedError, one_of
from olive_verified.ledger.catalogue import built_in_root, suite_module
from olive_verified.ledger.proving.prover import RefutedError
from olive_verified.numbers import NumberLike, in_open_unit_interval
from olive_verified.schedules.formulas import Constants


@dataclass(frozen=True, kw_only=True)
class Obligation:
    """One thing that the proof needs, and whether the constants provide it."""

    name: str
    statement: str
    status: Literal["proved", "refuted", "undecided"]
    counterexample: dict[str, Fraction] | None = None
    """Sizes at which a refuted obligation fails. The guarantee itself may still hold there."""


def check_constants(
    constants: Constants,
    *,
    value_accuracy: NumberLike = Fraction(1, 8),
    error_accuracy: NumberLike = Fraction(1, 8),
    only: Iterable[str] | None = None,
) -> dict[str, Obligation]:
    """Decide, for all problem sizes, each obligation of Theorem 1's proof (or those in `only`).

    The proof wants predicted values right to a = `value_accuracy`·ε, and each level's error right
    to s = `error_accuracy`·ε/H. The defaults are Lemma 2's.
    """
    proofs = suite_module(built_in_root(), "proofs.obligations")
    setting = proofs.setting_of(
        constants,
        in_open_unit_interval(value_accuracy, "value_accuracy"),
        in_open_unit_interval(error_accuracy, "error_accuracy"),
    )
    known = list(proofs.OBLIGATIONS)
    names = known if only is None else [only] if isinstance(only, str) else list(only)
    for name in names:
        one_of(name, "only", known)

    def decide(name: str) -> Obligation:
        statement, proof = proofs.OBLIGATIONS[name]
        try:
            proof(setting)
        except RefutedError as error:
            return Obligation(
                name=name, statement=statement, status="refuted", counterexample=error.point
            )
        except UndecidedError:
            return Obligation(name=name, statement=statement, status="undecided")
        return Obligation(name=name, statement=statement, status="proved")

    return {name: decide(name) for name in names}

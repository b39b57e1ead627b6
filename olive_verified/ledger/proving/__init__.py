"""Proof helpers: each returns only if its statement holds for all values, and otherwise raises.

docs/proofs.md explains them, and says what they take on trust.
"""

from olive_verified.ledger.proving.calculus import identity, increasing
from olive_verified.ledger.proving.lemmas import Lemma
from olive_verified.ledger.proving.obligations import Obligation, check_constants
from olive_verified.ledger.proving.prover import RefutedError, VacuousError, prove
from olive_verified.ledger.proving.statements import SYMBOLS, chain, is_integer, reals

__all__ = [
    "SYMBOLS",
    "Lemma",
    "Obligation",
    "RefutedError",
    "VacuousError",
    "chain",
    "check_constants",
    "identity",
    "increasing",
    "is_integer",
    "prove",
    "reals",
]

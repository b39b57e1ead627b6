"""`Lemma`: a handle on something that a helper has proved."""

from collections.abc import Mapping
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from olive_verified.algebra import Term
from olive_verified.ledger.proving.rewriting import substitute
from olive_verified.ledger.proving.statements import (
    Statement,
    conditions,
    flatten,
    term,
    variables_of,
)

Conjunction = tuple[Statement, ...]

_BY_HAND = "only prove, identity and increasing make a Lemma; put an assumption in given="


class Lemma:
    """What a helper has proved, to be handed to `using=`. It cannot be built or altered by hand."""

    # It holds nothing itself, so there is nothing to overwrite, and a look-alike is worth nothing.
    __slots__ = ("__weakref__",)

    def __init__(self, hypotheses: Conjunction, conclusions: Conjunction) -> None:
        raise TypeError(_BY_HAND)

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError(_BY_HAND)

    def __reduce__(self) -> NoReturn:
        raise TypeError(_BY_HAND)

    def __copy__(self) -> "Lemma":
        return self

    def __deepcopy__(self, memo: Any) -> "Lemma":
        return self

    def __repr__(self) -> str:
        return f"Lemma(hypotheses={self.hypotheses}, conclusions={self.conclusions})"

    @property
    def hypotheses(self) -> Conjunction:
        """Where the conclusions hold."""
        return contents(self)[0]

    @property
    def conclusions(self) -> Conjunction:
        """What was proved."""
        return contents(self)[1]

    def at(self, values: Mapping[Term, Term]) -> "Lemma":
        """The same lemma with terms in place of its variables."""
        hypotheses, conclusions = contents(self)
        terms = {variable: term(value) for variable, value in values.items()}
        if unknown := set(terms) - set(variables_of(hypotheses + conclusions)):
            raise TypeError(f"the lemma has no variable {unknown.pop()}")
        return issue(
            conditions(*terms.values()) + flatten(substitute(one, terms) for one in hypotheses),
            flatten(substitute(one, terms) for one in conclusions),
        )


_PROVED: WeakKeyDictionary[Lemma, tuple[Conjunction, Conjunction]] = WeakKeyDictionary()


def issue(hypotheses: Conjunction, conclusions: Conjunction) -> Lemma:
    """For the helpers alone, once they have a proof."""
    lemma = object.__new__(Lemma)
    _PROVED[lemma] = (hypotheses, conclusions)
    return lemma


def contents(lemma: Lemma) -> tuple[Conjunction, Conjunction]:
    """The hypotheses and conclusions of a lemma that a helper made."""
    if type(lemma) is not Lemma or lemma not in _PROVED:
        raise TypeError(_BY_HAND)
    return _PROVED[lemma]

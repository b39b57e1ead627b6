"""What the checks in test_coq_*.py share: rows that tie theorems to claims, and the audit."""

import functools

import pytest

from olive_verified.errors import UndecidedError
from olive_verified.ledger import coq, coq_compiler
from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.tools import record_acceptance

from .coq_sources import read

DEVELOPMENT = coq.Development(read)


def proves(theorem, *targets):
    """A row: the theorem establishes each `"claim/part"`."""
    mark = evidence(*targets, kind="proved", tools=["coq"], optional=True)
    return pytest.param(theorem, marks=mark)


def rules_out(theorem, *targets):
    """A row: the theorem says that a statement near the target's is false."""
    return pytest.param(theorem, marks=refutes(*targets))


def refutes(*targets):
    """The mark of a check in which Coq rejects a statement near the target's."""
    return false_neighbour(*targets, tools=["coq"], optional=True)


def assert_accepted(subject, theorem, extra_axioms=()):
    """`Subject/Theorems.v` proves `theorem`, and every other statement, from the axioms alone."""
    _require(_audit_failure(subject, coq.CLASSICAL_AXIOMS | frozenset(extra_axioms)))
    assert theorem in DEVELOPMENT.statements(subject)
    record_acceptance("coq")  # The audit itself may have run during an earlier row.


def assert_rejected(file, texts):
    """Coq accepts `file`, but no longer with some files' `texts` replaced."""
    _require(_failure(DEVELOPMENT.compile, file))
    with pytest.raises(coq_compiler.RejectedError) as rejection:
        DEVELOPMENT.changed(texts).compile(file)
    assert rejection.value.file == file, rejection.value


def edited(file, true, false):
    """For `assert_rejected`: the file with `false` wherever it has `true`."""
    assert true in read(file)
    return {file: read(file).replace(true, false)}


@functools.cache
def _audit_failure(subject, axioms):
    return _failure(DEVELOPMENT.audit, subject, DEVELOPMENT.statements(subject), axioms)


def _failure(step, *arguments):
    if reason := coq.why_unavailable():
        pytest.skip(reason)
    try:
        step(*arguments)
    except (coq_compiler.RejectedError, UndecidedError) as error:
        return error
    return None


def _require(failure):
    if failure is None:
        return
    if isinstance(failure, coq_compiler.MissingLibraryError):
        pytest.skip(f"optional: {failure}")
    if not (version := coq_compiler.version()).startswith(f"{coq.VERSION}."):
        # Tactics and library names change between versions, which says nothing of the claims.
        raise UndecidedError(f"the proofs are for Coq {coq.VERSION}, not {version}.") from failure
    raise failure

"""`audit --coq`. The two referees are compared at length in property_tests/test_referee.py."""

import shutil

import pytest

from olive_verified.conformance.audit import audit
from olive_verified.conformance.audit.proved import encoding, judging
from olive_verified.conformance.audit.proved.samples import SampledRun
from olive_verified.conformance.evidence import Functions
from olive_verified.errors import InputError

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="coqc is not installed")


@pytest.mark.slow
@needs_coq
@pytest.mark.parametrize(
    ("phi", "coq", "status"),
    [(1 - 2e-9, "passed", 0), (1 + 5e-10, "too-close", 0), (1 + 2e-9, "failed", 1)],
)
def test_each_verdict(cli, by_hand, saved, phi, coq, status):
    """Function 0 is passed over in round 2, and its estimate was 1."""
    by_hand[0]["phi"] = phi
    done = cli("audit", saved(by_hand), "--coq", "--json")
    assert (done.record["coq"], done.status) == (coq, status)


@pytest.mark.slow
@needs_coq
def test_coq_fails_what_a_faulty_python_referee_passes(cli, by_hand, saved, monkeypatch):
    true = Functions.estimates
    monkeypatch.setattr(Functions, "estimates", lambda *data: 2 * true(*data))
    by_hand[0]["phi"] = 1.5
    assert audit(by_hand).verdict == "passed"
    done = cli("audit", saved(by_hand), "--coq")
    assert done.status == 1
    assert "The referee proved in Coq: failed" in done.out


@pytest.mark.slow
@needs_coq
def test_coq_reads_on_where_the_python_referee_stops(by_hand):
    by_hand[0]["theorem_1"] = {"rank": 1, "zeta": 2, "delta": 0.1}
    by_hand[-1]["function"] = 2
    result = audit(by_hand, coq=True)
    assert (result.violation.rule, result.line, result.coq) == ("parameters", 1, "failed")


def test_without_coq_the_status_is_3(cli, by_hand, saved, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = cli("audit", saved(by_hand), "--coq")
    assert done.status == 3
    assert "coqc, which is not on the path" in done.err
    assert "coq" not in cli("audit", saved(by_hand), "--json").record


def test_a_malformed_step_after_a_violation_is_named(by_hand):
    by_hand[3]["function"], by_hand[7]["function"] = 1, 3
    with pytest.raises(InputError, match=r'line 8: .*"function" is 3'):
        audit(by_hand, coq=True)


def test_text_never_reaches_coq(by_hand):
    def sent():
        return encoding.words([SampledRun(by_hand[0], by_hand[1:])], judging.TOLERANCE)

    clean = sent()
    for message in (*by_hand, *by_hand[2]["episodes"]):
        message["note"] = "Some text."
    assert sent() == clean


def test_the_limits(by_hand, monkeypatch):
    """By hand: 12 values and 6 entries of 2 steps; 6·(3 + 2)·(2 + 1 + 100·12) steps."""
    assert (judging.MAX_NUMBERS, judging.MAX_STEPS) == (250_000, 10**10)
    monkeypatch.setattr(judging, "MAX_STEPS", 100)
    with pytest.raises(InputError, match="36,090 steps, beyond"):
        audit(by_hand, coq=True)
    monkeypatch.setattr(judging, "MAX_NUMBERS", 47)
    with pytest.raises(InputError, match="48 numbers, beyond"):
        audit(by_hand, coq=True)
    by_hand[0]["q"][2][0][0][1] = 2.0**-1000
    with pytest.raises(InputError, match="528 numbers, beyond"):
        audit(by_hand, coq=True)

"""`verify --coq`, and how optional checks share their work."""

import subprocess
import sys

import pytest

from olive_verified.errors import InputError
from olive_verified.ledger import coq, verification, verify

pytestmark = pytest.mark.slow


@pytest.fixture
def builds(suite, tmp_path):
    """A claim with optional checks that share a slow fixture. Counts how often that ran."""
    log = tmp_path / "builds"
    log.touch()
    suite.claims("it")
    suite.checks(
        "proofs/test_optional.py",
        f"""
        @pytest.fixture(scope="module")
        def built():
            open({str(log)!r}, "a").write("built ")
            time.sleep(5)
            record_acceptance("coq")
        @evidence("it", kind="proved", tools=["coq"], optional=True)
        @pytest.mark.parametrize("n", range(8))
        def test_optional(built, n): pass
        """,
    )
    suite.checks(
        "proofs/test_plain.py",
        '@evidence("it", kind="tested", tools=["exact"])\ndef test_plain(): assert abs(-1)',
    )
    return lambda: len(log.read_text().split())


def test_without_the_flag_they_are_not_run(cli, suite, builds):
    done = cli("verify", "--suite", suite.root, "--jobs", 1)
    assert (done.status, builds()) == (0, 0)
    assert "1 tested" in done.out
    assert "8 not-run" in done.out
    assert "Add --coq" in done.out
    assert "not counted: the proofs in Coq would raise 1 verdict." in done.out


def test_with_it_they_share_one_build_and_a_longer_limit(cli, suite, builds, monkeypatch):
    monkeypatch.setattr(coq, "why_unavailable", lambda: None)
    monkeypatch.setattr(verification, "TIME_LIMIT", 3)
    done = cli("verify", "--suite", suite.root, "--coq", "--json", "--jobs", 2)
    (claim,) = done.record["claims"]
    assert (done.status, builds()) == (0, 1)
    assert (claim["verdict"], claim["checked_by"]) == ("proved", ["coq"])


def test_plain_pytest_skips_them_unless_asked(suite, builds):
    command = [sys.executable, "-m", "pytest", "-p", "olive_verified.ledger.plugin", "proofs"]
    for options, expected in (([], 0), (["--ledger-optional=coq"], 1)):
        subprocess.run([*command, *options], cwd=suite.root, check=True, capture_output=True)
        assert builds() == expected


def test_asking_for_a_missing_coq_exits_with_3(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = cli("verify", "--coq", "--json", "--jobs", 1, "fact-3")
    claim = next(claim for claim in done.record["claims"] if claim["id"] == "fact-3")
    assert done.status == 3
    assert "coqc is not on the path" in done.err
    assert claim["verdict"] == "proved"
    assert "coq" not in claim["checked_by"]
    assert {check["outcome"] for check in claim["checks"] if check["optional"]} == {"skipped"}


def test_an_unknown_tool_is_refused():
    with pytest.raises(InputError, match="'lean' is not known"):
        verify(optional=["lean"])

"""Users' own constants, and what `verify` does when the package's are changed."""

import json
import os
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest

from olive_verified.errors import InputError
from olive_verified.ledger.proving import check_constants, prover
from olive_verified.schedules import Constants


def not_proved(obligations):
    return {name: one.status for name, one in obligations.items() if one.status != "proved"}


def test_another_trade_between_the_constants_is_proved():
    # a = ε/16 costs 128; 2/16 + 1/8 + 3/4 = 1; 3/4 - 1/8 ≥ 6/10; 32·10² = 3200.
    mine = Constants(est_factor=128, stop_fraction="3/4", phi_divisor=10, learn_factor=3200)
    assert not_proved(check_constants(mine, value_accuracy="1/16")) == {}
    assert not_proved(check_constants(mine, only=["stopping"])) == {"stopping": "refuted"}


def test_a_refutation_comes_with_sizes():
    (obligation,) = check_constants(Constants(learn_factor=4607), only=["n"]).values()
    assert obligation.status == "refuted"
    assert set(obligation.counterexample) == {"H", "K", "M", "N", "epsilon", "delta", "zeta"}


def test_a_constant_that_leaves_a_logarithm_negative_is_refuted():
    found = check_constants(Constants(radius_factor=Fraction(1, 100)), only=["n", "delta-budget"])
    assert not_proved(found) == {"n": "refuted", "delta-budget": "refuted"}


def test_a_solver_that_gives_up_is_a_value(monkeypatch):
    monkeypatch.setattr(prover, "STEP_LIMIT", 1)
    assert not_proved(check_constants(Constants(), only=["n"])) == {"n": "undecided"}


@pytest.mark.parametrize("options", [{"only": ["m"]}, {"value_accuracy": 0}], ids=str)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        check_constants(Constants(), **options)


@pytest.mark.slow
def test_verify_fails_when_4608_is_changed(root, tmp_path):
    for folder in ("olive_verified", "claims", "proofs", "property_tests"):
        shutil.copytree(root / folder, tmp_path / folder)
    shutil.copy(root / "suite.toml", tmp_path)
    formulas = tmp_path / "olive_verified" / "schedules" / "formulas.py"
    formulas.write_bytes(formulas.read_bytes().replace(b"4608", b"4607"))
    done = subprocess.run(
        [sys.executable, "-m", "olive_verified", "verify", "schedule-sample-sizes", "--json"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
    )
    verdicts = {claim["id"]: claim["verdict"] for claim in json.loads(done.stdout)["claims"]}
    assert done.returncode == 1
    assert (verdicts["schedule-sample-sizes"], verdicts["lemma-6"]) == ("failed", "proved")

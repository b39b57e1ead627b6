"""Constants.v says what the schedule evaluates."""

import math
import re
from dataclasses import fields
from fractions import Fraction
from pathlib import Path

import pytest

from olive_verified.ledger.coq_constants import COQ, constants_file, definitions
from olive_verified.schedules import Constants

COMMITTED = Path(__file__).parents[3] / "proofs" / "coq" / "Constants.v"


def test_the_committed_file_is_current():
    assert COMMITTED.read_text(encoding="utf-8") == constants_file()


@pytest.mark.parametrize("name", [field.name for field in fields(Constants)])
def test_changing_a_constant_changes_the_file(name):
    changed = Constants(**{name: getattr(Constants(), name) * Fraction(99, 100)})
    assert constants_file(changed) != constants_file()


def test_the_text_is_the_papers():
    bodies = {name: body.text for name, body in definitions().items()}
    assert bodies["phi"] == "epsilon / (12 * H * sqrt M)"
    assert bodies["n_est"] == "32 / epsilon ^ 2 * ln (6 * N / delta)"
    assert bodies["robust_loss"] == "epsilon + 8 * H * sqrt M * (theta + eta)"


@pytest.mark.parametrize(
    "formula",
    [
        lambda a, b, c: a - (b - c),
        lambda a, b, c: a / (b * c) - (a + b) / c,
        lambda a, b, c: (a**2) ** 3 + (b / c) ** 2,
        lambda a, b, c: 1 / a * (2 - b) + 3 * (4 + c),
        lambda a, b, c: a / Fraction(2, 3) - (b - 9) * -2,
    ],
)
def test_brackets_keep_the_value(formula):
    values = Fraction(3), Fraction(-5), Fraction(7, 2)
    text = formula(*map(COQ.number, values)).text
    assert re.fullmatch(r"[-+*/^() \d]+", text)
    assert math.isclose(eval(text.replace("^", "**")), formula(*values))

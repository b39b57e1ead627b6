"""Every known mistake fails a named case, and no correct implementation fails any."""

import shutil
import sys
from pathlib import Path

import pytest

from olive_verified.conformance import check_command
from olive_verified.conformance.cases import CASES
from olive_verified.conformance.known_implementations import MISTAKES, defined_in, permitted

from .reference_adapter import REFERENCE

CORRECT = defined_in(permitted)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_fails_its_named_case(name, assert_caught):
    assert_caught(name, MISTAKES[name].adapter())


@pytest.mark.slow
@pytest.mark.parametrize("name", CORRECT)
def test_a_permitted_implementation_passes(name, light_cases, first_failure):
    own = [case for case in light_cases if CORRECT[name].concerns(case.needs[0])]
    assert first_failure(CORRECT[name].adapter(), own) is None


@pytest.mark.slow
def test_the_reference_passes(cases, first_failure):
    assert first_failure(REFERENCE, cases) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "name", "seed"),
    [(sys.executable, "adapter.py", 0), ("node", "adapter.js", 1)],
    ids=["python", "node"],
)
def test_a_tutorial_adapter_passes_every_case(program, name, seed, root, cases):
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not installed")
    report = check_command([program, root / "examples" / "adapters" / name], seed=seed)
    assert [result.status for result in report.results] == ["passed"] * len(cases)


def test_case_ids_are_permanent():
    """A new case goes into the list, and raises SUITE. No line ever leaves the list."""
    pinned = Path(__file__).with_name("case_ids.txt").read_text("utf-8").split()
    assert sorted(case.id for case in CASES) == sorted(pinned)
    assert len(set(pinned)) == len(pinned)

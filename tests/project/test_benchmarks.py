"""The benchmarks still run, and judge and record their figures rightly. Nothing here is timed."""

import importlib
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def module(monkeypatch):
    """Import from `benchmarks`, which is not installed."""
    monkeypatch.syspath_prepend(ROOT)
    return lambda name: importlib.import_module(f"benchmarks{name}")


@pytest.mark.slow
def test_every_benchmark_runs_at_a_tiny_size(module, monkeypatch, tmp_path):
    pytest.importorskip("mdptoolbox")
    # A copy, so that the package under test stays the installed one.
    for folder in ("benchmarks", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    command = [sys.executable, "-m", "benchmarks", "--tiny"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    sections = [section.splitlines() for section in done.stdout.split("\n\n")[1:]]
    assert tuple(name for name, *figures in sections if figures) == module("").NAMES


def test_every_benchmark_is_listed_and_has_its_place_in_the_manual(module):
    files = (ROOT / "benchmarks").glob("*.py")
    measuring = {file.stem for file in files if "\ndef measure(" in file.read_text("utf-8")}
    assert measuring == set(module("").NAMES)
    page = module(".page").PAGE.read_text("utf-8")
    assert [name for name in measuring if f"<!-- {name} -->" not in page] == []


@pytest.mark.parametrize(
    ("value", "target", "cells"),
    [
        (1.5, {"at_most": 1.5}, ("1.5 s", "≤ 1.5 s", "met")),
        (1.51, {"at_most": 1.5}, ("1.51 s", "≤ 1.5 s", "MISSED")),
        (2.5e9, {"at_least": 1e9}, ("2.5e9 s", "≥ 1e9 s", "met")),
        (99, {"at_least": 100}, ("99 s", "≥ 100 s", "MISSED")),
        (math.nan, {"at_most": 1}, ("nan s", "≤ 1 s", "MISSED")),
        (12345, {}, ("12,300 s", "", "")),
    ],
)
def test_a_figure_is_judged_by_its_target(module, value, target, cells):
    assert module(".figures").Figure("name", value, "s", **target).cells()[1:4] == cells


def test_new_results_replace_their_own_table_alone(module):
    page = "a\n<!-- one -->\nold\n<!-- end -->\nb\n<!-- two -->\nkept\n<!-- end -->\n"
    page += "<!-- machine -->\nformer\n<!-- end -->\n"
    figure = module(".figures").Figure("V*", 2, "s", at_most=1, detail="why")
    table = "| Figure | Measured | Target |\n| --- | --- | --- |\n"
    table += "| V\\* | 2 s (why) | ≤ 1 s, MISSED |\n"
    expected = page.replace("old\n", table).replace("former", "On a machine.")
    assert module(".page").with_results(page, "one", [figure], "a machine") == expected


def test_the_baseline_may_not_do_other_rounds(module):
    check = module(".archive").check_same_rounds
    rounds = [{"function": 4, "level": 7, "survivors": 37}]
    check(rounds, "4 7 38\n")
    for other in ("5 7 37\n", "4 6 37\n", "4 7 30\n"):
        with pytest.raises(AssertionError, match="survivors"):
            check(rounds, other)

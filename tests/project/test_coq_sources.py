"""The text of the Coq development, and the formulas that are printed into it."""

import importlib
import math
import re
from dataclasses import fields
from fractions import Fraction
from pathlib import Path

import pytest

from olive_verified.ledger.coq_compiler import LIBRARIES
from olive_verified.schedules import Constants

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "proofs" / "coq"
TEXTS = {
    path.relative_to(FOLDER).as_posix(): path.read_text("utf-8") for path in FOLDER.rglob("*.v")
}
CODE = {name: re.sub(r"\(\*.*?\*\)", "", text, flags=re.S) for name, text in TEXTS.items()}


def subjects_with(file):
    return sorted(path.parent.name for path in FOLDER.glob(f"*/{file}"))


@pytest.fixture
def coq_sources(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return importlib.import_module("proofs.coq_sources")


@pytest.fixture
def coq_text(coq_sources):
    return importlib.import_module("proofs.coq_text")


@pytest.mark.parametrize("subject", subjects_with("Statements.v"))
def test_statements_theorems_and_checks_correspond(subject):
    stated = re.findall(r"\bDefinition (\w+)_statement\b", CODE[f"{subject}/Statements.v"])
    proved = re.findall(r"^Theorem (\w+) :\s+\1_statement\.", CODE[f"{subject}/Theorems.v"], re.M)
    checks = (path.read_text("utf-8") for path in FOLDER.parent.glob("test_coq_*.py"))
    own = "".join(text for text in checks if f'assert_accepted("{subject}"' in text)
    assert stated
    assert sorted(stated) == sorted(proved)
    assert set(stated) == set(re.findall(r'\b(?:proves|rules_out)\(\s*"(\w+)"', own))


def test_every_file_serves_a_theorem():
    lists = re.findall(r"From Olive Require (.*?)\.\s", "\n".join(CODE.values()), re.S)
    imported = {module.replace(".", "/") + ".v" for module in " ".join(lists).split()}
    assert {name for name in CODE.keys() - imported if not name.endswith("/Theorems.v")} == set()


def test_nothing_is_admitted_even_where_no_theorem_looks():
    escapes = r"\b(?:Admitted|admit|Abort|Axioms?|Parameters?|Conjectures?|Unset|bypass_check)\b"
    assert [name for name, code in CODE.items() if re.search(escapes, code)] == []


def test_each_library_is_probed_for_and_installed():
    used = set(re.findall(r"^From (\w+)\S* Require", "\n".join(CODE.values()), re.M)) - {"Olive"}
    assert used <= LIBRARIES.keys()
    installed = re.findall(r"[\w-]+", (ROOT / ".ci/install").read_text())
    assert {library.package for library in LIBRARIES.values()} <= set(installed)


def test_only_the_measures_need_their_library():
    users = [name for name, code in CODE.items() if re.search(r"\b(mathcomp|Measures)\b", code)]
    assert {name.partition("/")[0] for name in users} == {"Measures"}


@pytest.mark.parametrize("subject", subjects_with("Constants.v"))
def test_the_stored_constants_are_current(subject, coq_sources):
    assert TEXTS[f"{subject}/Constants.v"] == coq_sources.printed_constants(subject)


def test_stored_constants_are_ignored(coq_sources, tmp_path, monkeypatch):
    (tmp_path / "Guarantees").mkdir()
    (tmp_path / "Guarantees/Constants.v").write_text("stale")
    monkeypatch.setattr(coq_sources, "FOLDER", tmp_path)
    assert "4608" in coq_sources.read("Guarantees/Constants.v")


@pytest.mark.parametrize("name", [field.name for field in fields(Constants)])
def test_changing_a_constant_changes_the_file(name, coq_sources):
    changed = Constants(**{name: getattr(Constants(), name) * Fraction(99, 100)})
    assert coq_sources.printed_constants("Guarantees", changed) != TEXTS["Guarantees/Constants.v"]


@pytest.mark.parametrize(
    "definition",
    [
        "phi (H M epsilon : R) : R :=\n  epsilon / (12 * H * sqrt M).",
        "n_est (N epsilon delta : R) : R :=\n  32 / epsilon ^ 2 * ln (6 * N / delta).",
        "theta eta : R) : R :=\n  epsilon + 8 * H * sqrt M * (theta + eta).",
    ],
)
def test_the_text_is_the_papers(definition):
    assert definition in TEXTS["Guarantees/Constants.v"]


@pytest.mark.parametrize(
    "formula",
    [
        lambda a, b, c: a - (b - c),
        lambda a, b, c: a / (b * c) - (a + b) / c,
        lambda a, b, c: (a**2) ** 3 + (b / c) ** 2,
        lambda a, b, c: 1 / a * (2 - b) + 3 * (4 + c),
        lambda a, b, c: a / Fraction(2, 3) - (b - 9) * -2,
        lambda a, b, c: (-a) ** 2 - -(b + c) + -(c**2),
    ],
)
def test_brackets_keep_the_value(formula, coq_text):
    values = Fraction(3), Fraction(-5), Fraction(7, 2)
    text = formula(*map(coq_text.COQ.number, values)).text
    assert re.fullmatch(r"[-+*/^() \d]+", text)
    assert math.isclose(eval(text.replace("^", "**")), formula(*values))

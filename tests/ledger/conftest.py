import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from olive_verified.ledger import verify

PREAMBLE = """\
import os, subprocess, sys, time
import pytest
from hypothesis import given, note, settings, strategies as st
from olive_verified.errors import UndecidedError
from olive_verified.ledger.checks import *

@pytest.fixture
def accepted(): record_acceptance("exact")

def proves(*targets):
    return lambda test: evidence(*targets, kind="proved")(pytest.mark.usefixtures("accepted")(test))

def samples(*targets):
    return evidence(*targets, kind="tested", tools=["hypothesis"])

"""


@dataclass
class Suite:
    """A small ledger in a folder of its own."""

    root: Path

    def __post_init__(self):
        self.write("suite.toml", 'format = "olive.suite/1"\ntitle = "Ours"\n')

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")

    def checks(self, name, text):
        self.write(name, PREAMBLE + textwrap.dedent(text))

    def claims(self, *plain, **extras):
        """Declare claims, each with a false neighbour that is rejected."""
        tables = dict.fromkeys(plain, "") | extras
        lines = ['format = "olive.claims/1"']
        for name, extra in tables.items():
            lines += [f"[{name}]", f'title = "On {name}"', f'statement = "{name} is so."']
            lines += ['source = "Page 1"', textwrap.dedent(extra)]
        self.write("claims/topic.toml", "\n".join(lines))
        self.checks(
            "proofs/test_neighbours.py",
            f"@false_neighbour(*{list(tables)})\ndef test_neighbour(): assert 1 + 1 != 3",
        )

    def verify(self, *ids, **options):
        return verify(*ids, suite=self.root, **options)


@pytest.fixture
def suite(tmp_path):
    return Suite(tmp_path / "suite")


@pytest.fixture(scope="module")
def shared_suite(tmp_path_factory):
    return Suite(tmp_path_factory.mktemp("suite"))


@pytest.fixture(scope="session")
def markup():
    """Text that a page must not take for markup."""
    return '</pre><img src=x> <b>a & b</b> "{{ 6 * 7 }}" |*x*|'


@pytest.fixture(scope="module")
def varied(shared_suite, markup, root):
    """A real run with each sort of verdict and erratum."""
    shared_suite.write(
        "suite.toml",
        f"""
        format = "olive.suite/1"
        title = '{markup}'
        main_claim = "theorem-1"
        figures = "volumetric"
        chapters = {{Paper = ["theorem-*"], Lemmas = ["lemma-*"]}}
        texts_read = {{"*" = "We read the first arXiv version."}}
        """,
    )
    shutil.copytree(root / "property_tests/volumetric", shared_suite.root / "volumetric")
    erratum = f"witness = '{markup}'\ncorrection = 'Mend {markup}'\n"
    shared_suite.claims(
        "bad",
        "unknown",
        "alone",
        above=f"""rests_on = ["bad"]
            [above.errata.unshown]
            kind = "gap"\naffects_main_theorem = false\n{erratum}""",
        book="cited = true",
        **{
            "lemma-1": f"""rests_on = ["book"]
                parts = {{whole = '{markup}'}}
                [lemma-1.errata.prime]
                kind = "typo"\naffects_main_theorem = false\nartefact = true\n{erratum}""",
            "theorem-1": f"""rests_on = ["lemma-1", "book"]
                [theorem-1.errata.sign]
                kind = "false-as-printed"\nseverity = "edge-case"
                affects_main_theorem = true\n{erratum}""",
        },
    )
    shared_suite.write("proofs/test_broken.py", "import absent")
    shared_suite.checks(
        "proofs/test_it.py",
        f"""
        TEXT = {markup!r}
        UNUSED = 2
        def helper(): return TEXT
        @proves("lemma-1/whole", "above")
        def test_lemma(): assert helper()
        @samples("theorem-1")
        @given(st.booleans())
        def test_theorem(b): nontrivial(TEXT, b)
        @evidence("theorem-1", kind="proved", tools=["coq"], optional=True)
        def test_optional(): pass
        @witness("theorem-1/sign")
        def test_sign(): assert abs(-1) == 1
        @witness("above/unshown")
        @pytest.mark.skip
        def test_unshown(): pass
        @proves("bad")
        @pytest.mark.parametrize("text", [TEXT])
        def test_bad(text): raise ValueError(text + "\\ud800")
        @proves("unknown")
        def test_unknown(): raise UndecidedError("the solver gave up")
        def test_unmarked(): pass
        """,
    )
    return shared_suite.verify(jobs=1)

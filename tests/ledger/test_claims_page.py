import pytest

from olive_verified.ledger import manual
from olive_verified.ledger.catalogue import load_claims
from olive_verified.ledger.records import UNSETTLED
from olive_verified.ledger.verification import expected_ledger

NUMBERED = {"fact": 4, "proposition": 11, "theorem": 6, "lemma": 21, "corollary": 2, "table": 1}
SLIDES = [
    "telescoping",
    "exact-elimination",
    "dimension-counting",
    "linear-completeness",
    "sparse-linear",
    "sample-based",
    "instantiations",
]


def test_all_52_statements_are_declared():
    ids = {f"{kind}-{n}" for kind, last in NUMBERED.items() for n in range(1, last + 1)}
    ids |= {f"slides-{name}" for name in SLIDES}
    assert len(ids) == 52
    assert ids - set(load_claims()) == set()


@pytest.mark.slow
def test_the_manuals_table_is_current_and_every_claim_can_earn_a_verdict(root):
    entries = expected_ledger().claims
    page = (root / "docs/claims.md").read_text(encoding="utf-8")
    assert page.splitlines() == manual.claims_page(entries).splitlines(), f"Run {manual.COMMAND}"
    assert {name: e.reasons for name, e in entries.items() if e.verdict in UNSETTLED} == {}


@pytest.mark.slow
def test_the_table_runs_nothing_and_agrees_with_a_run_that_holds(suite, tmp_path):
    ran, page = tmp_path / "ran", tmp_path / "claims.md"
    suite.claims("low", high='rests_on = ["low"]')
    suite.checks(
        "proofs/test_it.py",
        f"""
        @proves("high")
        def test_high(): open({str(ran)!r}, "w").close()
        @evidence("low", kind="certified", tools=["arb"])
        def test_low(): assert abs(-1) == 1
        @evidence("low", kind="proved", tools=["coq"], optional=True)
        def test_optional(): pass
        """,
    )
    arguments = [str(page), "--suite", str(suite.root)]
    manual.main(arguments)
    assert not ran.exists()
    text = page.read_text(encoding="utf-8")
    assert "| `high` | On high | certified | proved |  |" in text
    assert text == manual.claims_page(suite.verify(jobs=1).claims)

    suite.write("proofs/test_broken.py", "import absent")
    with pytest.raises(SystemExit, match="3"):
        manual.main(arguments)
    assert page.read_text(encoding="utf-8") == text


@pytest.mark.slow
def test_errata_are_kept_apart_and_are_not_markdown(varied):
    page = manual.claims_page(varied.claims)
    assert "first arXiv version" in page
    assert "### Edge-case: wrong only for degenerate" in page
    assert r"| `theorem-1` | false-as-printed | Mend \</pre>\<img src=x> \<b>a \& b" in page
    assert "typo" not in page
    assert "our copy of the text alone: `lemma-1`." in page

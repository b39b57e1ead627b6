"""Results print briefly, and their tables hold users' text as text."""

from fractions import Fraction

from bs4 import BeautifulSoup

import olive_verified as ov


def tables(result):
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    return [[[c.text for c in row] for row in table("tr")] for table in page("table")]


def test_a_run_shows_its_outcome_and_its_rounds(crossing):
    run = ov.run(ov.load(crossing, exact=True))
    assert repr(run).startswith(
        "<Run: algorithm olive; status returned; function 3; policy_value 3/5; episodes 0; "
    )
    _, (_, first, *_, last) = tables(run)
    assert first[:5] == ["1", "0", "3/10", "7/10", "1"]  # The dreamer predicts 1.
    assert last[1:5] == ["3", "3/5", "0", "-"]


def test_phi_has_six_digits():
    sizes = ov.Sizes(horizon=2, actions=2, rank=2, functions=4, epsilon=0.1, delta=0.05)
    schedule = ov.paper_schedule(sizes)
    assert f"; phi ≈{0.1 / (24 * 2**0.5):.6g}; stop_threshold 1/16; " in repr(schedule)
    assert ["n", f"{schedule.n:,}"] in tables(schedule)[0]


def test_a_certificate_lists_its_obligations(crossing):
    run = ov.run(ov.load(crossing), schedule="tight")
    given = {name: getattr(run.schedule, name) for name in ("phi", "stop_threshold", "n_est")}
    certificate = ov.certify(run.sizes, **given, n_eval=run.schedule.n_eval, n=1)
    assert repr(certificate).startswith("<Certificate: certified no; failed (")
    assert [row[0] for row in tables(certificate)[1] if row[1] == "no"] == certificate.failed
    assert len(repr(certificate.witnesses)) < 120


def test_names_stay_text(document, write):
    document["functions"][0]["name"] = name = "<img src=x> $1 & $2"
    analysis = ov.analyze(ov.load(write(document), exact=True))
    assert tables(analysis)[1][1] == [f"0: {name}", "1", "3/10", "no"]
    assert "$1" not in analysis._repr_html_()
    assert "; valid (2, 3); best_valid 3; best_valid_value 3/5" in repr(analysis)


def test_a_long_table_says_that_it_is_cut():
    process = ov.mdp([1], [[[1]]], [[Fraction(1, 2)]], horizon=1)
    analysis = ov.analyze(ov.Problem(process, [[[[0.5]]]] * 60))
    assert len(tables(analysis)[1]) == 51
    assert analysis._repr_html_().endswith("<p>Only the first 50 rows are shown.</p>")
    assert "10, 11, …)" in repr(analysis)

import re

import pytest

from olive_verified.ledger import write_report
from olive_verified.ledger.catalogue import suite_module


@pytest.mark.slow
@pytest.mark.usefixtures("varied")
def test_a_subset_says_so_and_a_failed_run_replaces_it(cli, shared_suite, tmp_path):
    suite = shared_suite
    folder = tmp_path / "new" / "ε report"
    done = cli(
        "verify",
        "--suite",
        suite.root,
        "lemma-1",
        "--report",
        folder,
        "--json",
        "--jobs",
        1,
        "--seed",
        7,
    )
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert (done.status, len(done.record["claims"])) == (3, 2)  # One file is not collected.
    assert f"wrote {folder / 'index.html'}" in done.err
    assert re.findall(r'id="claim-(.*?)"', page) == ["lemma-1", "book"]
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(re.findall(r' id="(.*?)"', page))
    for words in ("a part of the ledger", "is incomplete", "not part of this run", "DIR --seed 7"):
        assert words in page

    assert cli("verify", "--suite", suite.root, "bad", "--report", folder, "--jobs", 1).status == 1
    assert [path.name for path in folder.iterdir()] == ["index.html"]
    assert "A check failed." in (folder / "index.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_figure_that_cannot_be_computed_does_not_lose_the_page(varied, tmp_path, monkeypatch):
    shrinkage = suite_module(varied.root, "volumetric.shrinkage")
    monkeypatch.setattr(shrinkage, "mvee_of_slab", lambda *_: 1 / 0)
    page = write_report(varied, tmp_path).read_text(encoding="utf-8")
    assert "ZeroDivisionError" in page
    assert 'class="point"' not in page
    assert "Round 1" in page


@pytest.mark.slow
def test_a_run_that_holds_has_no_troubles(cli, suite, tmp_path):
    suite.claims(book="cited = true")
    assert cli("verify", "--suite", suite.root, "--report", tmp_path, "--jobs", 1).status == 0
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "Every check that was asked for passed." in page
    assert "Troubles" not in page
    assert "a part of the ledger" not in page


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["site/index.html"], "is not a folder"),
        (["site/index.html/below"], "is not a folder"),
        (["site"], "is not an earlier report"),
        (["x" * 300], "cannot be written"),
        (["new", "--list"], "--list checks nothing"),
        (["new", "absent"], "no claim 'absent'"),
    ],
)
def test_bad_usage_is_refused_before_any_check(cli, suite, monkeypatch, arguments, expected):
    suite.claims("a")
    suite.write("home/site/index.html", "mine")
    home = suite.root / "home"
    monkeypatch.chdir(home)
    done = cli("verify", "--suite", suite.root, "--report", *arguments)
    assert (done.status, done.out) == (2, "")
    assert expected in done.err
    assert "checked" not in done.err
    assert [path.name for path in home.rglob("*")] == ["site", "index.html"]
    assert (home / "site/index.html").read_text() == "mine"

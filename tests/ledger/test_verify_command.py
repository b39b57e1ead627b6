import re

import pytest


@pytest.fixture
def documented(suite, root):
    """The example of the manual."""
    page = (root / "docs/extending.md").read_text(encoding="utf-8")
    suite.write("claims/topic.toml", re.search(r"```toml\n(.*?)```", page, re.S)[1])
    suite.write(
        "property_tests/test_means.py", re.search(r"```py\n(from hypothesis.*?)```", page, re.S)[1]
    )


@pytest.mark.usefixtures("documented")
def test_json_has_the_promised_keys_and_progress_goes_to_stderr(cli, suite):
    done = cli("verify", "--suite", suite.root, "--json", "--jobs", 1)
    assert done.status == 0
    assert "checked 3 of 3" in done.err
    keys = ("id", "verdict", "checked_by", "rests_on", "erratum")
    erratum = {
        "kind": "false-as-printed",
        "severity": "slip",
        "witness": "x = y = -1 gives -1 < 1.",
        "correction": "Ask for x, y ≥ 0.",
    }
    assert [[claim[key] for key in keys] for claim in done.record["claims"]] == [
        ["am-gm", "tested", ["hypothesis", "exact"], ["squares"], erratum],
        ["squares", "cited", [], [], None],
    ]


@pytest.mark.usefixtures("documented")
def test_one_claim_is_explained(cli, suite):
    done = cli("verify", "--suite", suite.root, "am-gm", "--jobs", 1)
    assert done.status == 0
    for expected in (
        "with equality when x = y",
        "Verdict: tested",
        "inequality [tested]",
        "property_tests/test_means.py:11 test_the_mean_is_larger: 1 passed",
        "of 50 cases: the numbers differ",
        "squares [cited]",
        "sign [slip, false-as-printed]: a dropped sign",
    ):
        assert expected in done.out
    assert re.search(r"^am-gm +tested +hypothesis, exact +slip", done.out, re.M)


@pytest.mark.parametrize(
    ("ids", "status", "expected"),
    [
        (["good"], 0, "Checks: 2 passed."),
        (["above"], 1, '\n{\n "[bold]": 1\n}\n'),
        (["unknown"], 3, "the solver gave up"),
        (["bare"], 3, "bare: no evidence passed for its statement"),
        ([], 1, "above: it rests on bad, whose verdict is failed"),
    ],
)
def test_exit_status(cli, suite, ids, status, expected):
    suite.claims("good", "bad", "unknown", "bare", above='rests_on = ["bad"]')
    suite.checks(
        "proofs/test_it.py",
        """
        @proves("good", "above")
        def test_good(): pass
        @samples("bad")
        @given(st.booleans())
        def test_bad(b):
            note('{\\n "[bold]": 1\\n}')
            assert b
        @proves("unknown")
        def test_unknown(): raise UndecidedError("the solver gave up")
        """,
    )
    done = cli("verify", "--suite", suite.root, *ids, "--jobs", 1)
    assert done.status == status
    assert expected in done.out


@pytest.mark.parametrize(
    ("name", "text", "status", "expected"),
    [
        ("test_it.py", "def test_unmarked(): assert False", 1, "test_unmarked"),
        ("test_it.py", "def (", 3, "not collected: proofs/test_it.py"),
        ("conftest.py", "raise OSError('no way')", 3, "no way"),
        ("test_it.py", '@proves("b")\ndef test_b(): pass', 2, "test_it.py:16: there is no claim"),
    ],
)
def test_a_fault_outside_the_claims_is_no_success(cli, suite, name, text, status, expected):
    suite.claims(a="cited = true")
    suite.checks(f"proofs/{name}", text)
    done = cli("verify", "--suite", suite.root, "--json", "--jobs", 1)
    assert done.status == status
    assert expected in done.err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["Lemma_1"], "no claim 'Lemma_1'. Did you mean 'lemma-1'?"),
        (["--profile", "wide"], "default or deep"),
        (["--jobs", "0"], "at least 1"),
        (["--seed", "-1"], "at least 0"),
        (["--time-limit", "nan"], "not positive"),
    ],
)
def test_bad_usage(cli, suite, arguments, expected):
    suite.claims("lemma-1")
    done = cli("verify", "--suite", suite.root, *arguments)
    assert (done.status, done.out) == (2, "")
    assert expected in done.err


def test_the_list_names_the_real_claims(cli):
    assert "fact-3" in [claim["id"] for claim in cli("verify", "--list", "--json").record["claims"]]

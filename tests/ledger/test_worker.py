"""Each way that a check can end, in one real run."""

import json

import pytest

VERDICTS = {
    "true": "proved",
    "false": "failed",
    "property": "tested",
    "false-property": "failed",
    "trivial": "failed",
    "uncounted": "failed",
    "skipped": "not-run",
    "one-case-skipped": "not-run",
    "xfailed": "not-run",
    "xpassed": "not-run",
    "deselected": "not-run",
    "uncollected": "not-run",
    "module-skipped": "not-run",
    "gave-up": "undecided",
    "crashed": "undecided",
    "exited": "undecided",
    "plugin-crashed": "undecided",
    "bad-setup": "failed",
    "bad-teardown": "failed",
    "last": "proved",
}


@pytest.fixture(scope="module")
def ledger(shared_suite):
    shared_suite.claims(*VERDICTS)
    shared_suite.write("property_tests/oracles.py", "TWO = 2")
    shared_suite.write(
        "proofs/conftest.py",
        """
        def pytest_collection_modifyitems(items):
            items[:] = [item for item in items if item.name != "test_deselected"]
        """,
    )
    shared_suite.checks(
        "proofs/test_broken.py", 'import absent\n@proves("uncollected")\ndef test_it(): pass'
    )
    shared_suite.checks(
        "proofs/test_absent.py",
        'pytest.importorskip("absent")\n@proves("module-skipped")\ndef test_it(): pass',
    )
    shared_suite.checks(
        "proofs/test_endings.py",
        """
        @proves("true", "uncollected", "module-skipped", "deselected")
        def test_true(): os.write(1, b'{"outcome": "failed"}\\n')
        @proves("false")
        def test_false(): assert 1 + 1 == 3
        @proves("skipped")
        @pytest.mark.skip
        def test_skipped(): pass
        @proves("one-case-skipped")
        @pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.skip)])
        def test_cases(n): pass
        @proves("xfailed")
        @pytest.mark.xfail
        def test_xfailed(): assert False
        @proves("xpassed")
        @pytest.mark.xfail
        def test_xpassed(): pass
        @proves("deselected")
        def test_deselected(): pass
        @proves("gave-up")
        def test_gave_up(): raise UndecidedError("unknown")
        @proves("crashed")
        def test_crashed(): os._exit(0)
        @proves("exited")
        def test_exited(): pytest.exit("enough", returncode=0)
        @pytest.fixture
        def broken_plugin(monkeypatch):
            monkeypatch.setattr("olive_verified.ledger.rules.observing", None)
        @proves("plugin-crashed")
        def test_plugin_crashed(broken_plugin): pass
        @pytest.fixture
        def early(): raise OSError
        @proves("bad-setup")
        def test_setup(early): pass
        @pytest.fixture
        def late():
            yield
            raise OSError
        @proves("bad-teardown")
        def test_teardown(late): pass
        @evidence("last", kind="proved", tools=["coq"], optional=True)
        def test_optional(): assert False
        @proves("last")
        def test_last(): pass
        @evidence("true", kind="proved", tools=["coq"], optional=True)
        def test_lacks_a_library(): pytest.skip("optional: needs a library")
        def test_unmarked(): pass
        """,
    )
    shared_suite.checks(
        "property_tests/deeper/test_properties.py",
        """
        import json
        from ..oracles import TWO
        @samples("property")
        @settings(max_examples=cases(20))
        @given(st.integers(0, 9))
        def test_property(n): nontrivial("even", n % TWO == 0)
        @samples("false-property")
        @given(st.integers(min_value=0))
        def test_false_property(n):
            note(json.dumps({"[red]ε": [n, "x" * 300]}, indent=1, ensure_ascii=False))
            assert n < 5
        @samples("trivial")
        @given(st.integers(0, 9))
        def test_trivial(n): nontrivial("large", n > 9)
        @samples("uncounted")
        @given(st.booleans())
        def test_uncounted(b): pass
        """,
    )
    return shared_suite.verify(jobs=2)


@pytest.mark.parametrize("name", VERDICTS)
def test_the_verdict(ledger, name):
    assert ledger[name].verdict == VERDICTS[name]


def test_counts_are_reported(ledger):
    checks = ledger["property"].to_dict()["checks"]
    assert [check["counts"] for check in checks] == [{}, {"even": {"nontrivial": 5, "cases": 10}}]


def test_the_note_of_the_smallest_case_comes_out_intact(ledger):
    failed = ledger["false-property"].checks[-1]
    expected = json.dumps({"[red]ε": [5, "x" * 300]}, indent=1, ensure_ascii=False)
    assert expected in failed.notes
    assert f"\n{expected}\n" in f"{failed.details}\n"


def test_a_check_points_to_its_line(ledger, shared_suite):
    check = ledger["property"].checks[-1]
    lines = (shared_suite.root / check.file).read_text(encoding="utf-8").splitlines()
    assert lines[check.line - 1] == '@samples("property")'


def test_unmarked_checks_and_uncollected_files_are_reported(ledger):
    record = ledger.to_dict()
    assert [(c["id"], c["outcome"]) for c in record["other_checks"]] == [
        ("proofs/test_endings.py::test_unmarked", "passed")
    ]
    assert set(record["uncollected"]) == {"proofs/test_absent.py", "proofs/test_broken.py"}
    assert "No module named 'absent'" in record["uncollected"]["proofs/test_broken.py"]


def test_an_optional_check_runs_on_request(ledger, shared_suite):
    assert ledger["last"].checked_by == ("exact",)
    asked = shared_suite.verify(["last", "true"], optional=["coq"], jobs=1)
    assert asked["last"].verdict == "failed"
    assert [check.excused for check in asked["true"].checks if check.optional] == [True]

"""What `check` tells its user: verdicts, explanations, reports and expected failures."""

import json
import re
import runpy
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from olive_verified import InputError
from olive_verified.conformance import check_functions, conformance_tests
from olive_verified.conformance.known_implementations import MISTAKES
from olive_verified.conformance.known_implementations.plain import KnownImplementation, PlainOlive

UNWEIGHTED = ("return K * residual", "return residual")
SUPPORTS = 'supports=["params", "olive", "oliver"]'
BAD, GOOD = "olive/elimination/positive-threshold", "olive/batches/stop-at-once"
BOTH = ["--case", BAD, "--case", GOOD]

posix = pytest.mark.skipif(sys.platform == "win32", reason="it splits a POSIX command")


@posix
def test_a_failure_explains_itself_and_can_be_replayed(cli, adapter):
    chosen = ["--case", "olive/elimination", "--seed", "7"]
    done = cli("check", "--json", "--fail-fast", *chosen, "--", *adapter(*UNWEIGHTED))
    (failure,) = done.record["failures"]
    assert (done.status, failure["case"], failure["rule"]) == (1, BAD, "elimination")
    # The estimate is phi + 2^-14, and half of it without the weight.
    for words in ("Algorithm 1, line 14", "0.06256103", "phi = 0.0625", "Permitted:", "Replay:"):
        assert words in failure["message"]
    replay = shlex.split(failure["replay"])
    again = cli(replay[1], "--json", *replay[2:]).record
    assert ([case["case"] for case in again["cases"]], again["failed"]) == ([BAD], 1)
    assert again["seed"] == 7


@pytest.mark.parametrize(
    ("name", "group"),
    [
        ("ForgetsImportanceWeight", "olive/elimination"),
        ("StopsAtEpsilon", "olive/termination"),
        ("BinaryLogarithms", "params"),
    ],
)
def test_the_likely_mistake_is_named(name, group):
    faulty = MISTAKES[name].adapter()
    report = check_functions(olive=faulty.olive, params=faulty.params, cases=[group])
    assert report.failures[0].likely_mistakes == [name]


def test_one_failure_names_no_mistake():
    faulty = MISTAKES["ForgetsImportanceWeight"].adapter().olive
    assert check_functions(olive=faulty, cases=[BAD]).failures[0].likely_mistakes == []


def test_a_fault_that_only_resembles_a_known_mistake_gets_no_hint(adapter):
    source = adapter("return K * residual", "return (1 if h else K) * residual")[-1]
    faulty = runpy.run_path(source)["olive"]
    failures = check_functions(olive=faulty, cases=["olive/elimination"]).failures
    assert len(failures) > 3
    assert not any(failure.likely_mistakes for failure in failures)


def test_a_generated_failure_is_shrunk():
    faulty = MISTAKES["ForgetsReward"].adapter()
    chosen = ["olive/generated/close-calls-*"]
    failure = check_functions(olive=faulty.olive, cases=chosen, max_failures=1).failures[0]
    assert "shrunk" in failure.message
    # A generated class starts with at least four functions.
    assert int(re.search(r"N = (\d+)", failure.message)[1]) <= 3


@posix
def test_state_that_outlives_a_run_is_noticed_and_replayed(cli, adapter):
    stale = (
        'theta, eta = task.get("theta", 0)',
        'theta, eta = vars(olive).setdefault("t", task.get("theta", 0))',
    )
    chosen = ["--case", "*/elimination/positive-threshold"]
    (failure,) = cli("check", "--json", *chosen, "--", *adapter(*stale)).record["failures"]
    assert "fresh process" in failure["message"]
    assert cli(*shlex.split(failure["replay"])[1:]).status == 1


def test_skipped_capabilities_are_shown(cli, adapter):
    command = adapter(SUPPORTS, 'supports=["oliver"]')
    done = cli("check", "--case", "*/stop-at-once", "--", *command)
    assert done.status == 0
    assert "Not checked: params, olive." in done.out
    assert "1 passed, 0 failed, 1 skipped" in done.out


def test_a_check_that_ran_nothing_does_not_pass(cli, adapter):
    assert cli("check", "--", *adapter(SUPPORTS, "supports=[]")).status == 3


def test_no_batch_exceeds_max_episodes(cli, adapter):
    command = adapter(
        SUPPORTS,
        f"{SUPPORTS}, max_episodes=8",
        '    send(op="collect"',
        '    assert episodes <= 8; send(op="collect"',
    )
    done = cli("check", "--case", "olive/*/at-threshold", "--case", GOOD, "--", *command)
    assert "2 passed, 0 failed, 1 skipped" in done.out
    assert "Passed in part 2" in done.out


def test_a_batch_of_endless_pieces_is_skipped_and_the_check_goes_on(cli, adapter):
    in_tens = (
        "olive(message, collect_from_checker)",
        "olive(message, lambda n, *policy: [e for done in range(0, n, 10) "
        "for e in collect_from_checker(min(10, n - done), *policy)])",
    )
    chosen = ["--case", "olive/counts/near-2-53", "--case", "oliver/rounds/late-stop"]
    record = cli("check", "--json", *chosen, "--", *adapter(*in_tens)).record
    assert [case["status"] for case in record["cases"]] == ["skipped", "passed"]
    assert "5,000 pieces" in record["cases"][0]["message"]


def test_the_deep_profile_adds_cases(cli):
    def listed(*options):
        return {record["case"] for record in cli("check", "--list", "--json", *options).records}

    deep = listed("--profile", "deep") - listed()
    assert deep == listed("--case", "olive/deep") > {"olive/deep/rounds"}
    assert cli("check", "--profile", "depp", "--", "x").status == 2


def test_a_message_is_short_at_a_long_horizon():
    faulty = MISTAKES["ExploresFirstLevel"].adapter().olive
    (failure,) = check_functions(olive=faulty, cases=["olive/scale/levels"]).failures
    assert "(level 1029)" in failure.message
    assert len(failure.message) < 700


def test_an_adapter_that_needs_a_rectangular_q_skips_nothing(cli, adapter):
    command = adapter("    H, K = len", "    assert len(set(map(len, q[0]))) == 1; H, K = len")
    done = cli("check", "--case", "*/unequal-levels", "--json", "--", *command)
    assert (done.status, done.record["passed"], done.record["skipped"]) == (0, 2, 0)


def test_reports_agree_and_keep_text_as_text(cli, adapter, tmp_path, validator):
    text = "]]><b a='1'>&amp; [red]é\x1b[2J\x00"
    crash = (
        f"    sys.stderr.buffer.write({text.encode()!r}); assert 'theta' not in task; H, K = len"
    )
    command = adapter(*UNWEIGHTED, "    H, K = len", crash, '"tutorial (Python)"', ascii(text))
    report, junit = tmp_path / "report.json", tmp_path / "junit.xml"
    files = ["--report", report, "--junit", junit]
    done = cli("check", *BOTH, "--case", "oliver/batches/stop-at-once", *files, "--", *command)
    assert "[red]é\\x1b[2J" in done.out
    assert "\x1b" not in done.out

    record = json.loads(report.read_text("utf-8"))
    validator("report-1").validate(record)
    assert (record["passed"], record["failed"], record["adapter"]["name"]) == (1, 2, text)
    (suite,) = ElementTree.parse(junit).getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "]]><b a='1'>&amp; [red]é\\x1b[2J\\x00" in suite.find("testcase/error").text


def test_expected_failures_from_writing_to_mending(cli, adapter, tmp_path, validator):
    path = tmp_path / "known.json"
    faulty = adapter(*UNWEIGHTED)
    assert cli("check", *BOTH, "--write-expected-failures", path, "--", *faulty).status == 1
    document = json.loads(path.read_text())
    validator("expected-failures-1").validate(document)
    assert list(document["cases"]) == [BAD]

    document["cases"] = {BAD: "our own reason", "olive/gone": "stale"}
    path.write_text(json.dumps(document), "utf-16")
    done = cli("check", "--json", *BOTH, "--expected-failures", path, "--", *faulty)
    assert (done.status, done.record["expected_failures"], done.record["passed"]) == (0, 1, 1)
    assert "olive/gone" in done.err
    cli("check", *BOTH, "--write-expected-failures", path, "--", *faulty)
    assert json.loads(path.read_text())["cases"][BAD] == "our own reason"

    done = cli("check", "--json", *BOTH, "--expected-failures", path, "--", *adapter())
    assert (done.status, done.record["failures"][0]["rule"]) == (1, "unexpected-pass")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no command"),
        (["--case", "olive/elimination/lader", "--", "x"], "olive/elimination/ladder"),
        (["--timeout", "nan", "--", "x"], "--timeout"),
        (["--seed", "-1", "--", "x"], "seed"),
        (["--junit", "no/such/folder.xml", "--", "x"], "cannot be written"),
        (["--expected-failures", __file__, "--", "x"], "test_check_command.py"),
    ],
)
def test_bad_usage(arguments, words, cli):
    done = cli("check", *arguments)
    assert done.status == 2
    assert words in done.err


def test_cases_can_be_listed(cli):
    records = cli("check", "--list", "--json", "--case", "olive/level").records
    assert "olive/level/only-one" in [record["case"] for record in records]
    assert all(record["about"] for record in records)


def test_a_function_cannot_swallow_its_violation():
    def swallows(task, collect):
        try:
            collect(1)
        except BaseException:
            return KnownImplementation(PlainOlive).adapter().olive(task, collect)

    assert check_functions(olive=swallows, cases=[GOOD]).failures[0].rule == "first-batch"


def test_no_function_makes_no_tests():
    with pytest.raises(InputError, match="no case would run"):
        conformance_tests()


@pytest.mark.slow
def test_one_line_makes_pytest_tests(adapter, tmp_path):
    source = adapter(*UNWEIGHTED)[-1]
    ladder = "olive/elimination/ladder"
    (tmp_path / "test_mine.py").write_text(
        "import runpy\n"
        "from olive_verified.conformance import conformance_tests\n"
        f"test_olive = conformance_tests(olive=runpy.run_path({source!r})['olive'], "
        f"cases={[BAD, GOOD, ladder, 'params']}, expected_failures={ {ladder: 'known'} })\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "1 failed, 1 passed, 1 xfailed" in done.stdout
    assert f"test_olive[{BAD}]" in done.stdout
    assert "Algorithm 1, line 14" in done.stdout

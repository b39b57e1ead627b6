"""The reference's own transcripts."""

import json
import warnings

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olive_verified as ov
from olive_verified import strategies
from olive_verified.conformance.audit import audit
from olive_verified.running import transcript as recorder

OLIVER = ("--algorithm", "oliver", "--theta", "0.001", "--eta", "0.0005")


@pytest.mark.parametrize("algorithm", [(), OLIVER], ids=["olive", "oliver"])
@pytest.mark.parametrize(
    "options",
    [
        ("--epsilon", "0.1"),
        ("--epsilon", "1e-7"),
        ("--sampler", "episodes", "--epsilon", "0.8"),
        ("--sampler", "episodes", "--n-est", 50, "--n-eval", 9000, "--n", 70000, "--phi", "0.05"),
        ("--stop-threshold", "0.5"),
    ],
    ids=["counts", "beyond-2^64", "episodes", "small-batches", "own-threshold"],
)
def test_they_pass_and_recording_changes_nothing(cli, crossing, root, tmp_path, algorithm, options):
    path, run = tmp_path / "run.jsonl", ("run", crossing, "--json", *algorithm, *options)
    result = cli(*run, "--transcript", path).record
    assert result == cli(*run).record

    done = cli("audit", path, "--problem", crossing, "--json")
    assert (done.status, done.err) == (0, "")
    assert done.record["claims_theorem_1"] == ("--epsilon" in options)
    assert done.record["function"] == result["function"]
    assert done.record["rounds"] == len(result["rounds"]) > 1
    truth = done.record["truth"]
    assert (truth["best_valid"], truth["survived"]) == (3, True)
    assert truth["policy_value"] == pytest.approx(result["policy_value"])
    assert len(truth["deviations"]) == 2 * len(result["rounds"])

    schema = json.loads((root / "olive_verified/schemas/transcript-1.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    assert all(validator.is_valid(json.loads(line)) for line in path.read_text().splitlines())


@pytest.mark.slow
@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(
    strategies.problems() | strategies.decoy_problems(),
    st.sampled_from([{}, {"algorithm": "oliver", "theta": 0.002, "eta": 0.001}]),
    st.sampled_from([None, "counts", "episodes"]),
    st.booleans(),
)
def test_every_step_is_permitted_on_generated_problems(
    tmp_path_factory, problem, method, few, exact
):
    path, problem = tmp_path_factory.mktemp("run") / "run.jsonl", problem.converted(exact=exact)
    # Tiny batches put estimates on thresholds, and predictions in ties.
    sizes = {"n_est": 2, "n_eval": 4, "n": 8, "phi": 0.25, "max_rounds": 8} if few else {}
    with warnings.catch_warnings(action="ignore", category=ov.OliveWarning):
        run = ov.run(problem, sampler=few or "counts", transcript=path, **method, **sizes)
    result = audit(path, problem=problem)
    assert (result.violation, result.function) == (None, run.function)
    assert result.finished == (run.status != ov.Status.ROUND_LIMIT)
    assert all(found.held for found in result.truth.deviations)
    assert few or result.truth.holds


def test_a_long_horizon_passes_but_not_against_another_model(cli, tmp_path):
    path, lake = tmp_path / "run.jsonl", ("gym:FrozenLake-v1", "--horizon", 12)
    assert cli("run", *lake, "--functions", 20, "--epsilon", 0.02, "--transcript", path).status == 0
    assert cli("audit", path, "--problem", *lake).status == 0
    other = cli("audit", path, "--problem", *lake, "--env-arg", "success_rate=0.4")
    assert (other.status, "A bound failed" in other.out) == (1, True)


def test_the_tight_schedule_passes_under_its_own_threshold(cli, crossing, tmp_path):
    run = cli("run", crossing, "--schedule", "tight", "--transcript", tmp_path / "t", "--json")
    done = cli("audit", tmp_path / "t", "--problem", crossing, "--json")
    assert (done.status, done.record["claims_theorem_1"]) == (0, False)
    assert done.record["stop_threshold"] == run.record["schedule"]["stop_threshold"]


def test_a_changed_count_breaks_the_claim_to_theorem_1(crossing, tmp_path):
    ov.run(ov.load(crossing), transcript=tmp_path / "run.jsonl")
    opening, *rest = map(json.loads, (tmp_path / "run.jsonl").read_text().splitlines())
    result = audit([opening | {"n": opening["n"] - 2}, *rest])
    assert (result.violation.rule, result.line) == ("parameters", 1)


def test_the_round_limit_leaves_an_unfinished_transcript(cli, crossing, tmp_path):
    assert cli("run", crossing, "--max-rounds", 2, "--transcript", tmp_path / "t").status == 1
    done = cli("audit", tmp_path / "t", "--json")
    assert (done.status, done.record["rounds"], done.record["violation"]) == (3, 2, None)


@pytest.mark.parametrize(
    "options",
    [("--exact",), ("--algorithm", "guess-m"), ("--class", "chain"), ("--runs", 2)],
    ids=lambda options: options[0],
)
def test_what_the_format_cannot_hold_is_refused(cli, crossing, tmp_path, options):
    done = cli("run", crossing, "--transcript", tmp_path / "t", *options)
    assert (done.status, "transcript" in done.err) == (2, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_VALUES", 31), ("MAX_STEPS", 4), ("MAX_BYTES", 1000)]
)
def test_a_run_beyond_a_limit_is_refused(cli, crossing, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(recorder, limit, value)
    done = cli("run", crossing, "--transcript", tmp_path / "t")
    assert (done.status, "limit" in done.err, list(tmp_path.iterdir())) == (2, True, [])


def test_only_a_transcript_is_overwritten(cli, write, document, tmp_path):
    path = write(document)
    for target in (path, tmp_path, tmp_path / "absent" / "t"):
        assert cli("run", path, "--transcript", target).status == 2
    assert json.loads(path.read_text()) == document
    assert [cli("run", path, "--transcript", tmp_path / "t").status for _ in range(2)] == [0, 0]

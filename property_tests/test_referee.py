"""The Python referee, against the test vectors and against the referee that is proved in Coq."""

import functools
import json
import shutil
from collections import Counter
from importlib.resources import files

import pytest
from hypothesis import given, seed, settings

from olive_verified import load, run
from olive_verified.conformance import known_implementations, referee
from olive_verified.conformance.audit import audit
from olive_verified.conformance.audit.proved.judging import judge
from olive_verified.conformance.audit.proved.samples import SampledRun
from olive_verified.conformance.cases import select
from olive_verified.conformance.evidence import Functions
from olive_verified.conformance.known_implementations import MISTAKES, defined_in, permitted
from olive_verified.conformance.known_implementations.plain import KnownImplementation, PlainOlive
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, run_seed

from . import transcripts

AGREEMENT = "reference-referee/agreement"
agreement = evidence(AGREEMENT, kind="tested", tools=["coq"], optional=True)

RULES = (
    *("first-batch", "optimism", "evaluation-batch", "termination", "output"),
    *("level", "exploration-batch", "elimination", "roll-in"),
)


def audited(transcript):
    ended = transcript[-1]["op"] in ("return", "stop")
    return audit(transcript if ended else [*transcript, {"op": "stop"}])


def assert_the_vectors_are_judged_rightly():
    for right, wrong in transcripts.of_vectors():
        assert audited(right).verdict == "passed", "the referee errs"
        assert audited(wrong).line == len(wrong), "the referee errs"


@evidence("reference-referee", kind="tested")
def test_it_passes_each_vector_and_fails_its_mistake():
    """The vectors' answers were worked out in fractions, by other code."""
    assert_the_vectors_are_judged_rightly()


@false_neighbour("reference-referee", reason="the referee errs")
def test_a_referee_without_the_factor_k(monkeypatch):
    true = Functions.estimates
    monkeypatch.setattr(Functions, "estimates", lambda q, *data: true(q, *data) / q.actions)
    assert_the_vectors_are_judged_rightly()


def assert_they_agree(tried):
    """Coq must not fail what Python passes, nor pass a step that Python fails.

    Returns how often each verdict of Coq's occurred with each broken rule, or with None.
    """
    if shutil.which("coqc") is None:
        pytest.skip("coqc is not on the path")
    trials = []
    for transcript in tried:
        result = audited(transcript)
        if result.violation:
            trials.append((transcript[: result.line - 1], None))
        trials.append((transcript[: result.line], result.violation))
    verdicts = judge([SampledRun(opening, steps) for (opening, *steps), _ in trials])
    found = Counter()
    for (transcript, violation), verdict in zip(trials, verdicts, strict=True):
        assert verdict != ("passed" if violation else "failed"), (
            f"the referees disagree. Coq's verdict is {verdict}, and Python's is {violation}:\n"
            + "\n".join(map(json.dumps, transcript))[:10_000]
        )
        nontrivial("Coq's verdict does not rest on the tolerance", verdict != "too-close")
        found[verdict, violation and violation.rule] += 1
    return found


@functools.cache
def scenarios(case):
    """Those that are runs in batches. The seed is the one for which caught_by.json holds."""
    in_batches = {"olive", "oliver"} & set(case.needs)
    return [scenario for scenario in case.scenarios(0) if scenario.provider] if in_batches else []


def values_in(scenario):
    q = scenario.opening["q"]
    return len(q) * sum(map(len, q[0])) * len(q[0][0][0])


@agreement
@pytest.mark.filterwarnings("ignore:The schedule was overridden")
def test_on_the_references_runs(tmp_path):
    def recorded(name, **options):
        run(load(f"zoo:{name}"), transcript=tmp_path / "run.jsonl", seed=run_seed(), **options)
        return list(map(json.loads, (tmp_path / "run.jsonl").read_text("utf-8").splitlines()))

    tried = [
        recorded(name, **options)
        for name in ("combination-lock", "tabular", "low-rank", "reactive-pomdp")
        for options in (
            {},
            {"algorithm": "oliver", "theta": 0.0002, "eta": 0.0001},
            {"stop_threshold": 0.01, "n_est": 20, "n_eval": 30, "n": 50, "phi": 0.05},
        )
    ]
    nontrivial("a run has several rounds", any(audited(run).rounds > 2 for run in tried))
    assert {rule for _, rule in assert_they_agree(tried)} == {None}


@agreement
def test_on_the_designed_cases():
    plain = KnownImplementation(PlainOlive).adapter()
    tried = [
        transcripts.played(plain, scenario)[0] for case in select() for scenario in scenarios(case)
    ]
    assert assert_they_agree(tried) == {("passed", None): len(tried)}


@agreement
def test_on_the_permitted_implementations():
    """On the small cases. A run that several of them make is judged once."""
    adapters = [
        known.adapter() for known in defined_in(permitted).values() if known.concerns("olive")
    ]
    quick = (s for case in select() if "/scale/" not in case.id for s in scenarios(case))
    tried = {}
    for index, scenario in enumerate(s for s in quick if values_in(s) <= 100):
        for adapter in adapters:
            transcript, _ = transcripts.played(adapter, scenario)
            tried[index, json.dumps(transcript[1:])] = transcript
    found = assert_they_agree(tried.values())
    assert found.keys() == {("passed", None), ("too-close", None)}


@agreement
def test_on_the_faulty_implementations():
    """Each on a case that it is known to fail."""
    caught_by = json.loads((files(known_implementations) / "caught_by.json").read_text("utf-8"))

    def failure(known):
        adapter, (case,) = known.adapter(), select(caught_by[known.name][0])
        runs = (transcripts.played(adapter, scenario) for scenario in scenarios(case))
        return next(transcript for transcript, rule in runs if rule)

    found = assert_they_agree(failure(one) for one in MISTAKES.values() if one.concerns("olive"))
    assert {rule for verdict, rule in found if verdict == "failed"} >= set(RULES) - {"roll-in"}


@agreement
def test_on_the_vectors():
    tried = [transcript for pair in transcripts.of_vectors() for transcript in pair]
    assert all(verdict != "too-close" for verdict, _ in assert_they_agree(tried))


def generated(count, start):
    """Drawn first and judged together, since each call of Coq takes a second."""
    drawn = []

    @seed(start)
    @settings(max_examples=count)
    @given(transcripts.near_thresholds())
    def keep(transcript):
        drawn.append(transcript)

    keep()
    return drawn


@evidence(AGREEMENT, kind="tested", tools=["coq", "hypothesis"], optional=True)
def test_on_generated_runs_near_the_thresholds():
    found = assert_they_agree(generated(cases(1500), run_seed()))
    nontrivial("only the tolerance permits a run", found["too-close", None])
    for rule in ("optimism", "termination", "level", "elimination", "roll-in"):
        nontrivial(f"both find the rule {rule} broken", found["failed", rule])


@false_neighbour(AGREEMENT, tools=["coq"], optional=True, reason="the referees disagree")
@pytest.mark.parametrize("tolerance", [2e-9, -1e-12], ids=["too-lenient", "too-strict"])
def test_a_referee_with_another_tolerance(tolerance, monkeypatch):
    monkeypatch.setattr(referee, "TOLERANCE", tolerance)
    assert_they_agree(generated(300, 0))

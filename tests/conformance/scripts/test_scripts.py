"""Scripts that play their own episodes: right ones pass, and wrong ones are stopped."""

import json
import random
import shutil

import gymnasium
import numpy as np
import pytest

from olive_verified import InputError
from olive_verified.conformance import check_script, conformance_tests
from olive_verified.conformance.adapters import InProcess
from olive_verified.conformance.cases import select
from olive_verified.conformance.cases.plan import RunPlan
from olive_verified.conformance.known_implementations import MISTAKES

from .faulty import DRAW, EXPLORE, GREEDY, SAMPLING_FAULTS, edited
from .styles import STYLES, as_script

FREE_CHOICES = [
    *("script/sampling/[bru]*", "script/sampling/several-levels", "script/optimism/*tie*"),
    *("script/*/at-threshold*", "script/precision/within-tolerance", "script/shape/one-*"),
    *("script/shape/degenerate*", "script/shape/near*", "script/generated/shared-[01]"),
]
"""The cases that leave a script a choice, or that hide it."""

COUNTS_ONLY = ("PredictsWithoutCounts", "SelfErrorWithoutCounts", "EstimatesWithoutCounts")
INVISIBLE = (*COUNTS_ONLY, "DividesByEntries", "CapsBatches", "CountsWrapAt32Bits")
"""No fault at all where episodes come one by one, and a few thousand at most."""

ACROSS_RUNS = ("KeepsSurvivorsAcrossRuns", "CachesPredictionsAcrossRuns")


def passes(report):
    return report.verdict == "passed" or pytest.fail(report.failures[0].message)


@pytest.mark.slow
def test_the_tutorial_passes_every_case_and_is_called_once_for_each():
    olive, calls = edited(), []

    def script(env, task):
        q = np.array(task["q"])
        assert 0 <= q.min() <= q.max() <= 1
        assert ((q == q.max(axis=3, keepdims=True)).sum(axis=3) == 1).all()
        calls.append(q.shape)
        return olive(env, task | {"q": q})

    report = check_script(script)
    assert passes(report)
    assert len(calls) == len(report.having("passed")) == len(select(["script"]))


@pytest.mark.slow
@pytest.mark.parametrize("name", STYLES)
def test_another_style_passes(name):
    assert passes(check_script(STYLES[name], cases=FREE_CHOICES, seed=1))


def test_a_batch_that_ends_before_its_plan_is_no_false_alarm(monkeypatch):
    """That is rare bad luck. With so little padding it is the rule."""
    short = property(lambda plan: 64 if plan.script and plan.actions > 1 else plan.n)
    monkeypatch.setattr(RunPlan, "played_n", short)
    cases = ["script/level", "script/rounds/late-stop", "script/generated/close-calls-[0-3]"]
    assert passes(check_script(STYLES["streaming"], cases=cases))


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLING_FAULTS)
def test_a_sampling_fault_fails_its_named_case(name, assert_caught):
    assert_caught(f"script/{name}", InProcess(script=edited(*SAMPLING_FAULTS[name])))


@pytest.mark.slow
def test_every_known_mistake_of_olive_fails_as_a_script(assert_caught, caught_by):
    for name, mistake in MISTAKES.items():
        if caught_by[name][0].startswith("olive/") and name not in (*INVISIBLE, *ACROSS_RUNS):
            assert_caught(f"script/{name}", InProcess(script=as_script(mistake.adapter().olive)))


@pytest.mark.parametrize("name", ACROSS_RUNS)
def test_what_a_script_keeps_from_the_last_run_is_found(name):
    faulty = as_script(MISTAKES[name].adapter().olive)
    assert check_script(faulty, cases=["script/rounds/nearly-equal-classes*"]).verdict == "failed"


def test_a_mistake_is_named_from_the_episodes():
    faulty = edited("K * (a[h]", "(a[h]")
    failures = check_script(faulty, cases=["script/elimination"]).failures
    assert failures[0].likely_mistakes == ["ForgetsImportanceWeight"]


def test_a_sampling_fault_is_not_taken_for_a_known_mistake():
    faulty = edited(GREEDY, "policy[f, 0, x]\n")
    failures = check_script(faulty, cases=["script/elimination"]).failures
    assert len(failures) > 3
    assert not any(failure.likely_mistakes for failure in failures)


def test_a_script_is_stopped_at_its_first_wrong_step_whatever_it_catches():
    reached = []

    def script(env, task):
        for _ in range(task["n_est"] + 1):
            x, _ = env.reset()
        row = task["q"][0][0][x]
        try:
            env.step(row.index(min(row)))
        except Exception:
            reached.append("handler")
        reached.append("next line")

    (failure,) = check_script(script, cases=["script/sampling/roll-in"]).failures
    assert (failure.rule, reached) == ("roll-in", [])
    assert "in episode 1 of the evaluation batch" in failure.message


def test_the_environment_is_gymnasiums():
    seen = []

    def script(env, task):
        x, info = env.reset(seed=3)
        steps = [env.step(env.action_space.sample()) for _ in task["q"][0]]
        seen.extend([env, task["q"][0][0], [x, *(step[0] for step in steps)], info, steps])

    check_script(script, cases=["script/sampling/roll-in"])
    env, table, contexts, info, steps = seen
    assert isinstance(env, gymnasium.Env)
    assert env.observation_space == gymnasium.spaces.Discrete(len(table))
    assert env.action_space == gymnasium.spaces.Discrete(len(table[0]))
    assert all(map(env.observation_space.contains, contexts))
    assert info == {}
    assert [step[2:] for step in steps] == [(False, False, {})] * 2 + [(True, False, {})]


def test_the_environments_random_numbers_follow_the_seed():
    def draws(seed):
        seen = []

        def script(env, _):
            seen.extend([*(env.action_space.sample() for _ in range(9)), env.np_random.random()])

        check_script(script, cases=["script/sampling/roll-in"], seed=seed)
        return seen

    assert draws(1) == draws(1) != draws(2)


@pytest.mark.parametrize("draw", ["env.np_random.integers(K)", "float(rng.integers(K))"])
def test_other_ways_to_draw_pass(draw):
    assert passes(check_script(edited(DRAW, draw), cases=["script/sampling/roll-in*"]))


def test_stray_resets_and_actions_never_break_the_checker():
    rng = random.Random(0)

    def erratic(env, task):
        olive, step = edited(), env.step

        def slip(action):
            if rng.random() < 0.002:
                env.reset()
            return step(env.action_space.sample() if rng.random() < 0.004 else action)

        env.step = slip
        return olive(env, task)

    report = check_script(erratic, cases=FREE_CHOICES, max_failures=None)
    assert {"roll-in", "elimination", "exploration-batch"} <= {one.rule for one in report.failures}


def test_the_cases_come_as_pytest_tests():
    ids = ["script/sampling/batch-sizes", "script/sampling/roll-in"]
    test = conformance_tests(script=edited(EXPLORE, EXPLORE.replace("level", "0")), cases=ids)
    good, bad = test.pytestmark[0].args[1]
    test(good)
    with pytest.raises(pytest.fail.Exception, match="Algorithm 1, line 11"):
        test(bad)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [({"olive": 3}, "^olive: "), ({"olive": len, "cases": ["params"]}, "none of them is for")],
)
def test_bad_arguments(arguments, words):
    with pytest.raises(InputError, match=words):
        check_script(**arguments)


@pytest.mark.skipif(shutil.which("node") is None, reason="node is not installed")
def test_an_adapter_opts_into_reset_and_step(cli, root, tmp_path, validator):
    script = root / "examples" / "adapters" / "script.js"
    chosen = ["--case", "script/shape/degenerate", "--json"]
    done = cli("check", *chosen, "--trace", "--", "node", script)
    assert (done.status, done.record["passed"]) == (0, 1)
    for line in set(done.err.splitlines()):
        side = "to_adapter" if line[0] == ">" else "from_adapter"
        validator("protocol-1", side).validate(json.loads(line[2:]))

    faulty = tmp_path / "faulty.js"
    faulty.write_text(script.read_text("utf-8").replace('"reset" }', '"reset", seed: 5 }'), "utf-8")
    record = cli("check", *chosen, "--", "node", faulty).record
    assert [failure["rule"] for failure in record["failures"]] == ["fresh-episodes"]
    validator("report-1").validate(record)


def test_another_adapter_hears_nothing_of_scripts(cli, adapter):
    record = cli("check", "--json", "--case", "*/stop-at-once", "--", *adapter()).record
    assert (record["passed"], record["skipped"]) == (2, 0)
    done = cli("check", "--case", "script/batches", "--", *adapter())
    assert (done.status, 'does not support "script"' in done.out) == (3, True)

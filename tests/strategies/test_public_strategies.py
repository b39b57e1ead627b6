"""The strategies reach what they promise, shrink to readable cases, and refuse bad options."""

import json
import re
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import Phase, find, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from olive_verified import Problem, analyze, load, mdp, run
from olive_verified.formats.problem_writer import dumps
from olive_verified.functions.optimal import optimal_q
from olive_verified.strategies import (
    decoy_problems,
    distributions,
    function_classes,
    problems,
    process_documents,
    processes,
    rewards,
    unit_fractions,
)


def found(strategy, condition, *, shrink=False):
    phases = [Phase.generate, Phase.shrink] if shrink else [Phase.generate]
    options = settings(max_examples=300, phases=phases, database=None)
    return find(strategy, condition, settings=options, random=Random(0))


def states(document):
    return [state for level in document["levels"] for state in level.values()]


def richest_total(document):
    later = {None: 0}
    for level in reversed(document["levels"]):
        later = {
            name: max(
                Fraction(outcome["r"]) + later[outcome.get("next")]
                for context, p in state["emit"].items()
                for law in (state.get("step") or state["step_by_context"][context]).values()
                for outcome in law
                if "0" not in (p, outcome["p"])
            )
            for name, state in level.items()
        }
    return max(later[name] for name, p in document["start"].items() if p != "0")


def has_unreachable_state(document):
    if len(document["levels"]) < 2:
        return False
    first = json.dumps(document["levels"][0])
    return any(f'"next": "{name}"' not in first for name in document["levels"][1])


DOCUMENT_FEATURES = {
    "outcomes by context": lambda one: any("step_by_context" in state for state in states(one)),
    "an impossible outcome": lambda one: '"p": "0"' in json.dumps(one),
    "an impossible context": lambda one: any("0" in s["emit"].values() for s in states(one)),
    "an impossible start": lambda one: "0" in one["start"].values(),
    "a random start": lambda one: "1" not in one["start"].values(),
    "an unreachable state": has_unreachable_state,
    "rewards that add up to 1": lambda one: (
        richest_total(one) == 1 and '"r": "1"' not in json.dumps(one)
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("feature", DOCUMENT_FEATURES)
def test_documents_reach(feature):
    assert richest_total(found(process_documents(), DOCUMENT_FEATURES[feature])) <= 1


def shares_a_context(process):
    return not all(level.reveals_state for level in process.levels)


def has_a_tie(problem):
    tops = [q == q.max(axis=-1, keepdims=True) for q in problem.table.q]
    return any(
        ((top & (q > 0)).sum(axis=-1) > 1).any()
        for top, q in zip(tops, problem.table.q, strict=True)
    )


def has_a_poor_valid_function(problem):
    analysis = analyze(problem)
    return len({analysis.policy_values[f] for f in analysis.valid}) > 1


PROBLEM_FEATURES = {
    "a shared context": lambda problem: shares_a_context(problem.process),
    "a tie between positive values": has_a_tie,
    "a valid function that is not optimal": has_a_poor_valid_function,
    "no valid function": lambda problem: not analyze(problem).valid,
    "three rounds": lambda problem: len(run(problem).rounds) >= 3,
}


@pytest.mark.slow
@pytest.mark.parametrize("feature", PROBLEM_FEATURES)
def test_problems_reach(feature):
    assert isinstance(found(problems(), PROBLEM_FEATURES[feature]), Problem)


def test_markovian_contexts_may_be_shared():
    assert shares_a_context(found(processes(contexts="markov"), shares_a_context))


@settings(max_examples=25)
@given(st.sampled_from(["states", "markov"]).flatmap(lambda c: problems(processes(contexts=c))))
def test_markovian_problems_have_a_valid_function(problem):
    assert analyze(problem).valid


@settings(max_examples=15)
@given(
    problems(
        processes(min_horizon=2, max_horizon=2, min_actions=3, min_states=2, max_contexts=1),
        min_functions=3,
        max_functions=4,
    )
)
def test_bounds_are_kept(problem):
    assert (problem.process.horizon, len(problem.process.actions)) == (2, 3)
    assert len(problem.table) in (3, 4)
    for level in problem.process.levels:
        assert len(level.states) in (2, 3)
        assert len(level.contexts) == 1


@settings(max_examples=15)
@given(decoy_problems(), st.sampled_from(["1/2", "1/100"]))
def test_each_decoy_takes_a_round(problem, epsilon):
    horizon, size = problem.process.horizon, len(problem.process.actions)
    result = run(problem, epsilon=epsilon)
    assert len(result.rounds) - 1 == (horizon - 1) * size + 1
    assert analyze(problem).valid == (result.function,)


@settings(max_examples=25)
@given(distributions(3), distributions(3, min_weight=1), rewards(horizon=5), unit_fractions())
def test_building_blocks_stay_in_range(sparse, dense, reward, fraction):
    assert sum(sparse) == sum(dense) == 1
    assert min(sparse) >= 0
    assert min(dense) >= Fraction(1, 7)
    assert 0 <= reward <= Fraction(1, 5)
    assert 4 * fraction in range(5)


@pytest.mark.slow
def test_a_random_reward_shrinks_to_one_coin():
    def pays_at_random(process):
        return any(
            level.outcomes.sizes.max() > 1 and level.reward.any() for level in process.levels
        )

    (level,) = found(processes(), pays_at_random, shrink=True).levels
    assert (len(level.states), len(level.contexts), level.actions) == (1, 1, 1)
    assert list(level.outcomes.probability) == [Fraction(1, 2)] * 2
    assert sorted(level.reward) == [0, Fraction(1, 4)]


@pytest.mark.slow
def test_a_poor_valid_function_shrinks_to_a_bandit():
    problem = found(problems(), has_a_poor_valid_function, shrink=True)
    (level,) = problem.process.levels
    assert (len(level.states), level.actions, len(problem.table)) == (1, 2, 2)


def test_classes_shrink_to_the_optimal_q_function():
    transition = [[["1/2", "1/2"], [0, 1]], [[1, 0], [0, 1]]]
    process = mdp([1, 0], transition, [[0, "1/8"], ["1/2", "1/4"]], horizon=2, exact=True)
    table = found(function_classes(process), lambda _: True, shrink=True)
    assert [q.tolist() for q in table.q] == [[q.tolist()] for q in optimal_q(process)]


@settings(max_examples=20)
@given(problems() | decoy_problems(), st.integers(0, 99))
def test_the_file_of_a_problem_repeats_its_run(problem, seed):
    again = load(json.loads(dumps(problem)), exact=True)
    assert dumps(again) == dumps(problem)
    assert np.array_equal(*(analyze(one, matrices=True).errors for one in (problem, again)))
    options = {"sampler": "counts", "seed": seed, "n": 20, "n_eval": 20, "max_rounds": 4}
    assert run(again, **options) == run(problem, **options)


def test_a_failure_prints_a_file_that_fails_again(tmp_path):
    @settings(phases=[Phase.generate])
    @given(problems())
    def everything_is_valid(problem):
        assert len(analyze(problem).valid) == len(problem.table), "one is invalid"

    with pytest.raises(AssertionError, match="one is invalid") as failure:
        everything_is_valid()
    (text,) = (note for note in failure.value.__notes__ if note.startswith("{"))
    (tmp_path / "case.json").write_text(text)
    problem = load(tmp_path / "case.json", exact=True)
    assert len(analyze(problem).valid) < len(problem.table)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: processes(min_horizon=4), "min_horizon=4 is above max_horizon=3"),
        (lambda: processes(max_outcomes=0), "max_outcomes=0"),
        (lambda: processes(max_states=2.5), "max_states=2.5"),
        (lambda: processes(contexts="hidden"), "contexts='hidden'"),
        (lambda: problems(min_functions=0), "min_functions=0"),
        (lambda: problems(3), "must be a strategy"),
        (lambda: decoy_problems(min_states=5), "min_states=5"),
        (lambda: distributions(0), "size=0"),
        (lambda: distributions(2, max_weight=0), "max_weight=0"),
        (lambda: rewards(horizon=0), "horizon=0"),
        (lambda: function_classes(mdp([1], [[[1]]], [[0]], horizon=1)), "exact arithmetic"),
    ],
)
def test_impossible_requests_are_refused(make, message):
    with pytest.raises(InvalidArgument, match=message):
        make()


def rank(problem, type):
    return max(analyze(problem, type=type).ranks)


def most(problem, part):
    return max(len(getattr(level, part)) for level in problem.process.levels)


# Each is true of MDPs, or of the smallest problems.
SUBTLY_FALSE = {
    "the Q-type rank is at most S·K": lambda p: (
        rank(p, "q") <= most(p, "states") * len(p.process.actions)
    ),
    "the Q-type rank is at most contexts·K": lambda p: (
        rank(p, "q") <= most(p, "contexts") * len(p.process.actions)
    ),
    "the rank is at most the contexts": lambda p: rank(p, "v") <= most(p, "contexts"),
    "the rank is at most 2": lambda p: rank(p, "v") <= 2,
    "the Q-type rank is at most 5": lambda p: rank(p, "q") <= 5,
}


@pytest.mark.slow
@pytest.mark.parametrize("claim", SUBTLY_FALSE)
def test_a_hundred_default_problems_refute(claim):
    @seed(0)
    @settings(max_examples=100, phases=[Phase.generate])
    @given(problems())
    def holds(problem):
        assert SUBTLY_FALSE[claim](problem), claim

    with pytest.raises(AssertionError, match=re.escape(claim)):
        holds()

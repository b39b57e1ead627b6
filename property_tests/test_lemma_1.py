"""Lemma 1: a function overestimates its own policy by the sum of its errors under that policy."""

from hypothesis import given, settings

from olive_verified import analyze
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.strategies import problems, processes

from .harness import oracle_of, refute

BRANCHING = processes(min_horizon=2, max_horizon=4, min_actions=2, min_states=2)
PROBLEMS = problems(BRANCHING, min_functions=2, max_functions=3)


def telescopes(problem, *, roll_in=lambda f: f, first_level=0):
    oracle, analysis = oracle_of(problem), analyze(problem, matrices=True)
    levels = range(first_level, oracle.horizon)
    terms = [[oracle.error(f, roll_in(f), h) for h in levels] for f in oracle.functions]
    for f in oracle.functions:
        assert oracle.predicted_value(f) - oracle.policy_value(f) == sum(terms[f]), (
            "the sum differs"
        )
        loss = analysis.predicted_values[f] - analysis.policy_values[f]
        assert loss == sum(analysis.errors[h][roll_in(f), f] for h in levels) == sum(terms[f])
    return terms


@evidence("lemma-1/computed", kind="tested", tools=["hypothesis", "exact"])
@settings(max_examples=cases(40))
@given(PROBLEMS)
def test_the_errors_telescope(problem):
    terms = telescopes(problem)
    nontrivial("errors of both signs", any(min(row) < 0 < max(row) for row in terms))
    nontrivial("a state is hidden", not all(one.reveals_state for one in problem.process.levels))


@false_neighbour("lemma-1/computed", tools=["hypothesis", "exact"])
def test_they_do_not_telescope_under_another_roll_in():
    refute(
        lambda problem: telescopes(problem, roll_in=lambda f: 0), PROBLEMS, match="the sum differs"
    )


@false_neighbour("lemma-1/computed", tools=["hypothesis", "exact"])
def test_they_do_not_telescope_without_the_first_level():
    refute(lambda problem: telescopes(problem, first_level=1), PROBLEMS, match="the sum differs")

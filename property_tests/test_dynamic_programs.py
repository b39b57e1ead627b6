"""The package's dynamic programs, against the oracle's list of all trajectories."""

import json
from collections import Counter
from functools import partial

import numpy as np
import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from olive_verified import Problem, analyze, load, with_history, with_window
from olive_verified.functions.optimal import optimal_q
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.strategies import (
    decoy_problems,
    note_problem,
    problems,
    process_documents,
    processes,
)

from .harness import in_floats, oracle_of, refute
from .oracle import Oracle, uniform

CLAIM = "reference-dynamic-programs"
TOOLS = ["hypothesis", "exact"]
PROBLEMS = problems(
    processes(min_horizon=2, min_actions=2, min_states=2), min_functions=5, max_functions=5
)


def bare(**options):
    """Problems without functions, small enough to list every sequence of actions."""
    return processes(max_actions=2, **options).map(Problem).map(note_problem)


def analysis_agrees(problem, oracle, type, *, oracle_type=None):
    expected = oracle_type or type
    for version, tolerance in ((problem, 0), (in_floats(problem), 1e-12)):
        analysis = analyze(version, type=type, matrices=True)
        for found, wanted in (
            (analysis.predicted_values, [oracle.predicted_value(f) for f in oracle.functions]),
            (analysis.policy_values, [oracle.policy_value(f) for f in oracle.functions]),
            (analysis.errors, oracle.errors(expected)),
        ):
            assert np.shape(found) == np.shape(wanted)
            assert np.abs(np.array(found) - np.array(wanted)).max() <= tolerance, (
                "the numbers differ"
            )
        assert list(analysis.valid) == oracle.valid(expected)
        assert list(analysis.ranks) == oracle.ranks(expected)
        best = oracle.best_valid_value(expected)
        if best is None:
            assert analysis.best_valid_value is None
        else:
            assert abs(analysis.best_valid_value - best) <= tolerance


@evidence(f"{CLAIM}/analysis", kind="tested", tools=TOOLS)
@settings(max_examples=cases(50))
@given(
    PROBLEMS
    | problems(max_functions=5)
    | decoy_problems(min_horizon=2, max_horizon=2, min_states=2)
)
def test_values_errors_validity_and_ranks(problem):
    oracle = oracle_of(problem)
    analysis_agrees(problem, oracle, "v")
    analysis_agrees(problem, oracle, "q")
    nontrivial("some functions are valid, not all", 0 < len(oracle.valid()) < len(problem.table))
    nontrivial("a rank is above 1", max(oracle.ranks()) > 1)
    nontrivial("the two types differ in rank", oracle.ranks("v") != oracle.ranks("q"))
    nontrivial("a state is hidden", not all(one.reveals_state for one in problem.process.levels))


@false_neighbour(f"{CLAIM}/analysis", tools=TOOLS)
def test_one_type_of_error_does_not_pass_for_the_other():
    def confused(problem):
        analysis_agrees(problem, oracle_of(problem), "v", oracle_type="q")

    refute(confused, PROBLEMS, match="the numbers differ")


@evidence(f"{CLAIM}/files", kind="tested", tools=TOOLS)
@settings(max_examples=cases(40))
@given(process_documents(max_actions=2))
def test_reading_and_writing_keep_the_law_of_trajectories(document):
    note(json.dumps(document))
    law = Oracle(document).trajectories(uniform)
    assert oracle_of(load(document, exact=True)).trajectories(uniform) == law
    assert sum(law.values()) == 1
    nontrivial("an outcome has probability 0", '"p": "0"' in json.dumps(document))
    nontrivial("outcomes depend on the context", "step_by_context" in json.dumps(document))


def history(past, *, rewards=True):
    """The name of the context (x, a, r, ..., x)."""
    spelt = [f"a{part}" if i % 3 == 1 else str(part) for i, part in enumerate(past)]
    return " ".join(part for i, part in enumerate(spelt) if rewards or i % 3 != 2)


def window(past, width):
    return " ".join(past[::3][-width:])


def optimal_q_agrees(process, oracle, name):
    """`name` gives the context of `process` that a history of the oracle's ends in."""
    expected = oracle.optimal_q()
    exact, rounded = optimal_q(process), optimal_q(process.converted(exact=False))
    for past, values in expected.items():
        h = len(past) // 3
        context = process.levels[h].contexts.index(name(past))
        assert list(exact[h][context]) == values, "Q* differs"
        assert list(rounded[h][context]) == pytest.approx(values, abs=1e-12)
    return any(len(set(values)) > 1 for past, values in expected.items() if len(past) == 1)


def last_context(past):
    return past[-1]


@evidence(f"{CLAIM}/optimal-q", kind="tested", tools=TOOLS)
@settings(max_examples=cases(30))
@given(bare(contexts="markov", min_horizon=2, min_actions=2))
def test_optimal_q_on_markovian_contexts(problem):
    matters = optimal_q_agrees(problem.process, oracle_of(problem), last_context)
    nontrivial("the first action matters", matters)


@evidence(f"{CLAIM}/optimal-q", kind="tested", tools=TOOLS)
@settings(max_examples=cases(25))
@given(bare(min_horizon=2, min_actions=2))
def test_optimal_q_on_histories(problem):
    matters = optimal_q_agrees(with_history(problem.process), oracle_of(problem), history)
    nontrivial("the first action matters", matters)


@false_neighbour(f"{CLAIM}/optimal-q", tools=TOOLS)
def test_the_last_context_is_not_enough_where_states_are_hidden():
    refute(
        lambda one: optimal_q_agrees(one.process, oracle_of(one), last_context),
        bare(min_states=2),
        match=r"Q\* differs",
    )


def memory_agrees(problem, enlarged, name):
    expected = Counter()
    for episode, p in oracle_of(problem).episodes(uniform).items():
        flat = [part for step in episode for part in step]
        renamed = ((name(flat[: 3 * h + 1]), a, r) for h, (_, a, r) in enumerate(episode))
        expected[tuple(renamed)] += p
    assert oracle_of(Problem(enlarged)).episodes(uniform) == expected, "the law of episodes differs"


@evidence(f"{CLAIM}/memory", kind="tested", tools=TOOLS)
@settings(max_examples=cases(20))
@given(bare(min_horizon=3) | bare(), st.booleans())
def test_windows_and_histories_only_rename_the_contexts(problem, rewards):
    process = problem.process
    for width in (1, 2, 3):
        memory_agrees(problem, with_window(process, width), partial(window, width=width))
    remembering = with_history(process, rewards=rewards)
    memory_agrees(problem, remembering, lambda past: history(past, rewards=rewards))
    nontrivial("a window remembers and forgets", process.horizon > 2)


@false_neighbour(f"{CLAIM}/memory", tools=TOOLS)
def test_a_wider_window_is_told_apart():
    def too_wide(problem):
        memory_agrees(problem, with_window(problem.process, 3), lambda past: window(past, 2))

    refute(too_wide, bare(min_horizon=2), match="the law of episodes differs")

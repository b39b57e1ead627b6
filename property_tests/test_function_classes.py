"""Chains, products and the tabular class against the classes that they stand for."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from olive_verified import Problem, Product, Table, mdp, run
from olive_verified.functions.tabular import Tabular
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.sampling.counts import Expectations
from olive_verified.strategies import decoy_problems, problems, processes

from .harness import oracle_of, refute, step_law
from .oracle import exploring

pytestmark = pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")

CLAIM = "reference-function-classes"
TOOLS = ["hypothesis", "exact"]

small = st.one_of(
    problems(processes(min_horizon=2, min_actions=2), min_functions=2, max_functions=3),
    decoy_problems(min_horizon=2, max_horizon=3, min_states=2, max_states=2),
)
# Small samples make ties, wrong eliminations and emptied classes common.
noisy = st.fixed_dictionaries(
    {"seed": st.integers(0, 99), "n": st.just(32), "n_est": st.just(8), "phi": st.just("1/7")}
)


def assert_same_runs(problem, listed, labels, compact, algorithm, sampled, **sizes):
    """`sampled` holds options for floating-point counts, or is None for exact expectations."""
    problem, listed = (p.converted(exact=sampled is None) for p in (problem, listed))
    options = {"algorithm": algorithm, "max_rounds": 12, **sizes, **(sampled or {})}
    if algorithm != "guess-m":
        options["rank"] = 4
    found, expected = run(problem, **compact, **options), run(listed, **options)
    assert (found.status, found.schedule) == (expected.status, expected.schedule)
    assert [(r.function, r.level, r.survivors, r.self_errors) for r in found.rounds] == [
        (labels[r.function], r.level, r.survivors, r.self_errors) for r in expected.rounds
    ], "the rounds differ"
    assert found.policy_value == expected.policy_value
    return len(found.rounds)


def chain_agrees(problem, algorithm, sampled, order=list):
    q = problem.table.q
    paths = order(product(range(len(problem.table)), repeat=len(q)))
    listed = Problem(
        problem.process, Table([q[h][list(x)] for h, x in enumerate(zip(*paths, strict=True))])
    )
    labels = ["parts " + ", ".join(map(str, path)) for path in paths]
    theta = {"theta": "1/997"} if algorithm == "oliver" else {}
    compact = {"function_class": "chain"}
    return assert_same_runs(problem, listed, labels, compact, algorithm, sampled, **theta)


@evidence(f"{CLAIM}/chains", kind="tested", tools=TOOLS)
@pytest.mark.parametrize("algorithm", ["olive", "oliver", "guess-m", "elimination"])
@settings(max_examples=cases(8))
@given(small, st.none() | noisy)
def test_a_chain_decides_as_its_list(algorithm, problem, sampled):
    nontrivial("three rounds or more", chain_agrees(problem, algorithm, sampled) > 2)


@false_neighbour(f"{CLAIM}/chains", tools=TOOLS)
def test_another_order_of_the_list_is_noticed():
    refute(
        lambda p: chain_agrees(p, "olive", None, lambda paths: list(paths)[::-1]),
        small,
        match="the rounds differ",
    )


@evidence(f"{CLAIM}/products", kind="tested", tools=TOOLS)
@settings(max_examples=cases(12))
@given(small, st.none() | noisy)
def test_a_product_decides_as_its_list(problem, sampled):
    table, actions = problem.table, np.arange(len(problem.process.actions))
    policies = [table[f].policy for f in range(len(table))]
    # A table can only make an action the greedy one by giving it a value above 0.
    values = [
        [np.maximum(g, Fraction(1, 1024)) for g in table[f].values] for f in range(len(table))
    ]
    pairs = list(product(range(len(table)), repeat=2))
    q = [
        [(a[:, None] == actions) * g[:, None] for a, g in zip(policies[i], values[j], strict=True)]
        for i, j in pairs
    ]
    labels = [f"policy {i}, value function {j}" for i, j in pairs]
    compact = {"functions": Product(policies=policies, values=values)}
    listed, options = Problem(problem.process, q), {} if sampled else {"phi": "1/100"}
    rounds = assert_same_runs(problem, listed, labels, compact, "olive", sampled, **options)
    nontrivial("three rounds or more", rounds > 2)


@evidence(f"{CLAIM}/chains", f"{CLAIM}/products", f"{CLAIM}/callables", kind="tested")
@pytest.mark.parametrize("kind", ["chain", "product", "callables"])
def test_each_class_eliminates_exactly_beyond_the_threshold(kind):
    """The one action pays 1/2, so these values have the errors 1/2, φ, -φ and 0."""
    phi, half = Fraction(1, 10), Fraction(1, 2)
    values = [Fraction(1), half + phi, half - phi, half]
    problem = Problem(mdp([1], [[[1]]], [[half]], horizon=1, exact=True), [[[[v]]] for v in values])
    options = {
        "chain": {"function_class": "chain"},
        "product": {"functions": Product(policies=[[[0]]], values=[[[v]] for v in values])},
        "callables": {"functions": [lambda x, a, v=v: np.full(len(x), v) for v in values]},
    }[kind]
    for threshold, survivors in [(phi, 3), (phi - Fraction(1, 10**40), 1)]:
        assert run(problem, phi=threshold, **options).rounds[0].survivors == survivors


@evidence(f"{CLAIM}/tabular", "theorem-3/choices", kind="tested")
def test_the_tabular_class_overpredicts_by_the_threshold():
    """The one action pays 1/2, so the most optimistic survivor of a round predicts 1/2 + φ."""
    problem = Problem(mdp([1], [[[1]]], [["1/2"]], horizon=1, exact=True), [[[[1]]]])
    result = run(problem, function_class="tabular", phi="1/20")
    assert [float(r.self_errors[0]) for r in result.rounds] == pytest.approx([1 / 2, 1 / 20])


def error_row(law, cells, policy, level, actions):
    """E((policy, g), roll-in, level) as coefficients of g's cells, and then a constant."""
    row = np.zeros(len(cells) + 1, dtype=object)
    for (h, x, a, r, following), p in law.items():
        if h == level and policy[h, x] == a:
            row[cells.index((h, x))] += actions * p
            row[-1] -= actions * p * r
            if following is not None:
                row[cells.index((h + 1, following))] -= actions * p
    return row


def tabular_choice_is_best(problem, lessons, phi, factor=1):
    """Against one linear program for each policy, written from enumerated trajectories."""
    process, oracle = problem.process, oracle_of(problem)
    source, actions = Expectations(process), oracle.actions
    counts = [len(level.contexts) for level in process.levels]
    tabular = Tabular(contexts=counts, actions=actions, exact=True, time_limit=60)
    survivors = tabular.version_space(source.collect(1, None, last_level=0))
    laws = []
    for f, h in lessons:
        f, h = f % len(problem.table), h % process.horizon
        survivors.eliminate(source.collect(1, problem.table[f], uniform_level=h), h, factor * phi)
        laws.append((h, step_law(oracle, exploring(oracle.greedy(f), h))))

    cells = [(h, x) for h, level in enumerate(process.levels) for x in level.contexts]
    first = np.zeros(len(cells), dtype=object)
    for (h, x, *_), p in laws[0][1].items():
        first[cells.index((h, x))] += p * (h == 0)

    def rows(choices):
        policy = dict(zip(cells, choices, strict=True))
        return np.array([error_row(law, cells, policy, h, actions) for h, law in laws])

    optima = []
    every = {tuple(map(tuple, rows(c))) for c in product(range(actions), repeat=len(cells))}
    for system in every:
        both = np.vstack([system, np.negative(system)]).astype(float)
        answer = linprog(
            -first.astype(float), both[:, :-1], float(phi) - both[:, -1], bounds=(0, 1)
        )
        optima += [-answer.fun] if answer.success else []

    chosen = survivors.most_optimistic()
    assert (chosen is None) == (not optima)
    if chosen is None:
        return False
    values = np.concatenate(chosen.values)
    assert all(0 <= value <= 1 for value in values)
    assert abs(rows(np.concatenate(chosen.policy)) @ [*values, 1]).max() <= phi, (
        "a constraint is broken"
    )
    assert float(first @ values) == pytest.approx(max(optima), abs=1e-6), "it is not the optimum"
    return max(optima) < 0.99 and min(optima) < max(optima) - 0.01


tiny = problems(
    processes(max_horizon=2, min_actions=2, max_actions=2, max_states=2, max_contexts=2),
    min_functions=2,
    max_functions=3,
)
lessons = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), max_size=2).map(
    lambda more: [(0, 0), (0, 1), (1, 1), *more]
)


@evidence(f"{CLAIM}/tabular", "theorem-3/choices", kind="tested", tools=TOOLS)
@settings(max_examples=cases(12))
@given(tiny, lessons, st.sampled_from([Fraction(0), Fraction(1, 37)]))
def test_the_tabular_choice_is_the_most_optimistic(problem, lessons, phi):
    nontrivial("the policy matters", tabular_choice_is_best(problem, lessons, phi))


@false_neighbour(f"{CLAIM}/tabular", tools=TOOLS)
@pytest.mark.parametrize("factor", [Fraction(9, 10), Fraction(11, 10)])
def test_another_threshold_is_noticed(factor):
    refute(
        lambda p, x: tabular_choice_is_best(p, x, Fraction(1, 37), factor),
        tiny,
        lessons,
        match=r"a constraint is broken|it is not the optimum",
    )


@evidence(f"{CLAIM}/tabular-learns", kind="tested", tools=TOOLS)
@settings(max_examples=cases(8))
@given(
    problems(processes(contexts="states", min_horizon=2, min_actions=2), max_functions=5),
    st.booleans(),
)
def test_the_tabular_class_learns_an_mdp(problem, exact):
    oracle = oracle_of(problem)
    law = step_law(oracle, lambda level, context: 0)
    best = oracle.optimal_q()
    optimum = sum(p * max(best[x,]) for (h, x, *_), p in law.items() if h == 0)
    result = run(problem.converted(exact=exact), function_class="tabular")
    assert result.status == "returned"
    assert result.policy_value >= optimum - Fraction(1, 10)
    nontrivial("four rounds or more", len(result.rounds) > 3)

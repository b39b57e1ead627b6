"""Callables and products where a table may stand, and the class generated for a model."""

from fractions import Fraction

import numpy as np
import pytest

import olive_verified as ov

PAIRS = ov.Product(
    policies=[lambda contexts: 0, lambda contexts: 1],
    values=[[["9/10"], ["9/10", "9/10", 0]], [["3/5"], ["9/10", "3/10", 0]], [[0], [0, 0, 0]]],
)


@pytest.mark.parametrize("exact", [False, True])
def test_callables_are_analysed_as_their_table(crossing, exact):
    problem = ov.load(crossing, exact=exact)
    q = problem.table.q
    functions = [lambda x, a, level, f=f: q[level][f, x, a] for f in range(4)]
    expected = ov.analyze(problem).to_dict()
    assert ov.analyze(ov.Problem(problem.process, functions)).to_dict() == expected
    assert ov.analyze(problem, functions=iter(functions[:1])).valid == ()


def test_a_product_is_analysed_pair_by_pair_and_run_as_a_product(crossing):
    """Waiting earns 3/10 and sailing 3/5. A pair whose values are 0 still follows its policy."""
    problem = ov.Problem(ov.load(crossing).process, PAIRS).converted(exact=True)
    analysis = ov.analyze(problem)
    assert analysis.policy_values.tolist() == [Fraction(3, 10)] * 3 + [Fraction(3, 5)] * 3
    assert analysis.predicted_values.tolist() == [Fraction(9, 10), Fraction(3, 5), 0] * 2
    assert analysis.valid == (4,)
    result = ov.run(problem)
    assert (result.function_class, result.function) == ("product", "policy 1, value function 1")


def test_what_needs_every_actions_value_refuses_a_product(crossing, tmp_path):
    problem = ov.Problem(ov.load(crossing).process, PAIRS)
    for work in (
        lambda: ov.analyze(problem, type="q"),
        lambda: ov.save(problem, tmp_path / "x.json"),
        lambda: ov.run(problem, function_class="chain"),
    ):
        with pytest.raises(ov.InputError, match="has no value for the actions"):
            work()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "arguments", "horizon", "best"),
    [("FrozenLake-v1", {"is_slippery": False}, 6, 1), ("CliffWalking-v1", {}, 14, -13)],
)
def test_a_deterministic_model_gets_a_class_worth_searching(name, arguments, horizon, best):
    problem = ov.load(f"gym:{name}", horizon=horizon, functions=30, env_args=arguments)
    assert len(np.unique(np.concatenate(problem.table.q, axis=1), axis=0)) >= 25
    analysis = ov.analyze(problem)
    assert max(analysis.ranks) > 1
    assert analysis.to_dict()["best_valid_value_original"] == pytest.approx(best)
    result = ov.run(problem, sampler="expectations", epsilon=1e-4)
    assert len(result.rounds) > 1
    assert result.policy_value_original == pytest.approx(best)


def test_a_model_with_one_outcome_says_that_its_functions_are_equal():
    with pytest.warns(ov.OliveWarning, match="are equal"):
        ov.Problem(ov.mdp([1], [[[1]]], [[0.5]], horizon=2)).with_functions(3)

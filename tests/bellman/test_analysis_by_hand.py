from fractions import Fraction

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.bellman import Factorization
from olive_verified.bellman.rank import rank, satisfies_equations


def test_the_worked_example(cli, crossing):
    record = cli("analyze", crossing, "--exact", "--matrices", "--json").record
    waits, sails = ["7/10", "0", "0", "0"], ["-1/10", "3/10", "0", "0"]
    assert record["predicted_values"] == ["1", "9/10", "3/10", "3/5"]
    assert record["policy_values"] == ["3/10", "3/5", "3/10", "3/5"]
    assert record["errors"] == [[["0"] * 4] * 4, [waits, sails, waits, sails]]
    assert (record["valid"], record["best_valid_value"]) == ([2, 3], "3/5")
    assert record["ranks"] == [0, 2]


def test_q_type_errors_take_the_roll_ins_action(cli, crossing):
    record = cli("analyze", crossing, "--exact", "--matrices", "--type", "q", "--json").record
    # After "sail", cautious predicts 0 and then finds 1/5 half of the time.
    assert record["errors"][0][3] == ["0", "0", "-1/10", "0"]
    assert record["valid"] == [3]


def test_a_class_without_a_valid_function(cli, write, document):
    del document["functions"][2:]
    record = cli("analyze", write(document), "--json").record
    assert (record["valid"], record["best_valid_value"]) == ([], None)
    assert "No function is valid" in cli("analyze", write(document)).out


@pytest.mark.parametrize(("error", "counts"), [(9e-10, False), (2e-9, True)])
def test_errors_below_a_billionth_count_as_zero_in_a_class_of_any_size(error, counts):
    factors = Factorization(np.ones((5000, 1)), np.full((5000, 1), error))
    assert rank(factors) == counts
    assert set(satisfies_equations(factors)) == {not counts}


def guessing_game(horizon):
    """A coin, seen through noise at each step. Naming it pays 1/H."""
    stay = [[[1, 0]] * 2, [[0, 1]] * 2]
    reward = np.eye(2, dtype=object) * Fraction(1, horizon)
    emission = [["3/4", "1/4"], ["1/4", "3/4"]]
    return ov.pomdp([0.5, 0.5], stay, reward, emission, horizon=horizon, exact=True)


@pytest.mark.parametrize(
    ("remember", "right"),
    [
        (lambda process: process, ["3/4", "3/4", "3/4"]),
        (lambda process: ov.with_window(process, 2), ["3/4", "3/4", "3/4"]),
        # The majority of three looks is right with probability 27/64 + 3 * 9/64.
        (lambda process: ov.with_window(process, 3), ["3/4", "3/4", "27/32"]),
        (lambda process: ov.with_history(process, rewards=False), ["3/4", "3/4", "27/32"]),
        # The first reward gives the coin away.
        (ov.with_history, ["3/4", "1", "1"]),
    ],
)
def test_memory_is_worth_what_it_reveals(remember, right):
    problem = ov.Problem(remember(guessing_game(3))).with_functions(1)
    assert ov.analyze(problem).policy_values[0] == sum(map(Fraction, right)) / 3


def test_too_long_a_history_is_refused(monkeypatch):
    monkeypatch.setattr("olive_verified.processes.memory.MAX_OUTCOMES", 1000)
    with pytest.raises(ov.InputError, match="Lower the horizon"):
        ov.with_history(guessing_game(30))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([1, 0], [[[0.4, 0.7]], [[0, 1]]], [[0], [0]]), r"transition\[0, 0\].*sum to 1.1"),
        (([1, 0], [[[1, 0]], [[0, np.nan]]], [[0], [0]]), r"transition\[1, 0, 1\].*finite"),
        (([1, 0], [[[1, 0]], [[0, 1]]], [0, 0]), r"reward: its shape is \(2,\)"),
        (([1], [[[1, 0]], [[0, 1]]], [[0], [0]]), "start: its shape"),
        (([1, 0], [[[1, 0]], [[1]]], [[0], [0]]), "differ in length"),
    ],
)
def test_bad_arrays_are_refused(arguments, expected):
    with pytest.raises(ov.InputError, match=expected):
        ov.mdp(*arguments, horizon=2)


@pytest.mark.parametrize(
    ("functions", "expected"),
    [
        ([[[[0.5]]]], "they have 1 levels"),
        ([[[[0.5, 0]], [[0.5, 0]]]], "1 contexts and 1 actions"),
        ([[[[0.5]], [[1.5]]]], "function 0, level 1, context 0, action 0"),
        ([0.5], "not indexed"),
    ],
)
def test_functions_that_do_not_fit_are_refused(functions, expected):
    with pytest.raises(ov.InputError, match=expected):
        ov.Problem(ov.mdp([1], [[[1]]], [[0.25]], horizon=2), functions)

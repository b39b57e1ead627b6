"""`check_function_class` accepts the example's class and the built-in ones, but no faulty one."""

import itertools

import gymnasium as gym
import numpy as np
import pytest

import olive_verified as ov
from olive_verified.functions.chain import Chain, ChainSurvivors
from olive_verified.functions.listed import TableRows

FAULTS = {
    "no importance weight": ("pairs.tables.shape[-1] * (agrees", "(agrees", "survive"),
    "every action counts": ("(agrees * residual)", "residual", "survive"),
    "one-sided test": ("np.abs(errors)", "errors", "survive"),
    "no reward": (" - steps.reward", " + 0", "survive"),
    "next value of the wrong level": ("[:, level + 1, ", "[:, level, ", "survive"),
    "only the last piece": ("errors[:, d] +=", "errors[:, d] =", "survive"),
    "batch read twice": ("pairs, errors = ", "list(batch); pairs, errors = ", "survive"),
    "the eliminated return": ("self.alive &=", "self.alive =", "survive"),
    "counts for weights": (
        ") @ steps.weight\n        self",
        ") @ steps.count\n        self",
        "surv",
    ),
    "pessimism": ("self.predictions, -1)", "-self.predictions, -9)", "predicts"),
    "chooses the eliminated": ("self.predictions, -1)", "self.predictions, 9)", "no survivor"),
    "policy of another table": ("pairs.policies[t]", "pairs.policies[t - 1]", "no survivor"),
    "gives up early": ("if not self.size", "if self.size < 30", "the choice is None"),
    "wrong size": ("len(decoders) * len(tables)", "len(tables)", "its size is 5"),
}


def decoded_tables(root, right="", wrong=""):
    """The example's class, with one change to its text, and with random tables."""
    text, names = (root / "examples" / "block_mdp.py").read_text("utf-8"), {"__name__": "example"}
    assert right in text
    exec(text.replace(right, wrong), names)
    problem, functions = names["lock"](horizon=2)
    tables = np.random.default_rng(0).random((5, *functions.tables.shape[1:]))
    functions = names["DecodedTables"](functions.decoders, tables)
    return functions, functions.listed(), problem


def test_a_sound_class_passes_and_runs_as_its_listed_form(root):
    functions, listed, problem = decoded_tables(root)
    ov.check_function_class(functions, listed[::-1], problem)
    own, plain = (ov.run(problem, functions=f, rank=3) for f in (functions, listed))
    assert [r.survivors for r in own.rounds] == [r.survivors for r in plain.rounds]
    assert (own.function_class, own.class_size) == ("decoded tables", 30)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_class_is_caught(root, fault):
    right, wrong, message = FAULTS[fault]
    with pytest.raises(AssertionError, match=message):
        ov.check_function_class(*decoded_tables(root, right, wrong))


@pytest.mark.parametrize("exact", [False, True])
def test_a_chain_passes_unless_its_q_type_errors_are_wrong(crossing, monkeypatch, exact):
    problem = ov.load(crossing, exact=exact)
    chain = Chain(TableRows(problem.table), 2, exact=exact)
    listed = list(itertools.product(*problem.table.q))
    ov.check_function_class(chain, listed, problem, trials=10)
    sound = ChainSurvivors.q_errors
    monkeypatch.setattr(ChainSurvivors, "q_errors", lambda self, steps: 2 * sound(self, steps))
    with pytest.raises(AssertionError, match="Q-type"):
        ov.check_function_class(chain, listed, problem, trials=10)


def test_a_black_box_will_do():
    box = ov.BlackBox(gym.make("FrozenLake-v1"), horizon=2)
    table, other = (ov.Table.of(np.random.default_rng(i).random((6, 2, 16, 4))) for i in (0, 1))
    ov.check_function_class(table, table, box, trials=1)
    with pytest.raises(AssertionError, match="no survivor"):
        ov.check_function_class(other, table, box, trials=1)

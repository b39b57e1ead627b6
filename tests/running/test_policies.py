"""The returned policy, on its own and in a file. The tutorial's best policy sails, twice."""

import json
import pickle

import gymnasium as gym
import jsonschema
import numpy as np
import pytest

import olive_verified as ov

SIZES = {"rank": 1, "n_est": 50, "n_eval": 50, "n": 600, "phi": 0.05, "progress": False}

pytestmark = pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")


class Match(gym.Env):
    """The observation is 1 or 2, and the action that is one less earns 1."""

    observation_space, action_space = gym.spaces.Discrete(2, start=1), gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = int(self.np_random.integers(1, 3))
        return self.seen, {}

    def step(self, action):
        return self.seen, float(action == self.seen - 1), True, False, {}


@pytest.mark.parametrize("kind", ["table", "chain", "tabular"])
def test_a_policy_is_evaluated_stored_and_read_back(crossing, kind, tmp_path):
    problem = ov.load(crossing)
    policy = ov.run(problem, function_class=kind).policy
    ov.save(policy, tmp_path / "policy.json")
    for one in (
        policy,
        ov.load_policy(tmp_path / "policy.json"),
        pickle.loads(pickle.dumps(policy)),
    ):
        assert problem.process.policy_value(one) == pytest.approx(0.6)
        assert one.act(0, [0]).tolist() == [1]
        assert one.label == policy.label


def test_the_file_has_the_problems_own_names(cli, crossing, root, tmp_path):
    path = tmp_path / "policy.json"
    for _ in range(2):
        assert cli("run", crossing, "--policy", path).status == 0
    stored = json.loads(path.read_text())
    schema = json.loads((root / "olive_verified/schemas/policy-1.json").read_text("utf-8"))
    jsonschema.validate(stored, schema)
    first, second = (dict(zip(x["contexts"], x["actions"], strict=True)) for x in stored["levels"])
    assert (first, second["calm"], second["pier"]) == ({"dock": "sail"}, "sail", "wait")


@pytest.mark.parametrize(
    ("name", "more", "cause"),
    [
        ("problem.json", [], "holds no policy"),
        ("absent/policy.json", [], "no file in a folder"),
        ("policy.json", ["--runs", 2], "one run"),
    ],
)
def test_a_bad_destination_is_refused_before_the_run(cli, write, document, name, more, cause):
    problem = write(document)
    done = cli("run", problem, "--policy", problem.parent / name, *more)
    assert (done.status, done.out, cause in done.err) == (2, "", True)


@pytest.mark.parametrize(
    ("level", "contexts", "cause"),
    [
        (1, [0, -1], "no context -1"),
        (1, [3], "no context 3"),
        (1, [0.5], "not whole numbers"),
        (1, [True, False, True], "not whole numbers"),
        (-1, [0], "level"),
        (2, [0], "level"),
    ],
)
def test_a_context_out_of_range_is_an_error(crossing, tmp_path, level, contexts, cause):
    policy = ov.run(ov.load(crossing)).policy
    ov.save(policy, tmp_path / "policy.json")
    for method in (policy.act, policy.value, ov.load_policy(tmp_path / "policy.json").act):
        with pytest.raises(ov.InputError, match=cause):
            method(level, contexts)


@pytest.mark.parametrize(
    "functions",
    [
        {"function_class": "tabular"},
        {"functions": [lambda x, a: 1.0 * (a == x - 1)]},
        {"functions": [[[[1, 0], [0, 1]]]]},
        {"functions": ov.Product(policies=[[[0, 1]]], values=[[[1, 1]]])},
    ],
)
def test_a_policy_takes_the_environments_own_observations(functions, tmp_path):
    policy = ov.run(ov.BlackBox(Match(), horizon=1), **functions, **SIZES).policy
    ov.save(policy, tmp_path / "policy.json")
    for one in (policy, ov.load_policy(tmp_path / "policy.json")):
        assert one.act(0, np.array([1, 2])).tolist() == [0, 1]
        with pytest.raises(ov.InputError, match="from 1 to 2"):
            one.act(0, [0])


def test_contexts_that_cannot_be_listed_get_advice(tmp_path):
    box = ov.BlackBox(gym.make("CartPole-v1"), horizon=1)
    result = ov.run(box, functions=[lambda x, a: 1], **SIZES)
    with pytest.raises(ov.InputError, match="Keep the result's `function`"):
        ov.save(result.policy, tmp_path / "policy.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "olive.policy/2"}, "newer"),
        ({"format": "olive.problem/1"}, "needs a file of"),
        ({"levels": [{"contexts": ["x"], "actions": ["og"]}]}, r"actions\[0\]: unknown action"),
        ({"levels": [{"contexts": ["x", "y"], "actions": ["go"]}]}, "each of the 2 contexts"),
        ({"levels": []}, "there are none"),
    ],
)
def test_a_faulty_file_is_refused(write, change, cause):
    levels = [{"contexts": ["x"], "actions": ["go"]}]
    good = {"format": "olive.policy/1", "actions": ["stay", "go"], "levels": levels}
    assert ov.load_policy(write(good)).act(0, [0]).tolist() == [1]
    with pytest.raises(ov.InputError, match=f"problem.json: .*{cause}"):
        ov.load_policy(write(good | change))


UNSORTED = """states: zed alpha  actions: work rest  start: zed  T: * uniform
    R: work : zed : * 0.25  R: rest : alpha : * 0.25"""


def test_a_policy_goes_by_names_where_a_file_lists_them_in_another_order(write, tmp_path):
    problem = ov.load(write(UNSORTED, "x.mdp"), horizon=2, functions=1)
    learned = ov.run(problem).policy
    ov.save(learned, tmp_path / "policy.json")
    stored = ov.load_policy(tmp_path / "policy.json")
    for old, new in (("zed alpha", "alpha zed"), ("work rest", "rest work")):
        other = ov.load(write(UNSORTED.replace(old, new), "y.mdp"), horizon=2)
        assert other.policy_value(learned) == other.policy_value(stored) == 0.5
    for name in ("alpha", "rest"):
        other = ov.load(write(UNSORTED.replace(name, "else"), "y.mdp"), horizon=2)
        with pytest.raises(ov.InputError, match="only one has"):
            other.policy_value(stored)
    with pytest.raises(ov.InputError, match="no values"):
        stored.value(0, [0])


@pytest.mark.parametrize(
    "table", [[[0, -1]] * 2, [[2, 0]] * 2, [[0.5, 0]] * 2, [[0, 0]], [[0]] * 2]
)
def test_a_table_of_actions_that_does_not_fit_has_no_value(write, table):
    problem = ov.load(write(UNSORTED, "x.mdp"), horizon=2)
    with pytest.raises(ov.InputError, match="policy"):
        problem.process.policy_value(table)

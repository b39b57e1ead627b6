"""The linear class as users meet it: worked cases, files, sweeps, limits and bad input."""

import csv
import json
from fractions import Fraction

import jsonschema
import numpy as np
import pytest

import olive_verified as ov
from olive_verified.functions import linear, optimiser
from olive_verified.functions.greedy_policies import policies
from olive_verified.functions.subspace import Subspace
from olive_verified.functions.tabular import Tabular
from olive_verified.sampling.counts import Expectations

# Two steps. Action 1 leads to state 1, where action 0 pays 1/2. In state 0, action 0 pays 1/8.
ARRAYS = {
    "start": np.array([1.0, 0]),
    "transition": np.array([np.eye(2)] * 2),
    "reward": np.array([[1 / 8, 0], [1 / 2, 0]]),
}
# The reward, whether the action is 1, and a feature that Q* has no use for.
FEATURES = np.stack([ARRAYS["reward"], np.array([[0, 1], [0, 1]]), [[1, 0], [1, 0]]], axis=-1)
PROCESS = ov.mdp(*ARRAYS.values(), horizon=2)
SMALL = ("--horizon", 2, "--class", "linear")


def learn(features=FEATURES, process=PROCESS, **options):
    return ov.run(ov.Problem(process, features=features), function_class="linear", **options)


@pytest.fixture
def archive(tmp_path):
    np.savez(tmp_path / "two.npz", **ARRAYS, features=FEATURES)
    return tmp_path / "two.npz"


@pytest.mark.parametrize("algorithm", ["olive", "elimination"])
@pytest.mark.parametrize("flags", [(), ("--exact",), ("--sampler", "expectations")])
def test_an_archives_features_are_searched(cli, archive, algorithm, flags):
    done = cli("run", archive, *SMALL, "--algorithm", algorithm, *flags, "--json")
    assert (done.status, done.err) == (0, "")
    assert (done.record["class"], done.record["class_size"]) == ("linear", None)
    assert Fraction(done.record["policy_value"]) == Fraction(1, 2)


def test_exact_elimination_predicts_the_optimum_with_the_weights_that_it_gives():
    f = learn(process=PROCESS.converted(exact=True), algorithm="elimination").policy
    assert max(FEATURES[0] @ f.weights[0]) == f.value(0, [0])[0] == Fraction(1, 2)


def test_one_set_of_features_serves_all_levels():
    # Each level needs one feature, but not the same one.
    q = [[[1 / 4, 1 / 2], [5 / 8, 1 / 2]], ARRAYS["reward"]]
    features = [np.multiply.outer(q[h], np.eye(2)[h]) for h in range(2)]
    options = {"algorithm": "elimination", "sampler": "expectations"}
    assert learn(features, sparsity=1, **options).status == "no-function-left"
    for sparsity in (2, 3):
        assert learn(features, sparsity=sparsity, **options).policy_value == 1 / 2


@pytest.mark.parametrize(
    "features",
    [
        FEATURES * [1e-9, 1e12, -1],
        np.concatenate([FEATURES, FEATURES / 3, 0 * FEATURES], axis=-1),
        np.eye(4).reshape(2, 2, 4),
        np.eye(4, dtype=bool).reshape(2, 2, 4).tolist(),
    ],
)
def test_only_the_span_of_the_features_matters(features):
    assert learn(features).policy_value == 1 / 2


@pytest.mark.parametrize("digits", [8, 14])
def test_exact_arithmetic_tells_nearly_dependent_features_apart(digits):
    features = 10**digits + np.eye(4, dtype=int).reshape(2, 2, 4)
    assert learn(features, PROCESS.converted(exact=True)).policy_value == Fraction(1, 2)


@pytest.mark.filterwarnings("error")
def test_floating_point_says_when_it_cannot_and_not_when_they_are_dependent():
    with pytest.warns(ov.OliveWarning, match="dependent to 12 digits"):
        Subspace.of(1e13 + np.eye(4).reshape(2, 2, 4))
    rng = np.random.default_rng(0)
    assert Subspace.of(rng.random((30, 3, 4)) @ rng.random((4, 9))).dimension == 4


@pytest.mark.parametrize("exact", [False, True])
def test_features_that_are_all_zero_give_the_zero_function(exact):
    result = learn(np.zeros((2, 2, 1)), PROCESS.converted(exact=exact))
    assert (result.function, result.policy_value) == ("weights 0 | 0", 1 / 4)


def test_ties_bring_in_no_policy_that_no_member_has():
    # One weight: it is 0, or else both contexts prefer action 1.
    level = Subspace.of(np.array([[[1.0], [2]], [[1], [3]]]))
    assert policies(level, [0, 1], 9, np.inf) == [{0: 0, 1: 0}, {0: 1, 1: 1}]
    assert policies(level, [0, 1], 1, np.inf) is None


@pytest.mark.parametrize("levels", [0, optimiser.MAX_LEVELS])
def test_neither_search_uses_such_a_policy(monkeypatch, levels):
    # State 2 keeps the weight too small to promise what is paid. So the only pair without an
    # error would be w = 0 with the actions (0, 1), which are paid nothing.
    monkeypatch.setattr(optimiser, "MAX_LEVELS", levels)
    moves, pay = np.full((3, 2, 3), 1 / 3), [[0, 0.5], [0.5, 0], [0, 0]]
    problem = ov.Problem(ov.mdp([0.5, 0.5, 0], moves, pay, horizon=1), np.ones((1, 1, 3, 2)))
    features = [np.array([[[0], [0.01]], [[0.01], [0.02]], [[0], [1]]])]
    functions = linear.Linear(
        contexts=[3], actions=2, exact=False, time_limit=99, features=features
    )
    source = Expectations(problem.process)
    survivors = functions.version_space(source.collect(1, None))
    survivors.eliminate(source.collect(1, problem.table[0], uniform_level=0), 0, 0)
    assert survivors.most_optimistic() is None


def test_a_forbidden_action_is_never_taken():
    reward = np.where([[0, 0], [0, 1]], -np.inf, ARRAYS["reward"])
    process = ov.mdp(ARRAYS["start"], ARRAYS["transition"], reward, horizon=2)
    features = np.eye(4).reshape(2, 2, 4)
    result = learn(features, process, algorithm="elimination")
    assert result.policy_value == 1 / 2
    assert not result.policy.weights[:, 3].any()


def test_shifted_rewards_need_a_constant_feature():
    costs = ov.mdp(ARRAYS["start"], ARRAYS["transition"], -ARRAYS["reward"], horizon=2)
    with pytest.warns(ov.OliveWarning, match="span no constant"):
        ov.run(ov.Problem.rescaled(costs, features=FEATURES[..., :2]), function_class="linear")
    ov.run(ov.Problem.rescaled(costs, features=FEATURES), function_class="linear")


@pytest.mark.parametrize("features", [FEATURES / 3, np.stack([FEATURES, 1 - FEATURES])])
@pytest.mark.parametrize("flags", [(), ("--exact",)])
def test_convert_keeps_the_features(cli, root, tmp_path, features, flags):
    source, output = tmp_path / "in.npz", tmp_path / "out.json"
    np.savez(source, **ARRAYS, features=features)
    assert cli("convert", source, output, "--horizon", 2, "--functions", 2, *flags).status == 0
    schema = json.loads((root / "olive_verified/schemas/problem-1.json").read_text("utf-8"))
    jsonschema.validate(json.loads(output.read_text("utf-8")), schema)
    assert (np.array(ov.load(output).features) == features).all()


@pytest.mark.parametrize(
    ("features", "words"),
    [
        ([{}], "1 levels"),
        ({"0": [[1], [1]]}, "features.*'1' is missing"),
        ({"0": [[1], [1]], "1": [[1]]}, "each of 2 actions"),
        ({"0": [[1], [1]], "1": [[1], [1, 2]]}, "2 features.*The first has 1"),
        ({"0": [[], []], "1": [[], []]}, "d ≥ 1"),
    ],
)
def test_a_problem_files_features_are_checked(tmp_path, features, words):
    ov.save(ov.Problem(PROCESS), tmp_path / "two.json")
    document = json.loads((tmp_path / "two.json").read_text("utf-8"))
    with pytest.raises(ov.InputError, match=words):
        ov.load(document | {"features": features})


def test_an_archives_features_are_checked(tmp_path):
    np.savez(tmp_path / "in.npz", **ARRAYS, features=FEATURES.T)
    with pytest.raises(ov.InputError, match=r"features: its shape.*\[S,K,d\]"):
        ov.load(tmp_path / "in.npz", horizon=2)
    np.savez(tmp_path / "in.npz", **ARRAYS, features=np.float32(FEATURES / 10))
    assert (ov.load(tmp_path / "in.npz", horizon=2).features[0] == FEATURES / 10).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "no features"),
        ({"features": FEATURES[0]}, r"needs \(2, 2, d\)"),
        ({"features": 3}, r"needs \(2, 2, d\)"),
        ({"features": [FEATURES] * 3}, "3 levels"),
        ({"features": [FEATURES, FEATURES[..., :1]]}, "one d"),
        ({"features": FEATURES * np.nan}, "not finite"),
        ({"features": FEATURES, "sparsity": 0}, "sparsity"),
        ({"features": np.ones((2, 2, 1000)), "sparsity": 3}, "beyond the limit of 100,000"),
        ({"features": FEATURES, "functions": [min]}, "has them all"),
        ({"features": FEATURES, "function_class": "tabular"}, "features: only the linear"),
        ({"sparsity": 1, "function_class": "tabular"}, "sparsity: only the linear"),
        (
            {"features": FEATURES, "algorithm": "elimination", "version_space": "sum-of-squares"},
            "per-batch",
        ),
    ],
)
def test_bad_requests_are_refused(options, words):
    with pytest.raises(ov.InputError, match=words):
        ov.run(ov.Problem(PROCESS), **{"function_class": "linear"} | options)


def test_the_time_limit_ends_in_undecided(cli):
    done = cli("run", "zoo:sparse-linear", *SMALL, "--sparsity", 2, "--time-limit", "1e-9")
    assert (done.status, done.out) == (3, "")
    assert "--time-limit" in done.err


@pytest.mark.parametrize(
    "spoil",
    [
        lambda found: np.multiply(found.coordinates[0], 1 + 1e-6, out=found.coordinates[0]),
        lambda found: np.multiply(found.coordinates[0], 0.9, out=found.coordinates[0]),
        lambda found: np.subtract(1, found.policy[1], out=found.policy[1]),
    ],
)
def test_a_wrong_answer_of_the_solver_is_caught(monkeypatch, spoil):
    honest = linear.Linear.function

    def spoilt(self, part, levels, found):
        spoil(found)
        return honest(self, part, levels, found)

    monkeypatch.setattr(linear.Linear, "function", spoilt)
    with pytest.raises(ov.UndecidedError, match="the solver's answer"):
        learn()


def test_a_sweep_judges_the_runs_whose_class_holds_q_star(cli, archive, tmp_path):
    output = tmp_path / "runs.csv"
    done = cli("sweep", archive, *SMALL, "--sparsity", "1,3", "--jobs", 1, "--output", output)
    assert done.status == 0, done.err
    rows = {row["sparsity"]: row for row in csv.DictReader(output.read_text("utf-8").splitlines())}
    assert (rows["1"]["best_valid_value"], rows["3"]["best_valid_value"]) == ("", "0.5")
    assert rows["3"]["failed"] == "0"


def test_one_hot_features_predict_as_the_tabular_class_does():
    problem = ov.load("zoo:tabular", env_args={"states": 3, "actions": 2}, horizon=2, exact=True)
    source = Expectations(problem.process)
    shape = {"contexts": [3, 3], "actions": 2, "exact": True, "time_limit": 99}
    one_hot = np.eye(6, dtype=int).reshape(3, 2, 6) * Fraction(1)
    predictions = []
    for functions in (Tabular(**shape), linear.Linear(**shape, features=[one_hot] * 2)):
        survivors = functions.version_space(source.collect(1, None))
        for f, h in [(0, 0), (0, 1), (1, 1)]:
            survivors.eliminate(source.collect(1, problem.table[f], uniform_level=h), h, 0)
        predictions.append(float(problem.process.start @ survivors.most_optimistic().values[0]))
    assert problem.optimal_value <= predictions[0] == pytest.approx(predictions[1], abs=1e-5)
    assert predictions[0] < 1

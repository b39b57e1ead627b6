"""Runs through `reset` and `step`: odd environments, bad values, the budget and Ctrl-C."""

import runpy
import tracemalloc
from itertools import count
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv

import olive_verified as ov
from olive_verified.functions.survivors import TableSurvivors
from olive_verified.running import budget
from olive_verified.sampling.black_box import Interaction

pytestmark = pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")

SMALL = {"rank": 2, "n_est": 4, "n_eval": 4, "n": 40, "phi": 0.3, "max_rounds": 9}


class Doors(gym.Env):
    """Action -1 ends the episode. Action 0 goes on, and pays `prize` the second time."""

    def __init__(self, prize=1, time_limit=None):
        self.action_space, self.observation_space = (
            spaces.Discrete(2, start=-1),
            spaces.Discrete(3, start=7),
        )
        self.prize, self.time_limit = prize, time_limit

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return 7, {}

    def step(self, action):
        assert action in (-1, 0)
        self.steps += 1
        reward = self.prize if (self.steps, action) == (2, 0) else 0
        ends = bool(action == -1) or self.steps == 2
        return 7 + self.steps, reward, ends, self.steps == self.time_limit, {}


def quitter(x, a):
    return a == 0


def goer(x, a):
    return a == 1


def learn(environment, functions=(quitter, goer), *, horizon=2, box=None, **options):
    black_box = ov.BlackBox(environment, horizon=horizon, **(box or {}))
    return ov.run(black_box, functions=functions, **SMALL | options)


def assert_learns(result, horizon=2):
    rest = (0,) * (horizon - 1)
    assert result.rounds == (ov.Round(0, (1, *rest), 0, 1), ov.Round(1, (0, *rest), None, 1))
    assert (result.episodes, result.policy_value, result.sampler) == (52, None, "episodes")


@pytest.mark.parametrize("horizon", [2, 5])
def test_nothing_follows_termination(horizon):
    assert_learns(learn(Doors(), horizon=horizon), horizon)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("kind", [SyncVectorEnv, AsyncVectorEnv])
def test_vector_environments(kind, mode):
    environment = kind([Doors] * 3, autoreset_mode=mode)
    try:
        assert_learns(learn(environment))
    finally:
        environment.close()


@pytest.mark.parametrize("vector", [False, True])
def test_observations_need_not_be_arrays(vector):
    def make():
        space = spaces.Dict({"room": Doors().observation_space})
        return gym.wrappers.TransformObservation(Doors(), lambda x: {"room": x}, space)

    def inside(x, a):
        return (a == 1) & np.array([7 <= seen["room"] <= 8 for seen in x])

    assert_learns(learn(SyncVectorEnv([make] * 3) if vector else make(), [quitter, inside]))


def test_tables_number_the_observations_from_zero():
    q = np.zeros((2, 2, 3, 2))
    q[0, 0, 0, 0] = q[1, 0, 0, 1] = q[1, 1, 1, 1] = 1
    assert_learns(learn(Doors(), q))


@pytest.mark.parametrize("algorithm", ["oliver", "guess-m", "elimination"])
@pytest.mark.parametrize("kind", ["table", "chain"])
def test_every_algorithm_runs(algorithm, kind):
    rank = None if algorithm == "guess-m" else 2
    result = learn(Doors(), algorithm=algorithm, function_class=kind, rank=rank)
    assert result.function == (1 if kind == "table" else "parts 1, 1")


def test_the_tabular_class_needs_no_model():
    result = learn(Doors(), None, function_class="tabular", phi=0.01)
    assert (result.policy.act(0, [7]), result.policy.act(1, [8])) == (1, 1)
    with pytest.raises(ov.InputError, match="not Discrete"):
        learn(gym.make("CartPole-v1"), None, function_class="tabular")


@pytest.mark.parametrize("algorithm", ["olive", "elimination"])
def test_the_linear_class_needs_no_model(algorithm):
    options = {"features": np.tile(np.eye(2), (3, 1, 1)), "algorithm": algorithm, "phi": 0.01}
    result = learn(Doors(), None, function_class="linear", **options)
    assert result.policy.weights.argmax(axis=1).tolist() == [1, 1]


def test_truncation_is_refused_or_chosen():
    with pytest.raises(ov.InputError, match=r"episode \d+, step 0.*truncated"):
        learn(Doors(time_limit=1))
    ended = learn(Doors(time_limit=1), box={"truncation": "terminate"})
    assert (
        ended.status == "no-function-left"
    )  # The prize is out of reach, so both promise too much.
    assert learn(Doors(time_limit=1), [lambda x, a: a / 100], horizon=1).status == "returned"


@pytest.mark.parametrize(
    ("prize", "words"), [(-1, "reward -1"), (np.nan, "reward nan"), (1.5, "summed to 1.5")]
)
def test_a_reward_out_of_range_stops_the_run(prize, words):
    with pytest.raises(ov.InputError, match=rf"episode \d+, step 1: .*{words}"):
        learn(Doors(prize))


def test_the_total_counts_and_can_be_scaled():
    def run(**box):
        return learn(
            gym.make("CartPole-v1"), [lambda x, a, level: 1 - level / 4], horizon=4, box=box
        )

    with pytest.raises(ov.InputError, match=r"step 1: the rewards have summed to 2"):
        run()
    assert run(reward_scale=4).rounds == (ov.Round(0, (0, 0, 0, 0), None, 1),)


def test_a_value_out_of_range_names_its_function():
    def boaster(x, a):
        return np.where(x == 8, 1.25, 0)

    with pytest.raises(ov.InputError, match=r"function 2 \('boaster'\) at step 1, context 8.*1.25"):
        learn(Doors(), [quitter, goer, boaster])


def test_a_function_cannot_change_the_data():
    def meddler(x, a):
        x += 1

    with pytest.raises(ValueError, match="read-only") as raised:
        learn(Doors(), [meddler])
    assert "'meddler'" in raised.value.__notes__[0]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: learn(gym.make("Pendulum-v1")), "DiscretizeAction"),
        (lambda: learn("FrozenLake-v1"), "not a Gymnasium environment"),
        (lambda: ov.run(Doors()), "BlackBox"),
        (lambda: learn(Doors(), rank=None), "no model"),
        (lambda: learn(Doors(), None), "has none"),
        (lambda: learn(Doors(), sampler="counts"), "need a model"),
        (lambda: learn(Doors(), np.zeros((1, 2, 2, 2))), "does not fit"),
        (lambda: learn(Doors(), box={"reward_scale": 0}), "positive"),
    ],
)
def test_bad_requests_are_refused(call, words):
    with pytest.raises(ov.InputError, match=words):
        call()


def test_a_seed_repeats_a_run_and_neighbours_share_no_copy():
    environment = gym.make_vec("CartPole-v1", 4, vectorization_mode="sync")
    box = ov.BlackBox(environment, horizon=1)

    def starts(seed):
        batch = Interaction(box, np.random.default_rng(seed)).collect(8, None)
        return {float(x) for steps in batch for x in steps.context[:, 0]}

    assert starts(0) == starts(0)
    assert len(starts(0) | starts(1)) == 16


@pytest.mark.slow
def test_memory_does_not_grow_with_the_batch():
    box = ov.BlackBox(gym.make_vec("CartPole-v1", 500), horizon=2, reward_scale=2)

    def peak(episodes):
        tracemalloc.start()
        try:
            batch = Interaction(box, np.random.default_rng(0)).collect(episodes, None)
            assert sum(len(steps.count) for steps in batch) == 2 * episodes
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(150_000) < 1.2 * peak(50_000)


@pytest.fixture
def slow_doors(monkeypatch):
    """Doors at which every episode takes a minute, by a clock of their own."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: clock.now))

    class Slow(Doors):
        def reset(self, **options):
            clock.now += 60
            return super().reset(**options)

    return Slow()


def test_a_long_run_is_announced_and_reported(slow_doors, capsys):
    assert_learns(learn(slow_doors))
    out, err = capsys.readouterr()
    # 4 + 9·4 + 8·40 episodes, at a minute each.
    assert err.startswith(
        "The budget is up to 360 episodes in 9 rounds, which would take about 6 h"
    )
    assert "learning at level 0: 40 of 40 episodes; 48 in all, after 48 minutes" in err
    assert out == ""
    learn(slow_doors, progress=False)
    assert capsys.readouterr().err == ""


def test_more_than_a_day_needs_a_higher_limit(slow_doors):
    assert_learns(learn(slow_doors, max_rounds=33))  # 1,416 minutes
    with pytest.raises(ov.InputError, match=r"1,460 episodes.*max_hours="):
        learn(slow_doors, max_rounds=34)
    assert_learns(learn(slow_doors, max_rounds=34, max_hours=25))


def test_fewer_rounds_are_advised_only_if_they_would_fit(slow_doors):
    """Nothing is learned in fewer than two rounds, which take 52 minutes."""
    with pytest.raises(ov.InputError, match="`max_rounds=`"):
        learn(slow_doors, max_hours=1)
    assert_learns(learn(slow_doors, max_hours=1, max_rounds=2))
    with pytest.raises(ov.InputError, match="`n_eval=`") as refusal:
        learn(slow_doors, max_hours=0.8)
    assert "max_rounds" not in str(refusal.value)


def test_refusing_a_later_guess_keeps_the_rounds(slow_doors):
    options = {"algorithm": "guess-m", "rank": None, "max_rounds": None, "n": 1, "phi": 9}
    result = learn(slow_doors, [quitter] * 9, **options, max_hours=6)
    assert (result.status, len(result.guesses)) == ("round-limit", 1)
    assert len(result.rounds) == result.guesses[0].cut_off
    assert "next guess was refused" in result.explanation


def test_the_episodes_sampler_has_the_same_limit(cli, crossing):
    done = cli("run", crossing, "--sampler", "episodes", "--n", "1e400", "--max-hours", "1e6")
    assert done.status == 2
    assert "--max-hours" in done.err


@pytest.fixture
def ctrl_c(monkeypatch):
    """Ctrl-C arrives when a table that has lost a function is next asked for its best."""
    choose = TableSurvivors.most_optimistic
    calls = count()

    def interrupted(self):
        if self.size < len(self.table) and next(calls) == 0:
            raise KeyboardInterrupt
        return choose(self)

    monkeypatch.setattr(TableSurvivors, "most_optimistic", interrupted)


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_keeps_the_rounds_and_stops_the_command(cli, crossing):
    sizes = ("--n-est", 9, "--n-eval", 90, "--n", 900, "--phi", 0.2)
    done = cli("run", crossing, "--sampler", "episodes", *sizes, "--runs", 3, "--json")
    assert (done.status, done.record["status"], done.record["episodes"]) == (
        130,
        "interrupted",
        999,
    )
    assert [r["function"] for r in done.record["rounds"]] == [0]


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_is_not_swallowed_without_real_episodes(crossing):
    with pytest.raises(KeyboardInterrupt):
        ov.run(ov.load(crossing))


@pytest.mark.parametrize("kind", [("--class", "tabular"), ("--functions", 1)])
def test_the_command_plays_an_environment(cli, kind):
    lake = ("gym:FrozenLake-v1", "--env-arg", 'desc=["SFG"]', "--env-arg", "is_slippery=false")
    sizes = ("--n-est", 2, "--n-eval", 2, "--n", 40, "--phi", 0.01, "--rank", 3, "--max-rounds", 20)
    done = cli("run", *lake, "--horizon", 2, "--black-box", *kind, *sizes, "--json")
    assert (done.status, done.record["policy_value"]) == (0, None)
    assert done.record["guarantee_voided_by"] == ["n_est", "n_eval", "n", "phi"]
    assert "warning: The schedule was overridden" in done.err
    if "tabular" in kind:  # Right, and right again.
        assert [
            level.split()[h] for h, level in enumerate(done.record["function"][8:].split("|"))
        ] == ["2", "2"]


def test_the_command_needs_an_environment(cli, crossing):
    done = cli("run", crossing, "--black-box")
    assert done.status == 2
    assert "gym:ID" in done.err


@pytest.mark.slow
def test_olive_opens_the_noisy_lock_and_guessing_does_not(root):
    result, learned, guessed = runpy.run_path(root / "examples" / "noisy_lock.py")["compare"]()
    assert (result.status, learned, guessed) == ("returned", 1000, 0)
    assert (result.guarantee_voided_by, result.loss_bound <= 0.1) == ((), True)
    assert len(result.rounds) > 8

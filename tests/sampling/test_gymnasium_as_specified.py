"""Environments as people have them. Where one is refused, the advice is followed, and works."""

from collections import defaultdict
from contextlib import closing
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces, wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv, VectorEnv
from scipy import sparse

import olive_verified as ov
from olive_verified.sampling.black_box import Interaction

SIZES = {"rank": 1, "n_est": 10, "n_eval": 20, "n": 400, "phi": 0.02, "progress": False}
FLAGS = ["--rank", 1, "--n-est", 5, "--n-eval", 5, "--n", 200, "--phi", 0.01, "--json"]

pytestmark = pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")


class OneState(gym.Env):
    """`outcome(action)` gives the reward, and whether the episode ends."""

    observation_space = spaces.Discrete(1)

    def __init__(self, outcome, action_space=None):
        self.outcome, self.action_space = outcome, action_space or spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        assert self.action_space.contains(action)
        return 0, *self.outcome(action), False, {}


def learned(box):
    """The environment's own first action, under the policy that the tabular class returns."""
    result = ov.run(box, function_class="tabular", **SIZES)
    return box.action(result.policy.act(0, [0]))[0].tolist()


def steps_of(box, episodes, **options):
    return list(Interaction(box, np.random.default_rng(0)).collect(episodes, None, **options))


@pytest.mark.parametrize(("pay", "best"), [(-1, 0), (1, 1)])
def test_a_range_of_rewards_neither_pays_nor_charges_for_staying_alive(pay, best):
    environment = OneState(lambda action: (pay, bool(action == 0)))
    with pytest.raises(ov.InputError, match="`reward_range=`"):
        learned(ov.BlackBox(environment, horizon=3))
    assert learned(ov.BlackBox(environment, horizon=3, reward_range=(pay, pay))) == best


def test_steps_after_the_end_count_as_a_reward_of_0():
    box = ov.BlackBox(OneState(lambda _: (-1, True)), horizon=3, reward_range=(-2, 6))
    (total,) = np.concatenate([steps.reward for steps in steps_of(box, 1)])
    assert total == pytest.approx((1 + 2 + 2) / (3 * 8))
    assert box.units.original(total) == pytest.approx(-1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reward_range": (-1, 1)}, r"step 0: the reward 2 is outside \[-1, 1\]"),
        ({"reward_range": (1, -1)}, "not allowed"),
        ({"reward_range": (0, 0)}, "not allowed"),
        ({"reward_range": "12"}, "not two numbers"),
        ({"reward_range": (0, np.inf)}, "not a finite number"),
        ({"reward_range": (0, 2), "reward_scale": 2}, "sets the scale"),
    ],
)
def test_a_wrong_range_is_refused(options, message):
    with pytest.raises(ov.InputError, match=message):
        steps_of(ov.BlackBox(OneState(lambda _: (2, True)), horizon=1, **options), 1)


def test_the_command_line_advises_the_range_and_builds_the_class_in_it(cli):
    """Two steps on the cliff's edge cost at least 2, and Q* must be valid in the box's units."""
    line = ["run", "gym:CliffWalking-v1", "--black-box", "--horizon", 2, "--functions", 1, *FLAGS]
    refused = cli(*line)
    assert refused.status == 2
    record = cli(*line, refused.err.split()[-1]).record
    assert (record["reward_scale"], record["reward_offset"]) == (200, -200)
    assert record["rounds"][0]["self_errors"] == pytest.approx([0, 0], abs=1e-12)


def test_the_command_line_can_follow_the_advice_on_truncation(cli):
    line = ["run", "gym:FrozenLake-v1", "--black-box", "--horizon", 3, "--functions", 1, *FLAGS]
    line += ["--env-arg", "max_episode_steps=1"]
    assert "--truncation terminate" in cli(*line).err
    assert cli(*line, "--truncation", "terminate").status == 0


def test_a_lake_that_is_random_when_built_is_one_lake(cli, monkeypatch):
    """The lakes are drawn in turn. On the first, one step to the right earns 1."""
    lakes = iter([["SG", "HH"], ["SH", "GH"], ["SH", "GH"]])
    monkeypatch.setattr("gymnasium.envs.toy_text.frozen_lake.generate_random_map", lakes.__next__)
    random = ["--env-arg", "map_name=null", "--env-arg", "is_slippery=false"]
    line = ["gym:FrozenLake-v1", "--black-box", "--horizon", 1, "--functions", 1, *FLAGS, *random]
    assert [step["self_errors"] for step in cli("run", *line).record["rounds"]] == [[0]]


def test_where_many_must_be_built_a_random_lake_is_refused(cli, tmp_path):
    with pytest.raises(ov.InputError, match="different tables"):
        ov.BlackBox(gym.make_vec("FrozenLake-v1", 3, map_name=None), horizon=2)
    line = ["gym:FrozenLake-v1", "--horizon", 2, "--functions", 1, "--env-arg", "map_name=null"]
    done = cli("sweep", *line, "-o", tmp_path / "runs.csv", "--jobs", 1)
    assert (done.status, "random when built" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("space", "best"),
    [
        (spaces.MultiDiscrete([2, 3]), [1, 1]),
        (spaces.MultiDiscrete([[2], [2]], start=[[-5], [7]]), [[-4], [7]]),
        (spaces.MultiBinary(2), [1, 0]),
        (spaces.Discrete(3, start=-1), 1),
        (spaces.Box(0, 3, (1,), np.int32), [3]),
        (spaces.Box(np.array([-1, 126]), np.array([0, 127]), dtype=np.int8), [0, 127]),
    ],
)
@pytest.mark.parametrize("vector", [False, True])
def test_actions_of_any_finite_space(space, best, vector):
    def make():
        return OneState(lambda action: (float(np.array_equal(action, best)), True), space)

    environment = SyncVectorEnv([make] * 3) if vector else make()
    assert learned(ov.BlackBox(environment, horizon=1)) == best


def test_the_advice_on_other_action_spaces_works():
    slider = OneState(lambda action: (float(action[0] > 0.5), True), spaces.Box(-1, 1, (1,)))
    with pytest.raises(ov.InputError, match=r"DiscretizeAction\(env, bins=3\)"):
        ov.BlackBox(slider, horizon=1)
    assert learned(ov.BlackBox(wrappers.DiscretizeAction(slider, bins=3), horizon=1)) == 2

    pair = spaces.Tuple([spaces.Discrete(2)] * 2)
    both = OneState(lambda action: (float(action == (1, 0)), True), pair)
    with pytest.raises(ov.InputError, match=r"TransformAction\(env, action_of, Discrete\(K\)\)"):
        ov.BlackBox(both, horizon=1)
    numbered = wrappers.TransformAction(both, lambda a: divmod(a, 2), spaces.Discrete(4))
    assert learned(ov.BlackBox(numbered, horizon=1)) == 2


@pytest.mark.parametrize(
    ("method", "old", "cause"),
    [
        ("step", lambda action: (0, 0, True, {}), "gave 4 values"),
        ("reset", lambda seed: np.zeros(2), "`reset` gave"),
        ("reset", lambda seed: (0, 1), "`reset` gave"),
        ("reset", lambda: 0, "takes no seed"),
    ],
)
def test_the_interface_before_gymnasium_is_named(method, old, cause):
    environment = OneState(lambda _: (0, True))
    setattr(environment, method, old)
    with pytest.raises(ov.InputError, match=f"{cause}.* as before Gymnasium"):
        steps_of(ov.BlackBox(environment, horizon=1), 1)


class Forgetful(VectorEnv):
    """Each step pays 1/4 and may end the episode. `reset` leaves autoresets pending."""

    single_action_space = single_observation_space = spaces.Discrete(1)

    def __init__(self, copies, ending):
        self.num_envs, self.ending, self.rng = copies, ending, np.random.default_rng(0)
        self.pending = np.ones(copies, dtype=bool)

    def reset(self, *, seed=None, options=None):
        return np.zeros(self.num_envs, dtype=int), {}

    def step(self, actions):
        reward = np.where(self.pending, 0, 0.25)
        self.pending = ~self.pending & (self.rng.random(self.num_envs) < self.ending)
        return actions, reward, self.pending, np.zeros_like(self.pending), {}


def assert_no_step_is_swallowed(environment):
    batch = steps_of(ov.BlackBox(environment, horizon=3), 50)
    assert sum(len(steps.reward) for steps in batch if steps.level == 0) == 50
    assert set(np.concatenate([steps.reward for steps in batch])) == {0.25}


@pytest.mark.parametrize("ending", [0, 0.3, 0.9, 1])
@pytest.mark.parametrize("copies", [1, 2, 16])
def test_a_pending_autoreset_swallows_no_step(copies, ending):
    assert_no_step_is_swallowed(Forgetful(copies, ending))


@pytest.mark.slow
def test_nor_does_it_behind_a_pipe():
    piped = AsyncVectorEnv([lambda: OneState(lambda _: (0.25, True))] * 2, shared_memory=False)
    try:
        assert_no_step_is_swallowed(piped)
    finally:
        piped.close()


def test_an_unbounded_box_is_not_sent_to_a_wrapper_that_refuses_it():
    with pytest.raises(ov.InputError, match="TransformAction"):
        ov.BlackBox(OneState(None, spaces.Box(-np.inf, np.inf, (1,))), horizon=1)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((0.5, 0, False, False, {}), "outside its observation space"),
        ((None, 0, False, False, {}), "outside its observation space"),
        ((np.array([0]), 0, False, False, {}), "outside its observation space"),
        ((0, 0, False, {}, True), "in the place of a flag"),
        (None, "`step` gave None"),
        ((0, 0, [True, False], False, {}), r"it gave the flag \[True, False\]"),
    ],
)
def test_a_step_that_breaks_the_specification_is_named(answer, cause):
    environment = OneState(None)
    environment.step = lambda action: answer
    with pytest.raises(ov.InputError, match=cause):
        learned(ov.BlackBox(environment, horizon=2))


def test_a_tables_next_state_is_not_rounded():
    environment = OneState(None, spaces.Discrete(1))
    environment.P, environment.initial_state_distrib = {0: {0: [(1, 0.5, 0, False)]}}, [1]
    with pytest.raises(ov.InputError, match=r"no state 0\.5"):
        ov.load(environment, horizon=1)


def test_a_penalty_that_hides_the_other_rewards_is_named():
    environment = OneState(lambda action: (action, True))
    with pytest.warns(ov.OliveWarning, match="hides all rewards up to 1 in size"):
        learned(ov.BlackBox(environment, horizon=1, reward_range=(-1e9, 1)))


def test_a_policy_names_actions_as_their_space_does():
    environment = OneState(lambda action: (0, True), spaces.Discrete(2, start=-1))
    result = ov.run(ov.BlackBox(environment, horizon=1), function_class="tabular", **SIZES)
    assert list(result.policy.actions) == [-1, 0]


class Stalling(Forgetful):
    """Like Gymnasium's in JAX: while any copy restarts, no other moves. The third move pays 1."""

    func_env = None

    def __init__(self, copies):
        super().__init__(copies, 0.2)
        self.prev_done = np.zeros(copies, dtype=bool)

    def reset(self, *, seed=None, options=None):
        self.moves = np.zeros(self.num_envs, dtype=int)
        return super().reset()

    def step(self, actions):
        after = self.moves + 1
        self.moves = np.where(self.prev_done, 0, self.moves) if self.prev_done.any() else after
        self.prev_done = ~self.prev_done & (self.rng.random(self.num_envs) < self.ending)
        return actions, after == 3, self.prev_done, np.zeros_like(self.prev_done), {}


def test_one_copys_restart_stalls_no_other():
    rewards = [steps.reward.sum() for steps in steps_of(ov.BlackBox(Stalling(8), horizon=3), 2000)]
    assert sum(rewards) / 2000 == pytest.approx(0.8**2, abs=0.04)


@pytest.mark.slow
def test_lakes_in_other_processes_are_compared_too():
    lakes = [partial(gym.make, "FrozenLake-v1", desc=[row]) for row in ("SG", "SH")]
    with closing(AsyncVectorEnv(lakes)) as both, pytest.raises(ov.InputError, match="different"):
        ov.BlackBox(both, horizon=1)


@pytest.mark.slow
def test_a_table_that_cannot_be_sent_is_not_asked_for():
    def make():
        environment = OneState(lambda action: (action, True))
        environment.P = defaultdict(lambda: [0])
        return environment

    with closing(AsyncVectorEnv([make] * 2)) as both:
        assert learned(ov.BlackBox(both, horizon=1)) == 1


def test_tables_of_arrays_are_compared():
    def make(chance):
        environment = OneState(lambda action: (action, True))
        environment.P = {0: np.array([chance, 1 - chance])}
        return environment

    assert learned(ov.BlackBox(SyncVectorEnv([partial(make, 0.5)] * 2), horizon=1)) == 1
    with pytest.raises(ov.InputError, match="different tables"):
        ov.BlackBox(SyncVectorEnv([partial(make, 0.5), partial(make, 1)]), horizon=1)


def test_copies_that_are_one_object_are_refused():
    lake = gym.make("FrozenLake-v1")
    with pytest.raises(ov.InputError, match="one and the same object"):
        ov.BlackBox(SyncVectorEnv([lambda: wrappers.TimeLimit(lake, 9)] * 2), horizon=2)


@pytest.mark.parametrize("normalize", ["NormalizeReward", "NormalizeObservation"])
@pytest.mark.parametrize("where", ["single", "each", "vector"])
@pytest.mark.filterwarnings("error::olive_verified.OliveWarning")
def test_running_statistics_are_named_until_they_are_frozen(normalize, where):
    if where == "vector":
        environment = wrapper = getattr(wrappers.vector, normalize)(gym.make_vec("CartPole-v1", 2))
    else:
        wrapper = getattr(wrappers, normalize)(gym.make("CartPole-v1"))
        environment = wrappers.TimeLimit(wrapper, 9)
    if where == "each":
        environment = SyncVectorEnv([lambda outer=environment: outer])
    with pytest.warns(ov.OliveWarning, match="update_running_mean"):
        ov.BlackBox(environment, horizon=2)
    wrapper.update_running_mean = False
    ov.BlackBox(environment, horizon=2)


@pytest.mark.parametrize(("first", "seen"), [(-1, np.uint8(1)), (-2, np.int8(127))])
def test_a_narrow_observation_does_not_overflow(first, seen):
    environment = OneState(lambda action: (action, True))
    environment.observation_space = spaces.Discrete(140, start=first)
    environment.reset = lambda seed: (seen, {})
    source = Interaction(
        ov.BlackBox(environment, horizon=1), np.random.default_rng(), numbered=True
    )
    (steps,) = source.collect(1, None)
    assert steps.context.tolist() == [int(seen) - first]


@pytest.mark.parametrize("method", ["step", "reset"])
def test_a_subclass_that_may_depart_from_its_parents_table_is_named(method):
    changed = type("Shaped", (FrozenLakeEnv,), {method: lambda self: None})
    with pytest.warns(ov.OliveWarning, match=f"Shaped has its own `{method}`"):
        ov.load(changed(), horizon=2)


def test_what_is_not_one_environment_is_named():
    with pytest.raises(ov.InputError, match="is not a Gymnasium environment"):
        ov.BlackBox(type("Lake", (OneState,), {"action_space": spaces.Discrete(2)}), horizon=1)
    for source in (gym.make_vec("FrozenLake-v1", 2), FrozenLakeEnv):
        with pytest.raises(ov.InputError, match=r"Give what gymnasium\.make returns"):
            ov.load(source, horizon=1)


@pytest.mark.parametrize("name", ["Blackjack-v1", "CartPole-v1", "MountainCar-v0", "Acrobot-v1"])
@pytest.mark.parametrize("more", [[], ["--black-box"], ["--black-box", "--functions", 2]])
def test_where_no_flag_can_help_the_advice_is_python(cli, name, more):
    done = cli("run", f"gym:{name}", "--horizon", 2, *more)
    assert (done.status, "--" in done.err) == (2, False)
    assert "BlackBox with callables" in done.err
    box = ov.BlackBox(gym.make(name), horizon=1, reward_range=(-1, 1))
    assert ov.run(box, functions=[lambda x, a: 0], **SIZES).status == "returned"


def test_without_a_table_the_advice_is_the_tabular_class(cli, monkeypatch):
    spec = gym.envs.registration.EnvSpec("Bare-v0", lambda: OneState(lambda a: (a, True)))
    monkeypatch.setitem(gym.registry, spec.id, spec)
    line = ["run", "gym:Bare-v0", "--black-box", "--horizon", 1, *FLAGS]
    assert "Use --class tabular instead" in cli(*line, "--functions", 2).err
    assert cli(*line, "--class", "tabular").record["function"] == "actions 1"


def test_the_command_names_an_environment_that_fails(cli):
    line = ["run", "gym:Taxi-v4", "--black-box", "--horizon", 1, "--class", "tabular", *FLAGS]
    done = cli(*line, "--env-arg", "fickle_passenger=true", "--env-arg", "fickle_probability=high")
    assert done.status == 2
    assert "gym:Taxi-v4: its `reset` raised TypeError" in done.err


@pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")
def test_a_policy_takes_tuples_as_its_run_did():
    def hits_below_17(hands, actions):
        assert all(isinstance(hand, tuple) for hand in hands)
        return 0.5 * (actions == [hand[0] < 17 for hand in hands])

    box = ov.BlackBox(gym.make("Blackjack-v1"), horizon=1, reward_range=(-1, 1))
    with pytest.raises(ov.InputError, match="Give callables"):
        ov.run(box)
    sizes = {"rank": 1, "n_est": 5, "n_eval": 5, "n": 5, "stop_threshold": 1}
    policy = ov.run(box, functions=[hits_below_17], **sizes).policy
    for listed in (list, tuple):
        assert policy.act(0, listed([(20, 1, 0), (5, 1, 0)])).tolist() == [0, 1]

    # Three copies give three arrays of three, which would pass for three hands.
    env = gym.make_vec("Blackjack-v1", 3)
    observations, _ = env.reset(seed=3)
    with pytest.raises(ov.InputError, match=r"vector\.utils\.iterate"):
        policy.act(0, observations)
    hands = list(gym.vector.utils.iterate(env.observation_space, observations))
    assert policy.act(0, hands).tolist() == (observations[0] < 17).tolist()


@pytest.mark.parametrize(
    "table",
    [
        lambda: {0: sparse.eye(2).tocsr()},
        lambda: {0: {0: sparse.eye(2).tocsr()}},
        lambda: {"gain": np.eye(2), "limit": float("nan")},
    ],
)
def test_equal_copies_may_keep_anything_under_the_name_p(table):
    def build():
        env = OneState(lambda action: (0, True))
        env.P = table()
        return env

    assert ov.BlackBox(SyncVectorEnv([build] * 2), horizon=1).actions == 2

"""An environment that follows a script, so that every step and every refusal is known."""

from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.vector import SyncVectorEnv

import olive_verified as ov
from olive_verified.sampling import black_box
from olive_verified.sampling.black_box import Interaction

pytestmark = pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")

GOES_ON, ENDS, IS_CUT = (False, False), (True, False), (False, True)


class Script(gym.Env):
    """Each episode begins at 5, and its steps give (observation, reward, flags) in turn."""

    def __init__(self, *steps, space=None):
        self.action_space = spaces.Discrete(2, start=3)
        self.observation_space = space or spaces.Discrete(3, start=5)
        self.script, self.actions, self.seeds = steps, [], []

    def reset(self, *, seed=None, options=None):
        self.seeds.append(seed)
        self.left = [*self.script, (5, 0, ENDS)]
        return 5, {}

    def step(self, action):
        self.actions.append(action)
        seen, reward, flags = self.left.pop(0)
        return seen, reward, *flags, {}


def source_of(environment, horizon=3, numbered=True, **options):
    box = ov.BlackBox(environment, horizon=horizon, **options)
    return Interaction(box, np.random.default_rng(0), numbered=numbered)


def rows(batch):
    found = []
    for steps in batch:
        following = [None] * len(steps.count) if steps.next_context is None else steps.next_context
        columns = zip(
            steps.context, steps.action, steps.reward, following, steps.weight, strict=True
        )
        found += [(steps.level, *step) for step in columns]
    return found


def test_copies_that_end_at_different_times():
    short = Script((6, 1, ENDS))
    long = Script((7, 0.5, GOES_ON), (6, 0.25, (True, True)))
    source = source_of(SyncVectorEnv([lambda: short, lambda: long]), reward_scale=2)
    policy = SimpleNamespace(act=lambda level, contexts: contexts // 2)
    batch = list(source.collect(3, policy))
    third = 1 / 3
    assert rows(batch) == [
        (0, 0, 0, 0.25, 2, third),
        *[(0, 0, 0, 0.5, None, third)] * 2,
        (1, 2, 1, 0.125, None, third),
    ]
    assert (batch[-1].level, len(batch[-1].count), source.episodes) == (2, 0, 3)
    assert (long.actions, long.seeds[1:]) == ([3, 4, 3], [None])


def test_a_batch_stops_at_its_last_level_and_contexts_are_raw_unless_numbered():
    script = Script(*[(7, 0, GOES_ON)] * 3)
    source = Interaction(ov.BlackBox(script, horizon=3), np.random.default_rng(0))
    assert rows(source.collect(1, None, last_level=0)) == [(0, 5, 0, 0, 7, 1)]
    assert [row[4] for row in rows(source.collect(1, None))] == [7, 7, None]
    assert repr(source.box).endswith("3 levels, 2 actions>")
    assert (source.box.units.scale, source.box.units.offset) == (1, 0)


def test_pieces_grow_with_the_episodes_done():
    # A piece is full at 16 steps, and an eighth of those before its last episode.
    source = source_of(Script((5, 0, GOES_ON), (5, 0, GOES_ON)), horizon=2)
    sizes = [len(steps.count) for steps in source.collect(45, None) if steps.level == 0]
    assert sizes == [9, 10, 12, 13, 1]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([(5, -2e-6, GOES_ON), (5, 2 + 4e-6 - 1e-12, ENDS)], None),
        (
            [(5, 1, GOES_ON), (5, 1 + 3e-6, ENDS)],
            r"^episode 2, step 1: .* to 2\.000003, .* above 2\.",
        ),
        ([(5, -3e-6, ENDS)], r"^episode 2, step 0: the reward -3e-06 is negative"),
        ([(5, np.inf, ENDS)], r"^episode 2, step 0: the reward inf is not"),
        ([(5, 0, GOES_ON), (5, 0, IS_CUT)], r"^episode 2, step 1: .* truncated .* horizon of 3"),
        ([(5, 0, GOES_ON), (5, 0, GOES_ON), (5, 0, IS_CUT)], None),
        ([(8, 0, GOES_ON)], r"^the environment: the observation 8 .* from 5 to 7"),
        ([(4, 0, GOES_ON)], r"^the environment: the observation 4 "),
    ],
)
def test_a_fault_names_its_episode(steps, message):
    sound = [(5, 0, GOES_ON)] * 3
    copies = [lambda: Script(*sound), lambda: Script(*steps)]
    source = source_of(SyncVectorEnv(copies), reward_scale=2)
    list(source.collect(1, None))
    if message is None:
        assert sum(row[5] for row in rows(source.collect(2, None)) if row[0] == 0) == 1
    else:
        with pytest.raises(ov.InputError, match=message):
            list(source.collect(2, None))


def refused(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except ov.InputError as error:
        return error.place
    return None


def test_a_bad_box_names_the_option():
    for place, options in [
        ("horizon", {"horizon": 0}),
        ("horizon", {"horizon": 10**9}),
        ("reward_scale", {"reward_scale": "x"}),
        ("reward_scale", {"reward_scale": "1e-301"}),
        ("reward_scale", {"reward_scale": "1e301"}),
        (None, {"reward_scale": "1e-299", "truncation": "terminate"}),
        ("truncation", {"truncation": "drop"}),
    ]:
        assert refused(source_of, Script(), **options) == place
    parts = vars(Script()) | {"reset": None, "step": None, "num_envs": 1}
    assert refused(source_of, SimpleNamespace(**parts)) is None
    for missing in ("reset", "step", "action_space", "observation_space"):
        lacking = SimpleNamespace(**{name: parts[name] for name in parts.keys() - {missing}})
        assert refused(source_of, lacking) == "the environment"
    assert refused(list, source_of(Script((5, "much", ENDS))).collect(1, None)) == "the environment"


def test_a_bad_run_names_the_option():
    box = ov.BlackBox(Script((5, 0, ENDS)), horizon=1)
    smooth = ov.BlackBox(Script(space=spaces.Box(0, 9)), horizon=1)
    small = {"rank": 1, "n_est": 1, "n_eval": 1, "n": 1, "functions": np.zeros((1, 1, 3, 2))}
    product = ov.Product(policies=[[[0, 0, 0]]], values=[[[0, 0, 0]]])
    for place, world, options in [
        (None, box, {"sampler": "episodes"}),
        (None, box, {"functions": product}),
        (None, box, {"functions": iter([lambda x, a: 0])}),
        (None, box, {"functions": np.zeros((1, 1, 4, 2))}),
        ("sampler", box, {"sampler": "counts"}),
        ("rank", box, {"rank": None}),
        ("functions", box, {"functions": None}),
        ("functions", box, {"functions": np.zeros((1, 2, 3, 2))}),
        ("functions", box, {"functions": np.zeros((1, 1, 2, 2))}),
        ("functions", box, {"functions": np.zeros((1, 1, 3, 3))}),
        ("function_class", box, {"functions": product, "function_class": "chain"}),
        ("elimination", box, {"functions": product, "algorithm": "elimination"}),
        ("a table of functions", smooth, {}),
        ("a product of tables", smooth, {"functions": product}),
    ]:
        assert refused(ov.run, world, **small | options) == place


@pytest.mark.parametrize(("limit", "most"), [("_MAX_HELD_STEPS", 6), ("_MAX_HELD_BYTES", 6 * 16)])
def test_no_more_is_held_than_the_limits_allow(monkeypatch, limit, most):
    monkeypatch.setattr(black_box, limit, most)
    source = source_of(Script((5, 0, GOES_ON), (5, 0, GOES_ON)), horizon=2)
    assert [len(steps.count) for steps in source.collect(7, None) if not steps.level] == [3, 3, 1]

"""Black boxes against the environment's own diary, and callables against tables."""

from collections import Counter

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified import BlackBox, Product, Table, run
from olive_verified.functions.estimators import estimated_self_errors
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial
from olive_verified.sampling.black_box import Interaction

from .harness import refute

pytestmark = pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")

HORIZON, STATES, ACTIONS, FIRST_ACTION = 3, 3, 2, 5

seeds = st.integers(0, 2**32)


class Walk(gymnasium.Env):
    """Random steps that may end early. Each episode is written into `diary`."""

    def __init__(self, diary):
        self.action_space = gymnasium.spaces.Discrete(ACTIONS, start=FIRST_ACTION)
        self.observation_space = gymnasium.spaces.Discrete(STATES)
        self.diary = diary

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state, self.episode = int(self.np_random.integers(STATES)), []
        self.diary.append(self.episode)
        return self.state, {}

    def step(self, action):
        x, a = self.state, int(action) - FIRST_ACTION
        self.state = (x + a + int(self.np_random.integers(2))) % STATES
        reward, ends = (x + a) / 16, self.np_random.random() < 0.3
        self.episode.append((x, a, reward, None if ends else self.state))
        return self.state, reward, ends, False, {}


def walks(mode, diary):
    """An environment. Of a vector's episodes, `diary` gets those begun by a reset of all copies."""
    if mode == "single":
        return Walk(diary)
    from gymnasium.vector import AutoresetMode, SyncVectorEnv

    class Watched(SyncVectorEnv):
        def reset(self, *, seed=None, options=None):
            whole = not options
            answer = super().reset(seed=seed, options=options)
            diary.extend(copy.episode for copy in self.envs if whole)
            return answer

    return Watched([lambda: Walk([])] * 4, autoreset_mode=AutoresetMode[mode])


def random_table(rng, size):
    return Table.of(rng.integers(9, size=(size, HORIZON, STATES, ACTIONS)) / 8)


def batch_matches_the_diary(mode, seed, *, bootstrap=False):
    rng, diary = np.random.default_rng(seed), []
    table, n = random_table(rng, 3), int(rng.choice([1, 7, 30]))
    source = Interaction(BlackBox(walks(mode, diary), horizon=HORIZON), rng)
    value = [q[0].max(axis=1) for q in table.q]

    def residual(h, x, reward, following):
        if h + 1 == HORIZON or (following is None and not bootstrap):
            return value[h][x] - reward
        return value[h][x] - reward - value[h + 1][following or 0]

    found = estimated_self_errors(table[0], source.collect(n, table[0]))
    played = [(h, *step) for episode in diary[:n] for h, step in enumerate(episode)]
    assert all(a == table.q[h][0, x].argmax() for h, x, a, *_ in played)
    by_hand = np.zeros(HORIZON)
    for h, x, _, reward, following in played:
        by_hand[h] += residual(h, x, reward, following) / n
    assert found == pytest.approx(by_hand, abs=1e-12), "the estimates differ"

    diary.clear()
    reported = Counter()
    for steps in source.collect(n, table[1], uniform_level=1, last_level=1):
        after = [None] * len(steps.count) if steps.next_context is None else steps.next_context
        for *step, weight in zip(
            steps.context, steps.action, steps.reward, after, steps.weight, strict=True
        ):
            reported[steps.level, *step] += weight * n
    written = Counter((h, *step) for episode in diary[:n] for h, step in enumerate(episode))
    assert dict(reported) == pytest.approx(dict(written))
    assert source.episodes == 2 * n
    strays = any(a != table.q[h][1, x].argmax() for h, x, a, *_ in written if h == 1)
    assert all(a == table.q[h][1, x].argmax() for h, x, a, *_ in written if h == 0)
    return strays and len(played) < n * HORIZON


@evidence("reference-black-box", kind="tested", tools=["hypothesis"])
@pytest.mark.parametrize("mode", ["single", "NEXT_STEP", "SAME_STEP", "DISABLED"])
@settings(max_examples=cases(8))
@given(seeds)
def test_a_batch_holds_the_episodes_that_were_played(mode, seed):
    nontrivial("some explore, and some end early", batch_matches_the_diary(mode, seed))


@false_neighbour("reference-black-box", tools=["hypothesis"])
def test_a_value_after_termination_is_noticed():
    refute(
        lambda seed: batch_matches_the_diary("single", seed, bootstrap=True),
        seeds,
        match="the estimates differ",
    )


@evidence("reference-function-classes/callables", kind="tested", tools=["hypothesis"])
@pytest.mark.parametrize(
    ("kind", "algorithm"),
    [
        ("table", "olive"),
        ("table", "elimination"),
        ("chain", "olive"),
        ("chain", "elimination"),
        ("product", "olive"),
    ],
)
@settings(max_examples=cases(2))
@given(seeds)
def test_callables_decide_as_their_table(kind, algorithm, seed):
    table = random_table(np.random.default_rng(seed), 8)
    members = [table[f] for f in range(len(table))]
    listed, called = table, [lambda x, a, level, f=f: table.q[level][f, x, a] for f in range(8)]
    if kind == "product":
        listed = Product(policies=[f.policy for f in members], values=[f.values for f in members])
        called = Product(
            policies=[lambda x, level, f=f: f.act(level, x) for f in members],
            values=[lambda x, level, f=f: f.value(level, x) for f in members],
        )
    options = {"n_est": 8, "n_eval": 16, "n": 16, "phi": 0.3, "rank": 3, "max_rounds": 4}
    options |= {"function_class": "chain"} if kind == "chain" else {}
    box = BlackBox(walks("NEXT_STEP", []), horizon=HORIZON)
    found, expected = (
        run(box, functions=functions, algorithm=algorithm, seed=seed, **options)
        for functions in (called, listed)
    )
    assert (found.status, found.rounds) == (expected.status, expected.rounds)
    nontrivial("something is eliminated", found.rounds[-1].survivors < found.sizes.functions)

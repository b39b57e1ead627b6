"""A combination lock with continuous, noisy observations: OLIVE opens it, and guessing does not.

The lock pays 1 if all 12 digits are right. Four sensors show uniform noise, and one of them is
shifted by +1 while the digits so far are right and by -1 afterwards. The learner knows neither the
code nor that sensor, and never sees the same observation twice. It is given no rank and no sample
size, and its answer comes with a guarantee.

    python examples/noisy_lock.py
"""

import math

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

import olive_verified as ov

LENGTH, DIGITS, SENSORS, NOISE = 12, 4, 4, 0.9


class NoisyLocks(VectorEnv):
    """Copies of one lock, whose code and telling sensor are drawn from `secret`."""

    def __init__(self, secret, copies=500):
        rng = np.random.default_rng(secret)
        self._code, self._sensor = rng.integers(DIGITS, size=LENGTH), rng.integers(SENSORS)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = copies
        self.single_action_space = spaces.Discrete(DIGITS)
        self.single_observation_space = spaces.Box(-2, 2, (SENSORS,), np.float64)
        self.action_space = batch_space(self.single_action_space, copies)
        self.observation_space = batch_space(self.single_observation_space, copies)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self._position, self._right = 0, np.ones(self.num_envs, dtype=bool)
        return self._sensors(), {}

    def step(self, actions):
        never = np.zeros(self.num_envs, dtype=bool)
        if self._position == LENGTH:
            return self.reset()[0], np.zeros(self.num_envs), never, never, {}
        self._right &= actions == self._code[self._position]
        self._position += 1
        over = np.full(self.num_envs, self._position == LENGTH)
        return self._sensors(), 1.0 * (over & self._right), over, never, {}

    def _sensors(self):
        readings = self.np_random.uniform(-NOISE, NOISE, (self.num_envs, SENSORS))
        readings[:, self._sensor] += np.where(self._right, 1, -1)
        return readings


def belief(sensor, digit):
    """The Q function "while `sensor` is positive, `digit` opens the lock"."""
    return lambda readings, actions: (readings[:, sensor] > 0) & (actions == digit)


def openings(locks, episodes, act, seed):
    """How many of `episodes`, rounded up to whole batches, open the lock."""
    opened = 0
    for batch in range(-(-episodes // locks.num_envs)):
        readings, _ = locks.reset(seed=seed + batch)
        for position in range(LENGTH):
            readings, rewards, *_ = locks.step(act(position, readings))
        opened += int(rewards.sum())
    return opened


def compare(seed=0):
    """OLIVE's run, its openings in 1,000 new episodes, and those of as many uniform episodes."""
    locks = NoisyLocks(secret=seed)
    run = ov.run(
        ov.BlackBox(locks, horizon=LENGTH),
        functions=[belief(s, d) for s in range(SENSORS) for d in range(DIGITS)],
        function_class="chain",  # Each position may hold any belief: 16¹² functions.
        algorithm="sequential",
        epsilon=0.1,
        delta=0.05,
        seed=seed,
    )
    learned = openings(locks, 1000, run.policy.act, seed) if run.policy else 0
    rng = np.random.default_rng([seed, 1])
    guessed = openings(locks, run.episodes, lambda _, x: rng.integers(DIGITS, size=len(x)), seed)
    return run, learned, guessed


if __name__ == "__main__":
    run, learned, guessed = compare()
    print(f"OLIVE: {run.status} after {len(run.rounds)} rounds and {run.episodes:,} episodes.")
    print(f"With probability 0.95, it loses at most {math.ceil(100 * run.loss_bound) / 100}.")
    print(f"Its policy opened the lock in {learned:,} of 1,000 new episodes.")
    print(f"Uniform exploration opened it in {guessed:,} of {run.episodes:,} episodes.")

"""Correct scripts in other styles than the tutorial's, and a way to run any OLIVE as a script."""

import itertools
import random

import gymnasium
import numpy as np


def as_script(olive, *, seed=0):
    """A script that plays each request of `olive(task, collect)` in the environment."""

    def script(env, task):
        q, rng = task["q"], random.Random(seed)

        def episode(function, uniform_level):
            played, (x, _) = {"count": 1, "x": [], "a": [], "r": []}, env.reset()
            for h in range(len(q[0])):
                row = q[function or 0][h][x]
                a = rng.randrange(len(row)) if h == uniform_level else row.index(max(row))
                following, r, *_ = env.step(a)
                for key, value in zip("xar", (x, a, r), strict=True):
                    played[key].append(value)
                x = following
            return played

        def collect(episodes, function=None, uniform_level=None):
            return [episode(function, uniform_level) for _ in range(episodes)]

        return olive(task, collect)

    return script


def streaming(env, task):
    """Running sums, no stored episode, one reset to seed, and every episode cut short."""
    q = np.asarray(task["q"])
    (count, horizon, _, actions), everyone = q.shape, np.arange(len(q))
    v = np.concatenate([q.max(-1), np.zeros_like(q[:, :1, :, 0])], axis=1)
    pi = q.argmax(-1)
    rng = np.random.Generator(np.random.Philox(3))
    env.reset(seed=7)
    promised = sum(v[:, 0, env.reset()[0]] for _ in range(task["n_est"])) / task["n_est"]
    alive = np.ones(count, bool)
    while alive.any():
        f = everyone[::-1][np.where(alive, promised, -1)[::-1].argmax()]
        errors = np.zeros(horizon)
        for _ in range(task["n_eval"]):
            x, _ = env.reset()
            for h in range(horizon):
                y, r, *_ = env.step(pi[f, h, x])
                errors[h] += v[f, h, x] - r - v[f, h + 1, y]
                x = y
        errors /= task["n_eval"]
        if errors.sum() <= 0.625 * task["epsilon"]:
            return f
        level = np.flatnonzero(errors >= min(errors.max(), 0.625 * task["epsilon"] / horizon))[-1]
        total = np.zeros(count)
        for a in rng.integers(actions, size=task["n"]):
            x, _ = env.reset()
            for h in range(level):
                x = env.step(pi[f, h, x])[0]
            y, r, *_ = env.step(a)
            total += (pi[:, level, x] == a) * (v[:, level, x] - r - v[:, level + 1, y])
        alive &= abs(actions * total / task["n"]) <= task["phi"]
    return None


class _Agent:
    """The shape of most Gymnasium code: wrappers, `sample`, and a reset after each episode."""

    def __init__(self, env, task, first_batch, seeds):
        self.env = gymnasium.wrappers.TimeLimit(gymnasium.wrappers.OrderEnforcing(env), 10**6)
        self.task, self.first_batch, self.seeds = task, first_batch, seeds
        self.rng = random.Random(1)

    def value(self, f, h, x):
        return max(self.task["q"][f][h][x])

    def greedy(self, f, h, x):
        return self.task["q"][f][h][x].index(self.value(f, h, x))

    def transitions(self, episodes, act):
        (x, _), h = self.env.reset(seed=next(self.seeds)), 0
        while episodes:
            a = act(h, x)
            y, r, terminated, truncated, _ = self.env.step(a)
            yield h, x, a, r, None if terminated else y
            x, h = y, h + 1
            if terminated or truncated:
                (x, _), h, episodes = self.env.reset(seed=next(self.seeds)), 0, episodes - 1

    def residual(self, f, h, x, r, y):
        return self.value(f, h, x) - r - (0 if y is None else self.value(f, h + 1, y))

    def learn(self):
        task, space = self.task, self.env.action_space
        horizon, starts = len(task["q"][0]), self.first_batch(self)
        promised = [np.mean([max(f[0][x]) for x in starts]) for f in task["q"]]
        alive = set(range(len(promised)))
        while alive:
            best = max(promised[f] for f in alive)
            f = self.rng.choice([f for f in sorted(alive) if promised[f] >= best - 1e-12])
            errors = [0.0] * horizon
            for h, x, _, r, y in self.transitions(task["n_eval"], self.policy(f)):
                errors[h] += self.residual(f, h, x, r, y)
            if sum(errors) / task["n_eval"] <= 5 * task["epsilon"] / 8:
                return f
            least = min(max(errors), 5 * task["epsilon"] / 8 / horizon * task["n_eval"])
            level = self.rng.choice([h for h in range(horizon) if errors[h] >= least])
            totals = dict.fromkeys(alive, 0.0)
            for h, x, a, r, y in self.transitions(task["n"], self.policy(f, level)):
                for g in alive if h == level else ():
                    totals[g] += (a == self.greedy(g, h, x)) * self.residual(g, h, x, r, y)
            alive = {g for g in alive if abs(totals[g]) * space.n / task["n"] <= task["phi"]}
        return None

    def policy(self, f, level=None):
        return lambda h, x: self.env.action_space.sample() if h == level else self.greedy(f, h, x)

    def whole_episodes(self):
        played = self.transitions(self.task["n_est"], lambda *_: self.env.action_space.sample())
        return [x for h, x, *_ in played if h == 0]

    def ragged_episodes(self):
        starts = []
        for i in range(self.task["n_est"]):
            starts.append(self.env.reset(seed=next(self.seeds))[0])
            for _ in range(i % 2):
                self.env.step(0)
        return starts


def gymnasium_idioms(env, task):
    env.reset(seed=0)
    env.action_space.seed(0)
    return _Agent(env, task, _Agent.whole_episodes, itertools.repeat(None)).learn()


def counted_seeds(env, task):
    return _Agent(env, task, _Agent.ragged_episodes, itertools.count()).learn()


def random_seeds(env, task):
    """From so few that they often collide."""
    rng = random.Random(2)
    seeds = (rng.randrange(2**16) for _ in itertools.count())
    return _Agent(env, task, _Agent.whole_episodes, seeds).learn()


STYLES = {
    style.__name__: style for style in (streaming, gymnasium_idioms, counted_seeds, random_seeds)
}

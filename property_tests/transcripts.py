"""Transcripts on which to try a referee. Each is a list of messages, the opening one first."""

import contextlib

from hypothesis import strategies as st

from olive_verified.conformance.dialogue import Dialogue
from olive_verified.conformance.known_implementations.plain import PlainOlive, size
from olive_verified.conformance.rules import Broken
from olive_verified.conformance.vectors import runs

HEADER = {"format": "olive.transcript/1", "chosen": True}


def of_vectors():
    """For each vector of a run, the right transcript, and one that ends with a wrong step."""
    for vector in runs.vectors():
        opening = HEADER | vector["input"]
        replies = [{"op": "episodes", "episodes": batch} for batch in opening.pop("batches")]
        yield [
            [opening, *(m for pair in zip(asked, replies, strict=False) for m in pair), last]
            for *asked, last in (
                vector["answer"]["messages"],
                vector["exposes"]["answer"]["messages"],
            )
        ]


class _Recording(Dialogue):
    def __init__(self, scenario):
        super().__init__(scenario)
        self.steps = []

    def answer(self, message):
        self.steps.append(message)
        if reply := super().answer(message):
            self.steps.append(reply)
        return reply


def played(adapter, scenario):
    """The transcript of `scenario`, and the rule that the checker found broken, if any."""
    dialogue, rule = _Recording(scenario), None
    try:
        adapter.play(dialogue)
    except Broken as broken:
        rule = broken.violation.rule
    if rule == "protocol":  # A function or a level out of range cannot be written down.
        dialogue.steps.pop()
    return [HEADER | scenario.opening, *dialogue.steps], rule


UNIT = 5 / 64
"""Values, rewards and thresholds are its multiples, so that estimates often meet thresholds."""

_NUDGES = (0, 1e-13, 4e-10, 9.9e-10, 1.01e-9, 1.5e-9, 1e-6)
_MOST_STEPS = 24


class _CutOff(Exception):
    pass


class _OnRandomData(PlainOlive):
    """It makes up its own batches. At one kind of threshold, it breaks ties the wrong way."""

    def __init__(self, task, random, wrong):
        super().__init__(task, self.made_up, lambda _, options: random.choice(options), {})
        self.random, self.wrong, self.steps = random, wrong, []

    def lean(self, kind):
        return 1e-6 if kind == self.wrong else -1e-6

    def stops(self, errors):
        return sum(errors) <= self.stop_threshold() - self.lean("stop")

    def keeps(self, estimate):
        return abs(estimate) <= self.threshold() - self.lean("keep")

    def eligible(self, errors):
        allowed = super().eligible(errors)
        return [min(allowed, key=errors.__getitem__)] if self.wrong == "level" else allowed

    def made_up(self, episodes, function=None, uniform_level=None):
        if len(self.steps) >= _MOST_STEPS:
            raise _CutOff
        counts = self.random.choice([[episodes], [episodes // 2, episodes - episodes // 2]])
        batch = [self.episode(count, function or 0, uniform_level) for count in counts if count]
        for piece in self.random.choice([[batch], [[entry] for entry in batch]]):
            asked = {"episodes": size(piece), "function": function, "uniform_level": uniform_level}
            self.steps += [{"op": "collect", **asked}, {"op": "episodes", "episodes": piece}]
        return batch

    def episode(self, count, function, uniform_level):
        x = [self.random.randrange(len(level)) for level in self.q[0]]
        a = [self.action(function, h, context) for h, context in enumerate(x)]
        if uniform_level is not None:
            a[uniform_level] = self.random.randrange(self.actions)
        return {"count": count, "x": x, "a": a, "r": [self.random.choice([0, 0, UNIT]) for _ in x]}


@st.composite
def near_thresholds(draw):
    """A run whose estimates meet the thresholds, under numbers that are then moved a little."""
    functions, horizon, contexts, actions = (draw(st.integers(1, most)) for most in (6, 3, 2, 3))
    random = draw(st.randoms(use_true_random=True))
    q = [
        [
            [[random.randint(0, 4) * UNIT for _ in range(actions)] for _ in range(contexts)]
            for _ in range(horizon)
        ]
        for _ in range(functions)
    ]
    task = {"op": "olive", "q": q, "epsilon": random.choice([1, horizon]) * UNIT * 8 / 5}
    task |= {"phi": random.choice([1, actions, 2 * actions]) * UNIT}
    task |= {key: random.choice([1, 2, 2, 3, 2**70]) for key in ("n_est", "n_eval", "n")}
    kind = draw(st.sampled_from(["stop", "level", "keep", "prediction", "number"]))
    run = _OnRandomData(task, random, draw(st.sampled_from([kind, None])))
    with contextlib.suppress(_CutOff):
        answer = run.run()
        run.steps.append({"op": "return", "function": answer})
    nudge = draw(st.sampled_from(_NUDGES)) * draw(st.sampled_from([1, -1]))
    if kind == "prediction":
        for f in q[::2]:
            f[0] = [[value + nudge for value in row] for row in f[0]]
    task["epsilon"] += {"stop": 1, "level": horizon}.get(kind, 0) * nudge * 8 / 5
    task["phi"] += nudge * (kind == "keep")
    steps = _altered(task, run.steps, random) if kind == "number" else run.steps
    return [HEADER | (_as_oliver(task, random) if draw(st.booleans()) else task), *steps]


def _as_oliver(task, random):
    """The same thresholds, but for rounding, made up of Algorithm 3's terms."""
    rank, theta, eta = (
        random.randint(1, 5),
        random.randint(0, 2) / 2048,
        random.randint(0, 2) / 2048,
    )
    slack = 2 * len(task["q"][0]) * (3 * rank**0.5 * (theta + eta) + eta)
    own = {"op": "oliver", "rank": rank, "theta": theta, "eta": eta}
    return task | own | {"epsilon": task["epsilon"] - slack, "phi": task["phi"] - theta}


def _altered(task, steps, random):
    """The steps up to one of them, in which one number is drawn anew."""
    *earlier, last = steps[: random.randint(1, len(steps))]
    q = task["q"]
    if last["op"] == "episodes":
        actions = random.choice(last["episodes"])["a"]
        actions[random.randrange(len(actions))] = random.randrange(len(q[0][0][0]))
    else:
        others = {
            "function": [None, *range(len(q))],
            "uniform_level": [None, *range(len(q[0]))],
            "episodes": [1, 2, 3, 4],
        }
        key = random.choice([key for key in others if key in last])
        last[key] = random.choice(others[key])
    return [*earlier, last]

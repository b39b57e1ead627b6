"""The reference as an adapter.

The loops are those of `algorithms`, unchanged. The protocol is just one more source of data.
"""

import sys
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olive_verified.algorithms.olive import olive, oliver
from olive_verified.conformance.adapters import Collector, InProcess
from olive_verified.conformance.messages import Message
from olive_verified.conformance.theorem import SIZES
from olive_verified.functions.interface import Tabulated
from olive_verified.functions.table import Table
from olive_verified.numbers import rational
from olive_verified.sampling.batch import Actor, Batch, Steps
from olive_verified.schedules import Constants, Schedule, Sizes, paper_schedule
from olive_verified.schedules.robust import Misspecification


def steps_of(episodes):
    """The protocol's episodes as a batch for the reference."""
    count = np.array([episode["count"] for episode in episodes])
    size = sum(episode["count"] for episode in episodes)
    x, a = (np.array([episode[key] for episode in episodes], dtype=np.intp) for key in "xa")
    r = np.array([episode["r"] for episode in episodes], dtype=float)
    horizon = x.shape[1]
    return [
        Steps(h, x[:, h], a[:, h], r[:, h], x[:, h + 1] if h + 1 < horizon else None, count, size)
        for h in range(horizon)
    ]


@dataclass
class _Remote:
    """A `Source` whose batches come from the checker."""

    collector: Collector
    episodes: int = 0

    def collect(
        self,
        episodes: int,
        policy: Actor | None,
        *,
        uniform_level: int | None = None,
        last_level: int | None = None,
    ) -> Batch:
        self.episodes += episodes
        function = int(policy.label) if isinstance(policy, Tabulated) else None
        return steps_of(self.collector(episodes, function, uniform_level))


def _parameters(message: Message) -> Message:
    schedule = paper_schedule(Sizes(**{key: message[key] for key in SIZES}))
    counts = {"n_est": schedule.n_est, "n_eval": schedule.n_eval, "n": schedule.n}
    return {"phi": float(schedule.phi), **counts}


def _learn(task: Message, collect: Collector) -> int | None:
    table, source = Table.of(task["q"]), _Remote(collect)
    no_limit = sys.maxsize
    schedule = Schedule(
        name="given",
        phi=rational(task["phi"], "phi"),
        stop_threshold=Fraction(Constants().stop_fraction) * rational(task["epsilon"], "epsilon"),
        n_est=task["n_est"],
        n_eval=task["n_eval"],
        n=task["n"],
        learning_rounds=no_limit,
    )
    if task["op"] == "olive":
        outcome = olive(table, source, schedule, no_limit)
    else:
        slack = Misspecification.of(task["theta"], task["eta"])
        sizes = Sizes(
            horizon=len(table.q),
            actions=table.q[0].shape[-1],
            rank=task["rank"],
            functions=len(table),
            epsilon=task["epsilon"],
            delta=Fraction(1, 2),  # ε′ does not depend on it.
        )
        outcome = oliver(table, source, slack.widened(schedule, sizes), slack.theta, no_limit)
    return None if outcome.policy is None else int(outcome.policy.label)


REFERENCE = InProcess(name="olive-verified", params=_parameters, olive=_learn, oliver=_learn)

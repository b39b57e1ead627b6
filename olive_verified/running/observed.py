"""The source that an algorithm is given, which may be a user's and so may ask for anything."""

from collections.abc import Iterator
from dataclasses import dataclass

from olive_verified.algorithms.interface import Task
from olive_verified.algorithms.record import BatchRequest, Record
from olive_verified.arrays import Array, Indices
from olive_verified.functions.calls import checked_actions, one_for_each
from olive_verified.numbers import parse_integer
from olive_verified.sampling.batch import Actor, Batch, Source, Steps


class ObservedSource:
    """Refuses bad requests, passes on another source's batches, and shows both to the observers."""

    def __init__(self, source: Source, task: Task, record: Record) -> None:
        self._source, self._task, self._notify = source, task, record.notify

    @property
    def episodes(self) -> int:
        """See `Source.episodes`."""
        return self._source.episodes

    def collect(
        self,
        episodes: int,
        policy: Actor | None,
        *,
        uniform_level: int | None = None,
        last_level: int | None = None,
    ) -> Batch:
        """See `Source.collect`."""
        episodes = parse_integer(episodes, "collect's episodes", least=0)
        last = _level(last_level, "last_level", self._task.horizon - 1)
        uniform = _level(uniform_level, "uniform_level", self._task.horizon - 1)
        self._notify(BatchRequest(episodes, policy, uniform, last))
        checked = None if policy is None else _Checked(policy, self._task.actions)
        batch = self._source.collect(episodes, checked, uniform_level=uniform, last_level=last)
        return self._shown(batch)

    def _shown(self, batch: Batch) -> Iterator[Steps]:
        for steps in batch:
            self._notify(steps)
            yield steps


def _level(given: int | None, name: str, most: int) -> int | None:
    return None if given is None else parse_integer(given, f"collect's {name}", least=0, most=most)


@dataclass(frozen=True)
class _Checked:
    """The samplers index arrays with actions, and would take -1 or K for another."""

    policy: Actor
    actions: int

    def act(self, level: int, contexts: Array) -> Indices:
        place = f"the policy at step {level}"
        answer = one_for_each(self.policy.act(level, contexts), contexts, place)
        return checked_actions(answer, self.actions, place)

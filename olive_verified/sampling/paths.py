"""Whole episodes with the same counts of steps as a batch."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

from olive_verified.sampling.batch import Batch

_Step = tuple[int, int, float, int | None]
"""Context, action, reward and next context."""


def weighted_paths(batch: Batch) -> list[dict[str, Any]]:
    """Episodes `{count, x, a, r}` with the same counts of steps at each level as `batch`.

    Every estimate of Algorithm 1 is therefore the same. There are no more of them than distinct
    steps. They are glued at equal contexts, so where contexts hide a state, a whole path may be
    one that the process cannot produce. `batch` must hold counts, and every level.
    """
    levels: dict[int, Counter[_Step]] = defaultdict(Counter)
    for steps in batch:
        following = steps.next_context
        ends = [None] * len(steps.count) if following is None else following.tolist()
        columns = (steps.context.tolist(), steps.action.tolist(), steps.reward.tolist(), ends)
        for count, x, a, r, end in zip(steps.count.tolist(), *columns, strict=True):
            if count:
                levels[steps.level][x, a, float(r), end] += int(count)

    paths: list[tuple[int, tuple[_Step, ...]]] = [(n, (step,)) for step, n in levels[0].items()]
    for h in range(1, len(levels)):
        paths = list(_extended(paths, levels[h]))
    episodes = []
    for count, path in paths:
        contexts, actions, rewards, _ = map(list, zip(*path, strict=True))
        episodes.append({"count": count, "x": contexts, "a": actions, "r": rewards})
    return episodes


def _extended(
    paths: Sequence[tuple[int, tuple[_Step, ...]]], left: Counter[_Step]
) -> Iterator[tuple[int, tuple[_Step, ...]]]:
    """Continue each path with the steps that leave its last context, splitting it as needed."""
    leaving: dict[int | None, deque[_Step]] = defaultdict(deque)
    for step in left:
        leaving[step[0]].append(step)
    for count, path in paths:
        queue = leaving[path[-1][3]]
        while count:
            step = queue[0]
            taken = min(count, left[step])
            yield taken, (*path, step)
            count -= taken
            left[step] -= taken
            if not left[step]:
                queue.popleft()

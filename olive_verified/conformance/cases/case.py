"""What a case is: one or more scenarios, each an opening message and a source of episodes."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.referee import Referee, Stage

BatchProvider = Callable[[Collect, Referee], list[Message]]
"""The whole batch for a request that the referee has just permitted. It keeps no state."""


class Position(NamedTuple):
    """Where a script stands when it begins an episode."""

    stage: Stage
    round: int
    """Counted from 0."""
    episode: int
    """Within the batch."""
    function: int
    """The chosen one, as far as the actions have shown it."""
    level: int | None
    """The explored one, once the actions have shown it."""


Playthrough = Generator[tuple[int, float], int, None]
"""One episode. It yields each context with the reward before it, and is sent each action."""

EpisodeProvider = Callable[[Position], Playthrough]


@dataclass(frozen=True, eq=False)
class Scenario:
    """One run of the algorithm, or one question about its parameters."""

    opening: Message
    provider: BatchProvider | None = None
    episodes: Callable[[], EpisodeProvider] | None = None
    """For a script: makes the provider of one run."""
    seed: int = 0
    """For the random numbers that a script's environment offers."""

    @property
    def largest_batch(self) -> int:
        """The most episodes that it can ask an implementation to take at once."""
        return max(int(self.opening.get(key, 0)) for key in ("n_est", "n_eval", "n"))


Shrinker = Callable[[int, Callable[[Scenario], bool]], None]
"""Given the seed and a test of whether a scenario still fails, try ever smaller scenarios."""


@dataclass(frozen=True, kw_only=True)
class Case:
    """One test of an implementation."""

    id: str
    """Permanent: never changed, and never given to another case."""
    about: str
    needs: tuple[str, ...]
    """The operations that the implementation must support."""
    scenarios: Callable[[int], Iterable[Scenario]] = field(repr=False)
    """Builds them from the seed."""
    seeded: bool = False
    """Whether its outcome depends on the seed, or on a script's own random numbers."""
    deep: bool = False
    """Whether it is too large for every check."""
    shrink: Shrinker | None = field(default=None, repr=False)

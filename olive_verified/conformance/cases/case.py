"""What a case is: one or more scenarios, each an opening message and a provider of batches."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.referee import Referee

BatchProvider = Callable[[Collect, Referee], list[Message]]
"""The episodes for a request that the referee has just permitted. It keeps no state."""


@dataclass(frozen=True, eq=False)
class Scenario:
    """One run of the algorithm, or one question about its parameters."""

    opening: Message
    provider: BatchProvider | None = None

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
    """Whether they depend on the seed."""
    shrink: Shrinker | None = field(default=None, repr=False)

"""A schedule: everything that Algorithm 1 is told besides the function class."""

from dataclasses import dataclass
from fractions import Fraction

from olive_verified.display import Readable


@dataclass(frozen=True, kw_only=True, repr=False)
class Schedule(Readable):
    """The thresholds and batch sizes of Algorithm 1, and its bound on learning rounds."""

    name: str
    phi: Fraction
    """Line 14 eliminates a function whose estimated error exceeds this in size."""
    stop_threshold: Fraction
    """Line 8 stops when the estimated errors sum to at most this."""
    n_est: int
    """Episodes that estimate the predicted values, once (line 1)."""
    n_eval: int
    """Episodes that evaluate the chosen function, each round (line 6)."""
    n: int
    """Episodes that eliminate functions, each learning round (line 12)."""
    learning_rounds: int
    """T, the bound on rounds that eliminate. One more round evaluates and stops."""

    _shown = (
        *("name", "phi", "stop_threshold", "n_est", "n_eval", "n"),
        *("learning_rounds", "max_episodes"),
    )

    @property
    def max_episodes(self) -> int:
        """The episodes of a run that uses every round."""
        rounds = self.learning_rounds
        return self.n_est + (rounds + 1) * self.n_eval + rounds * self.n

    def to_dict(self) -> dict[str, int | Fraction]:
        """The numbers, under the keys that `params --json` prints."""
        return {
            "phi": self.phi,
            "stop_threshold": self.stop_threshold,
            "n_est": self.n_est,
            "n_eval": self.n_eval,
            "n": self.n,
            "learning_rounds": self.learning_rounds,
            "max_episodes": self.max_episodes,
        }

"""Which tools ran during a check, and whether a prover accepted anything."""

from dataclasses import dataclass, field

from olive_verified.errors import one_of
from olive_verified.ledger.records import TOOLS


@dataclass
class Observed:
    """The tools that ran, and those among them that accepted a statement."""

    ran: set[str] = field(default_factory=set)
    accepted: set[str] = field(default_factory=set)


OBSERVED = Observed()


def record_run(tool: str) -> None:
    """For a prover to call when it starts work, whatever comes of it."""
    one_of(tool, "tool", TOOLS)
    OBSERVED.ran.add(tool)


def record_acceptance(tool: str) -> None:
    """For a prover to call when it has shown a statement for all values."""
    record_run(tool)
    OBSERVED.accepted.add(tool)

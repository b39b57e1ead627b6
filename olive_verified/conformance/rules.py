"""The rules that an implementation can break, under permanent names."""

from dataclasses import dataclass, replace

RULES: dict[str, tuple[tuple[int, ...], str]] = {
    # name: (lines of Algorithm 1, what they say). Algorithm 3's lines are one further down.
    "first-batch": ((1,), "begin with one batch of n_est episodes"),
    "optimism": ((5,), "choose the surviving function with the largest predicted value"),
    "evaluation-batch": (
        (6,),
        "collect n_eval episodes that follow the chosen function throughout",
    ),
    "termination": (
        (8,),
        "stop exactly when the self-errors sum to at most the stopping threshold",
    ),
    "output": ((9,), "return the function that was just evaluated"),
    "level": ((11,), "explore a level whose self-error is at least the stopping threshold over H"),
    "exploration-batch": (
        (12,),
        "collect n episodes of the chosen function, uniform at that level",
    ),
    "elimination": (
        (14,),
        "keep exactly the survivors whose estimated error is within the threshold",
    ),
    "roll-in": ((6, 12), "take the chosen function's greedy action, except at the explored level"),
    "uniform-action": ((12,), "draw each exploring action afresh, uniformly at random"),
    "fresh-episodes": ((1, 6, 12), "draw every episode afresh"),
    "parameters": ((), "use the formulas for phi, n_est, n_eval and n"),
    "protocol": ((), "answer each message with one JSON object of the documented form"),
    "crash": ((), "keep running until stdin is closed"),
    "timeout": ((), "answer within the time limit"),
}


@dataclass(frozen=True)
class Violation:
    """One step that is not permitted."""

    rule: str
    """A key of `RULES`."""
    found: str
    """What the implementation did, with the numbers that decide the matter."""
    permitted: str = ""
    """What it could have done."""
    hint: str = ""
    round: int | None = None
    """The paper's t, counted from 1. None outside the loop."""
    robust: bool = False
    """Whether the algorithm was OLIVER."""
    log: str = ""
    """The end of the adapter's stderr, where that may explain it."""

    def with_log(self, log: str) -> "Violation":
        """The same violation, with the end of the adapter's stderr."""
        return replace(self, log=log)

    @property
    def source(self) -> str:
        """Where the rule stands."""
        lines = [str(line + self.robust) for line in RULES[self.rule][0]]
        if not lines:
            return "Theorem 1" if self.rule == "parameters" else "The adapter protocol"
        return (
            f"Algorithm {3 if self.robust else 1}, line{'s' * (len(lines) > 1)} {', '.join(lines)}"
        )

    @property
    def message(self) -> str:
        """The violation in a few lines, for people."""
        when = "" if self.round is None else f" in round {self.round}"
        lines = [f"{self.source}: {RULES[self.rule][1]}.", f"Found{when}: {self.found}."]
        if self.permitted:
            lines.append(f"Permitted: {self.permitted}.")
        if self.hint:
            lines.append(f"Hint: {self.hint}.")
        if self.log:
            lines += ["Its stderr ended with:", *(f"  | {line}" for line in self.log.split("\n"))]
        return "\n".join(lines)


class Broken(Exception):
    """Carries a violation up to whoever reports it."""

    def __init__(self, violation: Violation) -> None:
        super().__init__(violation.message)
        self.violation = violation


def broken(rule: str, found: str, permitted: str, hint: str = "") -> Broken:
    """A violation, to be raised."""
    return Broken(Violation(rule, found, permitted, hint))

"""The user's own sample sizes and thresholds."""

from dataclasses import replace
from typing import Any

from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import NumberLike, non_negative, parse_integer
from olive_verified.schedules.schedule import Schedule


class Overrides:
    """Values that replace a schedule's. Those that are None leave it alone."""

    def __init__(
        self,
        *,
        n_est: NumberLike | None = None,
        n_eval: NumberLike | None = None,
        n: NumberLike | None = None,
        phi: NumberLike | None = None,
        stop_threshold: NumberLike | None = None,
    ) -> None:
        self.changes: dict[str, Any] = {}
        for name, value in {"n_est": n_est, "n_eval": n_eval, "n": n}.items():
            if value is not None:
                self.changes[name] = parse_integer(value, name)
        for name, value in {"phi": phi, "stop_threshold": stop_threshold}.items():
            if value is not None:
                self.changes[name] = non_negative(value, name)
                if self.changes[name] > 10**9:
                    raise InputError(
                        name, f"{short_repr(value)} is beyond the limit of 1e9", "Lower it."
                    )

    def applied(self, schedule: Schedule) -> Schedule:
        """`schedule` with these values, named "custom" if there are any."""
        changes = dict(self.changes)
        if not schedule.n and "n" in changes:  # One batch both evaluates and eliminates.
            changes["n_eval"] = max(changes.pop("n"), changes.get("n_eval", 0))
        return replace(schedule, name="custom", **changes) if changes else schedule

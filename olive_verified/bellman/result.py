"""What `analyze` returns."""

from dataclasses import asdict, dataclass, replace

from olive_verified.arrays import Array, first_largest, is_exact, scalar
from olive_verified.bellman.factorization import ErrorType, Factorization
from olive_verified.bellman.minimal import Approximation
from olive_verified.display import Readable, html_table
from olive_verified.numbers import Number, in_arithmetic
from olive_verified.problem import Problem
from olive_verified.processes.units import MappedValue, Units
from olive_verified.schedules import Schedule, Sizes, paper_schedule


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Analysis(Readable):
    """What the model says of a class of functions. What was not asked for is None."""

    type: ErrorType
    predicted_values: Array
    """V_f for each function."""
    policy_values: Array
    """V^π_f for each function."""
    optimal_value: Number | None
    """V*, if the contexts are known to be Markovian."""
    valid: tuple[int, ...]
    """Definition 3: the functions with no error at any level, under any roll-in of the class."""
    smallest_theta: Number
    """The smallest θ at which some function is θ-valid: 0 if one is valid."""
    closest_to_valid: int
    """A function that is θ-valid at that θ."""
    ranks: tuple[int, ...]
    """Definition 5: the rank of each level's errors."""
    rank_bounds: tuple[int, ...]
    """For each level, a rank that no class exceeds."""
    singular_values: tuple[Array, ...] | None
    """Of each level's errors, largest first, in floating point only. Those not listed are 0."""
    doubtful_levels: tuple[int, ...]
    """Where the rank depends on the line between structure and rounding."""
    sizes: Sizes | None
    """What Theorem 1 is applied to. It says nothing of Q-type errors."""
    schedule: Schedule | None
    """What Theorem 1 asks for. Its promise needs a valid function."""
    theta: Number | None
    theta_valid: tuple[int, ...] | None
    """Definition 8: the functions with no error above θ in size."""
    approximate_rank: int | None
    approximations: tuple[Approximation, ...] | None
    """Definition 10: each level's η and ζ with `approximate_rank` coordinates."""
    zetas: tuple[tuple[float, float], ...] | None
    """A lower and an upper bound on each level's smallest ζ."""
    factorization: tuple[Factorization, ...] | None
    """Each level's ν and ξ, of the dimension that was asked for."""
    errors: tuple[Array, ...] | None
    """Definition 2: `errors[h][roll-in, f]`."""
    units: Units
    source_values: Array | None = None
    """`policy_values` in the source's units, where those were mapped in floating point."""
    problem: Problem | None = None
    """What was analysed."""

    _shown = (
        *("type", "ranks", "rank_bounds", "doubtful_levels", "optimal_value", "valid"),
        *("best_valid", "best_valid_value", "smallest_theta", "theta", "theta_valid"),
        *("best_theta_valid_value", "zeta_bounds", "approximation"),
    )

    def _tables(self) -> list[str]:
        valid, names = set(self.valid), self.problem and self.problem.table.names
        values = zip(self.predicted_values.tolist(), self.policy_values.tolist(), strict=True)
        rows = (
            (f"{f}: {names[f]}" if names else f, *pair, f in valid) for f, pair in enumerate(values)
        )
        return [html_table(["function", "predicts", "policy value", "valid"], rows)]

    @property
    def best_valid(self) -> int | None:
        """Definition 4: f*, the valid function with the best policy (the first among equals)."""
        return self._best(self.valid)

    @property
    def best_valid_value(self) -> Number | None:
        """Definition 4: V*_F."""
        return self._value(self.best_valid)

    @property
    def best_theta_valid(self) -> int | None:
        """Definition 9: f*_θ."""
        return self._best(self.theta_valid)

    @property
    def best_theta_valid_value(self) -> Number | None:
        """Definition 9: V*_{F,θ}."""
        return self._value(self.best_theta_valid)

    @property
    def schedule_at_bound(self) -> Schedule | None:
        """What Theorem 1 asks for with the largest of `rank_bounds`: enough for any N functions."""
        if self.sizes is None:
            return None
        return paper_schedule(replace(self.sizes, rank=max(self.rank_bounds), zeta=None))

    @property
    def zeta_bounds(self) -> tuple[float, float] | None:
        """Bounds on the smallest ζ that serves all levels."""
        if self.zetas is None:
            return None
        return max(lower for lower, _ in self.zetas), max(upper for _, upper in self.zetas)

    @property
    def approximation(self) -> Approximation | None:
        """Definition 10's η and ζ for all levels together."""
        if self.approximations is None:
            return None
        return Approximation(
            eta=max(level.eta for level in self.approximations),
            eta_lower=max(level.eta_lower for level in self.approximations),
            zeta=max(level.zeta for level in self.approximations),
        )

    def _best(self, functions: tuple[int, ...] | None) -> int | None:
        if not functions:
            return None
        values = self.policy_values if self.source_values is None else self.source_values
        return functions[first_largest(values[list(functions)])]

    def _value(self, function: int | None) -> Number | None:
        if function is None:
            return None
        value = scalar(self.policy_values[function])
        if self.source_values is None:
            return value
        return MappedValue.of(value, self.source_values[function])

    def to_dict(self) -> dict[str, object]:
        """What `analyze --json` prints, with fractions for an exact problem."""
        values = {"best_valid_value": self.best_valid_value, "optimal_value": self.optimal_value}
        record: dict[str, object] = {
            "format": "olive.analysis/1",
            "type": self.type,
            "predicted_values": self.predicted_values.tolist(),
            "policy_values": self.policy_values.tolist(),
            "valid": list(self.valid),
            "best_valid": self.best_valid,
            "smallest_theta": self.smallest_theta,
            "closest_to_valid": self.closest_to_valid,
            "ranks": list(self.ranks),
            "rank_bounds": list(self.rank_bounds),
            "doubtful_levels": list(self.doubtful_levels),
            "theorem_1": self._theorem_1(),
        }
        if self.singular_values is not None:
            record["singular_values"] = [level.tolist() for level in self.singular_values]
        if self.theta_valid is not None:
            record["theta"] = self.theta
            record["theta_valid"] = list(self.theta_valid)
            record["best_theta_valid"] = self.best_theta_valid
            values["best_theta_valid_value"] = self.best_theta_valid_value
        if self.approximation is not None:
            record["approximation"] = {
                "rank": self.approximate_rank,
                **asdict(self.approximation),
                "levels": [asdict(level) for level in self.approximations or ()],
            }
        if self.zeta_bounds is not None:
            record["smallest_zeta"] = {
                **_bracket(self.zeta_bounds),
                "levels": [_bracket(level) for level in self.zetas or ()],
            }
        # The schedule is rational and the solvers' bounds are floats, whatever the problem is.
        for key in record.keys() & {"theorem_1", "theta", "approximation", "smallest_zeta"}:
            record[key] = in_arithmetic(record[key], exact=is_exact(self.policy_values))
        if self.factorization is not None:
            record["factorization"] = [level.to_dict() for level in self.factorization]
        if self.errors is not None:
            record["errors"] = [matrix.tolist() for matrix in self.errors]
        return record | values | self.units.report(**values)

    def _theorem_1(self) -> dict[str, object] | None:
        at_bound = self.schedule_at_bound
        if self.sizes is None or self.schedule is None or at_bound is None:
            return None
        return {
            "epsilon": self.sizes.epsilon,
            "delta": self.sizes.delta,
            "rank": self.sizes.rank,
            "zeta": self.sizes.zeta,
            **self.schedule.to_dict(),
            "max_episodes_at_bound": at_bound.max_episodes,
        }


def _bracket(bounds: tuple[float, float]) -> dict[str, float]:
    return {"lower": bounds[0], "upper": bounds[1]}

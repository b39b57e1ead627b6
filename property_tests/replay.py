"""Replays a run from the batches that it drew, by the algorithm's text and in exact arithmetic.

It shares no estimator with the package. A function is `q[level][context][action]`.
"""

from fractions import Fraction
from typing import NamedTuple

from olive_verified import Status, run
from olive_verified.algorithms import BatchRequest, Steps

FLOAT_ROUNDING = Fraction(1, 10**12)


class Loop(NamedTuple):
    """What one loop must do. `rule` is "olive", or one of Optimistic Elimination's two."""

    rule: str
    n_est: int
    n_eval: int
    n: int
    threshold: Fraction
    stop_threshold: Fraction
    last_round: int


class Batch(NamedTuple):
    request: BatchRequest
    steps: list
    """(level, x, a, r, x′, count), with None for x′ on the last level."""

    def at(self, level):
        return [step[1:] for step in self.steps if step[0] == level]

    def mean(self, level, term):
        total = sum(count * term(*step) for *step, count in self.at(level))
        return total / sum(step[-1] for step in self.at(level))


class Replayed(NamedTuple):
    """A round's chosen function, its evaluation, and the batches that its elimination read."""

    function: int
    evaluation: Batch
    evidence: list


def recorded_run(problem, **options):
    batches = []

    def observe(event):
        if isinstance(event, BatchRequest):
            batches.append(Batch(event, []))
        elif isinstance(event, Steps):
            following = event.next_context
            batches[-1].steps.extend(
                zip(
                    [event.level] * len(event.count),
                    event.context.tolist(),
                    event.action.tolist(),
                    map(Fraction, event.reward.tolist()),
                    [None] * len(event.count) if following is None else following.tolist(),
                    map(Fraction, event.count.tolist()),
                    strict=True,
                )
            )

    return run(problem, observers=[observe], progress=False, **options), batches


def greedy(q, level, x):
    return q[level][x].index(max(q[level][x]))


def residual(q, level, x, a, r, following):
    later = 0 if following is None else max(q[level + 1][following])
    return Fraction(q[level][x][a]) - r - Fraction(later)


def predicted_value(q, batch):
    """Line 2."""
    return batch.mean(0, lambda x, *_: Fraction(max(q[0][x])))


def plain_error(q, level, batch):
    """Equation 5, and the slides' Q-type estimate: the actions are taken as they come."""
    return batch.mean(level, lambda *step: residual(q, level, *step))


def weighted_error(q, level, batch):
    """Equation 6."""

    def term(x, a, *rest):
        return len(q[level][x]) * residual(q, level, x, a, *rest) if a == greedy(q, level, x) else 0

    return batch.mean(level, term)


class Replay:
    """Asserts that `result` is what the loops in `loops`, one after another, make of `batches`."""

    def __init__(self, problem, result, batches, loops):
        self.functions = list(zip(*(level.tolist() for level in problem.table.q), strict=True))
        self.levels = range(problem.process.horizon)
        self.sampled = result.sampler != "expectations"
        self.tolerance = 0 if problem.exact else FLOAT_ROUNDING
        self.batches, self.rounds, self.calls = list(batches), list(result.rounds), []
        for loop in loops:
            self.calls.append([])
            if (ending := self._follow(loop))[0] is not Status.ROUND_LIMIT:
                break
        assert (result.status, result.function) == ending, "another ending"
        assert not self.batches + self.rounds, "the run went on"
        assert result.episodes == self.sampled * sum(one.request.episodes for one in batches)

    def _draw(self, size, f=None, uniform_level=None):
        assert self.batches, "the run ended early"
        batch = self.batches.pop(0)
        if self.sampled:
            drawn = sum(step[-1] for step in batch.at(0))
            assert batch.request.episodes == drawn == size, "another batch size"
        assert batch.request.uniform_level == uniform_level, "another level"
        for level, x, a, *_ in batch.steps if f is not None else ():
            assert level == uniform_level or a == greedy(self.functions[f], level, x)
        return batch

    def _follow(self, loop):
        first = self._draw(loop.n_est)
        predictions = [predicted_value(q, first) for q in self.functions]
        alive, evidence = set(range(len(self.functions))), []
        for t in range(1, loop.last_round + 1):
            if not alive:
                return Status.NO_FUNCTION_LEFT, None
            assert self.rounds, "the run ended early"
            step = self.rounds.pop(0)
            f, best = step.function, max(predictions[g] for g in alive)
            assert f in alive, "another choice"
            assert predictions[f] >= best - self.tolerance, "another choice"
            evaluation = self._draw(loop.n_eval, f)
            own = [plain_error(self.functions[f], h, evaluation) for h in self.levels]
            for found, expected in zip(step.self_errors, own, strict=True):
                assert abs(Fraction(found) - expected) <= self.tolerance, "another estimate"
            stops = sum(own) <= loop.stop_threshold
            assert (step.level is None) == (stops or t == loop.last_round), "another stop"
            if step.level is None:
                self.calls[-1].append(Replayed(f, evaluation, []))
                return (Status.RETURNED, f) if stops else (Status.ROUND_LIMIT, None)

            assert own[step.level] >= loop.stop_threshold / len(own), "another level"
            if loop.rule == "olive":
                evidence = [self._draw(loop.n, f, step.level)]
                alive = {g for g in alive if self._survives(g, step.level, *evidence, loop)}
            else:
                evidence = [*evidence, evaluation]
                alive = {g for g in range(len(self.functions)) if self._fits(g, evidence, loop)}
            assert step.survivors == len(alive), "other survivors"
            self.calls[-1].append(Replayed(f, evaluation, evidence))
        raise AssertionError("the last round only evaluates")

    def _survives(self, f, level, batch, loop):
        """Equation 7, and Equation 13."""
        return abs(weighted_error(self.functions[f], level, batch)) <= loop.threshold

    def _fits(self, f, batches, loop):
        """The slides' two version spaces."""
        q = self.functions[f]
        squares = [[plain_error(q, h, batch) ** 2 for batch in batches] for h in self.levels]
        if loop.rule == "per-batch":
            return max(map(max, squares)) <= loop.threshold**2
        return max(map(sum, squares)) <= len(batches) * loop.threshold**2

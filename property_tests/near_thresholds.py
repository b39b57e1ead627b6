"""Problems in which each decision of a run is as close to its threshold as we like.

Action a leads to state a, and only the last level pays, by a coin. A function is Q* with bonuses
at some (level, state) pairs, which are then its only errors. The class holds:

- a decoy for each site, with a bonus so large that some round goes there and learns;
- a probe for each site, whose small bonus that round estimates at just about the threshold;
- a boaster, whose own errors, of both signs, sum to just about the stopping threshold;
- Q*.

The batches do not depend on the small bonuses. So a first run shows the noise in each estimate, and
the bonuses are then chosen to put the estimates themselves where they are wanted.
"""

from fractions import Fraction

from olive_verified import Problem, load

from .printed_loops import sqrt
from .replay import plain_error, weighted_error

MEAN_REWARD = Fraction(1, 4)


class NearThresholds:
    def __init__(self, horizon, actions, *, exact):
        self.horizon, self.actions = horizon, actions
        self.sites = [(0, 0), *((h, s) for h in range(1, horizon) for s in range(1, actions - 1))]
        self.size = 2 * len(self.sites) + 2
        self.boaster = self.size - 2
        coin = [{"p": "1/2", "r": str(2 * MEAN_REWARD)}, {"p": "1/2"}]

        def step(h, s):
            return {
                f"a{a}": coin if h + 1 == horizon else [{"p": 1, "next": f"s{self._next(h, s, a)}"}]
                for a in range(actions)
            }

        document = {
            "format": "olive.problem/1",
            "actions": [f"a{a}" for a in range(actions)],
            "start": {"s0": 1},
            "levels": [
                {f"s{s}": {"step": step(h, s)} for s in self._states(h)} for h in range(horizon)
            ],
        }
        self.process = load(document, exact=exact).process

    def _states(self, level):
        return range(self.actions if level else 1)

    def _next(self, level, state, action):
        """The last state is the boaster's: it is entered at once or never, and is never left."""
        last = self.actions - 1
        return last if state == last else 0 if level and action == last else action

    def _function(self, bonuses):
        q, later = [], None
        for h in reversed(range(self.horizon)):
            level = [
                [
                    bonuses.get((h, s), 0) + (later[self._next(h, s, a)] if q else MEAN_REWARD)
                    for a in range(self.actions)
                ]
                for s in self._states(h)
            ]
            q, later = [level, *q], list(map(max, level))
        return q

    def _boaster(self, excess):
        last = self.actions - 1
        if self.horizon == 2:
            return self._function({(1, last): excess})
        return self._function({(1, last): 3 * excess / 2, (2, last): -excess / 2})

    def problem(self, probes, excess):
        """With these bonuses for the probes, by site, and this sum of errors for the boaster."""
        functions = [
            *(
                self._function({site: Fraction(3, 5) - Fraction(i, 1000)})
                for i, site in enumerate(self.sites)
            ),
            *(self._function({site: probes.get(site, 0)}) for site in self.sites),
            self._boaster(excess),
            self._function({}),
        ]
        return Problem(self.process, functions)

    def pessimist(self):
        """With one function, which predicts 0."""
        return Problem(self.process, [self._function({(0, 0): -MEAN_REWARD})])

    def with_errors(self, errors):
        """With Q*, and a function that has these errors, one for each level, in every state."""
        bonuses = {(h, s): error for h, error in enumerate(errors) for s in self._states(h)}
        return Problem(self.process, [self._function(bonuses), self._function({})])

    def probes(self, rounds, loop, sign, margin):
        """Bonuses that put each probe `margin` beyond the threshold, in its decoy's round."""
        estimate = weighted_error if loop.rule == "olive" else plain_error
        bonuses = {}
        for step in rounds:
            if step.function < len(self.sites) and step.evidence:
                site = level, _ = self.sites[step.function]
                *earlier, noise = (estimate(self._function({}), level, b) for b in step.evidence)
                slope = estimate(self._function({site: 1}), level, step.evidence[-1]) - noise
                limit = loop.threshold
                if loop.rule == "sum-of-squares" and level:
                    limit = sqrt(len(step.evidence) * limit**2 - sum(e**2 for e in earlier))
                bonuses[site] = (sign * (limit + margin) - noise) / slope
        return bonuses

    def excess(self, rounds, loop, margin):
        """The sum of errors that the boaster's evaluation puts `margin` beyond the threshold."""
        [batch] = (step.evaluation for step in rounds if step.function == self.boaster)
        noise = sum(plain_error(self._function({}), h, batch) for h in range(self.horizon))
        return loop.stop_threshold + margin - noise

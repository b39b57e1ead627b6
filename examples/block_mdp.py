"""A function class of your own: every decoder of a block MDP, with every latent Q table.

A decoder maps observations to latent states, and f(x, a) = table[h, decoder[x], a]. A batch is
decoded once for each decoder, and no function's values over the observations are ever stored.
"""

import numpy as np

import olive_verified as ov
from olive_verified.functions import Tabulated


class DecodedTables:
    """All pairs from `decoders[d, observation]` and `tables[t, level, latent state, action]`."""

    name = "decoded tables"

    def __init__(self, decoders, tables):
        self.decoders, self.tables = decoders, tables
        self.policies, self.values = tables.argmax(axis=-1), tables.max(axis=-1)
        self.size = len(decoders) * len(tables)

    def version_space(self, batch):
        """Lines 2-3 of Algorithm 1: predict each pair's value from the first observations."""
        predictions = sum(
            self.values[:, 0, self.decoders[:, steps.context]] @ steps.weight
            for steps in batch
            if steps.level == 0
        )
        return Survivors(self, predictions)

    def listed(self):
        """The same functions, written out as [function][level][observation][action]."""
        return [table[:, decoder] for table in self.tables for decoder in self.decoders]


class Survivors:
    """A flag for each pair, indexed [table, decoder]."""

    def __init__(self, pairs, predictions):
        self.pairs, self.predictions = pairs, predictions
        self.alive = np.ones(predictions.shape, dtype=bool)

    @property
    def size(self):
        """How many are left."""
        return int(self.alive.sum())

    def most_optimistic(self):
        """Line 5."""
        if not self.size:
            return None
        best = np.where(self.alive, self.predictions, -1).argmax()
        t, d = np.unravel_index(best, self.alive.shape)
        pairs, decoder = self.pairs, self.pairs.decoders[d]
        policy, values = pairs.policies[t][:, decoder], pairs.values[t][:, decoder]
        return Tabulated(f"table {t}, decoder {d}", policy, values)

    def eliminate(self, batch, level, threshold):
        """Lines 13-14. A batch can be read once, and a level may come in several pieces."""
        pairs, errors = self.pairs, np.zeros(self.alive.shape)
        for steps in (steps for steps in batch if steps.level == level):
            for d, decoder in enumerate(pairs.decoders):
                state = decoder[steps.context]
                residual = pairs.values[:, level, state] - steps.reward
                if steps.next_context is not None:
                    residual -= pairs.values[:, level + 1, decoder[steps.next_context]]
                agrees = pairs.policies[:, level, state] == steps.action
                errors[:, d] += pairs.tables.shape[-1] * (agrees * residual) @ steps.weight
        self.alive &= np.abs(errors) <= float(threshold)


def lock(horizon=4, seed=0):
    """A lock whose latent state is the number of right digits so far, or H once one was wrong.

    Each state shows one of its three observations. The class has the true decoder among six, and
    a table for each of the 2^H codes.
    """
    rng, states = np.random.default_rng(seed), horizon + 1
    decoders = np.array([rng.permutation(3 * states) % states for _ in range(6)])
    codes = (np.arange(2**horizon)[:, None] >> np.arange(horizon)) & 1
    tables, levels = np.zeros((len(codes), horizon, states, 2)), np.arange(horizon)
    tables[:, levels, levels] = np.eye(2)[codes]

    code, one_hot = codes[rng.integers(len(codes))], np.eye(states)
    following, reward = np.full((states, 2), horizon), np.zeros((states, 2))
    following[levels, code] = levels + 1
    reward[horizon - 1, code[-1]] = 1
    emission = one_hot[decoders[-1]].T / 3
    process = ov.pomdp(one_hot[0], one_hot[following], reward, emission, horizon=horizon)
    return ov.Problem(process), DecodedTables(decoders, tables)


def main():
    """Check the class against its listed-out form, and learn with it."""
    problem, functions = lock()
    ov.check_function_class(functions, functions.listed(), problem)
    result = ov.run(problem, function_class=functions, rank=2)
    print(f"Of {functions.size} functions, OLIVE returned {result.function}.")
    print(f"Its policy opens the lock with probability {result.policy_value:g}.")


if __name__ == "__main__":
    main()

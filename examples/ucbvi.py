"""An algorithm of your own: UCBVI (Azar, Osband and Munos, 2017), run and swept beside OLIVE.

It needs no function class and no rank, but its contexts must be the states of an MDP.
"""

import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import olive_verified as ov
from olive_verified.algorithms import Outcome, Record, Source, Task
from olive_verified.functions import Tabulated
from olive_verified.sweeps import read_sweep, sweep


@dataclass(frozen=True)
class UCBVI:
    """Plans in the model seen so far, with Hoeffding's bonus, and follows that plan for a batch.

    The fields are its options. Its last policy is returned, with no claim about that one's loss.
    """

    name = "ucbvi"
    error_type = None

    batch: int = 100
    bonus: float = 1.0

    def learn(self, task: Task, source: Source, record: Record) -> Outcome:
        """Play `max_rounds` batches, by default 100."""
        if task.contexts is None:
            raise ov.InputError(self.name, "it needs states that can be listed")
        rounds, states = task.max_rounds or 100, max(task.contexts)
        visits = np.zeros((task.horizon, states, task.actions))
        rewards, moves = np.zeros_like(visits), np.zeros((*visits.shape, states))
        width = self.bonus * np.sqrt(np.log(visits.size * rounds / float(task.delta)) / 2)
        for t in range(rounds):
            f = optimistic_policy(f"plan {t}", visits, rewards, moves, width)
            for steps in source.collect(self.batch, f):
                at = steps.level, steps.context, steps.action
                count = steps.weight.astype(float) * self.batch
                np.add.at(visits, at, count)
                np.add.at(rewards, at, count * steps.reward.astype(float))
                if steps.next_context is not None:
                    np.add.at(moves, (*at, steps.next_context), count)
            record.add(f)
        return record.outcome(ov.Status.RETURNED, f, explanation="It played all its batches.")


def optimistic_policy(label, visits, rewards, moves, width):
    """Value iteration with the bonus width/√visits. An untried action is worth the most, 1."""
    policy, values = [], [np.zeros(visits.shape[1])]
    for h in reversed(range(len(visits))):
        tried = np.maximum(visits[h], 1)
        q = (rewards[h] + moves[h] @ values[0]) / tried + width / np.sqrt(tried)
        q = np.where(visits[h] > 0, q, np.inf)
        policy.insert(0, q.argmax(axis=1))
        values.insert(0, q.max(axis=1).clip(max=1))
    return Tabulated(label, policy, values[:-1])


def main():
    """Compare the episodes that each algorithm needs to reach a policy within ε of the best."""
    problem = ov.load("zoo:combination-lock", horizon=4)
    result = ov.run(problem, algorithm=UCBVI(), bonus=0.5)
    print(f"UCBVI's policy is worth {result.policy_value:g} of {problem.optimal_value:g}.")

    grid = {"problem": "zoo:combination-lock", "horizon": 4, "runs": 5}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sweep.csv")
        sweep(grid | {"algorithm": ["olive", UCBVI()], "schedule": "tight"}, file, jobs=1)
        rows = read_sweep(file)
    for name in ("olive", "ucbvi"):
        needed = [row["episodes_to_epsilon"] for row in rows if row["algorithm"] == name]
        print(f"{name}: a median of {statistics.median(needed):,} episodes to epsilon")


if __name__ == "__main__":
    main()

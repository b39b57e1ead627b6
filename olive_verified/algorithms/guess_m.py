"""Algorithm 2: GuessM. The comments give its line numbers."""

from dataclasses import replace
from itertools import count

from olive_verified.algorithms.interface import Task
from olive_verified.algorithms.olive import olive
from olive_verified.algorithms.record import Guess, Outcome, Record, Status
from olive_verified.algorithms.scheduled import Scheduled
from olive_verified.sampling.batch import Source
from olive_verified.schedules.guesses import cut_off, guessed_sizes
from olive_verified.schedules.sizes import MAX_SIZE_DIGITS


class GuessM(Scheduled):
    """Calls OLIVE with M′ = 2, 4, 8, ... until it returns a policy."""

    name = "guess-m"

    def learn(self, task: Task, source: Source, record: Record) -> Outcome:
        """The paper's loop has no end of its own.

        Here it ends with an emptied class, after `max_rounds` rounds in all, or with the first
        guess that reaches a crude upper bound on the rank, which decides nothing else.
        """
        sizes = self.sizes(task, record, task.most_rank or _most_rank(task))
        for i in count(1):  # 1
            guessed = guessed_sizes(sizes, i)  # 2
            limit, before = cut_off(guessed), len(record.rounds)
            if task.max_rounds is not None:
                limit = min(limit, task.max_rounds - before)
            plan = record.begin(replace(self.plan(task, guessed), max_rounds=limit))
            outcome = olive(task.functions, source, plan.schedule, limit, record)  # 3, 4
            rounds = len(record.rounds) - before
            record.guesses.append(Guess(guessed, plan.schedule, limit, rounds, outcome.status))
            exhausted = guessed.rank >= sizes.rank or len(record.rounds) == task.max_rounds
            if outcome.status is not Status.ROUND_LIMIT or exhausted:  # 5
                break
        return self.explained(outcome, task, record)


def _most_rank(task: Task) -> int:
    """Without a model, only the number of functions bounds the rank."""
    size, most = task.functions.size, int(10**MAX_SIZE_DIGITS)
    return min(size, most) if isinstance(size, int) else most

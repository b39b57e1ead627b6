"""What joins the package to the oracle, and what runs a property's false neighbour."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import Phase, given, note, seed, settings
from hypothesis import strategies as st

from olive_verified import load, run
from olive_verified.formats.problem_writer import dumps
from olive_verified.ledger.checks import run_seed
from olive_verified.sampling.batch import Steps

from .oracle import Oracle


def document_of(problem):
    return json.loads(dumps(problem))


def oracle_of(problem):
    return Oracle(document_of(problem))


def in_floats(problem):
    """`problem` as its printed file is read without `exact`."""
    return load(document_of(problem))


def note_run(problem, **options):
    """Have a failure print the call that repeats a run on the printed file."""
    written = ", ".join(f"{name}={value!r}" for name, value in options.items())
    note(f'Saved as case.json: run(load("case.json", exact={problem.exact}), {written})')


def noted_run(problem, **options):
    note_run(problem, **options)
    return run(problem, **options)


def refute(statement, *strategies, match):
    """Pass if some generated case fails an assertion whose message begins with `match`."""

    @seed(run_seed())
    @settings(max_examples=2000, phases=[Phase.generate])
    @given(st.tuples(*strategies))
    def search(arguments):
        statement(*arguments)

    with pytest.raises(AssertionError, match=f"^(?:{match})"):
        search()


def batch_of(problem, episodes):
    """The oracle's `episodes` as the batch that the package's estimators read."""
    levels = problem.process.levels
    for h, level in enumerate(levels):
        tally = Counter(step_at(episode, h) for episode in episodes)
        contexts, actions, rewards, following = zip(*tally, strict=True)
        last = h + 1 == len(levels)
        yield Steps(
            level=h,
            context=np.array([level.contexts.index(x) for x in contexts]),
            action=np.array(actions),
            reward=np.array(rewards, dtype=object),
            next_context=(
                None if last else np.array([levels[h + 1].contexts.index(x) for x in following])
            ),
            count=np.array(list(tally.values())),
            episodes=len(episodes),
        )


def step_at(episode, level):
    """(x, a, r, x′) at `level`. x′ is None on the last one."""
    return (*episode[level], episode[level + 1][0] if level + 1 < len(episode) else None)


def tally_of(problem, batch):
    """An exact problem's `batch` in the oracle's terms: (level, x, a, r, x′) -> count."""
    names = [level.contexts for level in problem.process.levels]
    tally = Counter()
    for steps in batch:
        h = steps.level
        for i, count in enumerate(steps.count.tolist()):
            following = None if steps.next_context is None else names[h + 1][steps.next_context[i]]
            step = (names[h][steps.context[i]], int(steps.action[i]), steps.reward[i], following)
            tally[h, *step] += count
    return tally


def step_law(oracle, policy):
    """The probability of each (level, x, a, r, x′) under `policy`."""
    law = Counter()
    for episode, p in oracle.episodes(policy).items():
        for h in range(oracle.horizon):
            law[h, *step_at(episode, h)] += p
    return law

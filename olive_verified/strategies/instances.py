"""Whole processes and problems. A failing test prints the file of each problem that it drew."""

from fractions import Fraction
from functools import partial
from typing import Any

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from olive_verified.formats.problem_file import FORMAT, read_problem
from olive_verified.formats.problem_writer import dumps
from olive_verified.problem import Problem
from olive_verified.processes.process import Process
from olive_verified.strategies.classes import (
    MAX_FUNCTIONS,
    Function,
    function_classes,
    policy_function,
    table_of,
)
from olive_verified.strategies.documents import Document, process_documents
from olive_verified.strategies.rationals import check_bounds, unit_fractions


def note_problem(problem: Problem) -> Problem:
    """Have Hypothesis print `problem`'s file if the test fails, and return `problem`."""
    note(dumps(problem))
    return problem


def processes(**options: Any) -> st.SearchStrategy[Process]:
    """Exact processes that meet Assumption 1. The options are those of `process_documents`."""
    return process_documents(**options).map(_process)


def problems(
    processes: st.SearchStrategy[Process] | None = None,
    *,
    min_functions: int = 1,
    max_functions: int = MAX_FUNCTIONS,
) -> st.SearchStrategy[Problem]:
    """One of `processes` (by default, any small one) with one of its `function_classes`."""
    if processes is None:
        processes = process_documents().map(_process)
    if not isinstance(processes, st.SearchStrategy):
        raise InvalidArgument(f"processes={processes!r} must be a strategy, such as st.just(...)")
    check_bounds("functions", min_functions, max_functions)
    return _problems(processes, min_functions, max_functions)


def decoy_problems(
    *, min_horizon: int = 1, max_horizon: int = 4, min_states: int = 1, max_states: int = 3
) -> st.SearchStrategy[Problem]:
    """MDPs on which OLIVE needs (H - 1)·S + 1 learning rounds, for ε up to 1/2.

    Action s leads to state s. The class holds Q*, and for each level and state a decoy that goes
    there and expects a reward that never comes. Only a visit refutes a decoy.
    """
    check_bounds("horizon", min_horizon, max_horizon)
    check_bounds("states", min_states, max_states)
    return _decoy_problems(
        st.integers(min_horizon, max_horizon), st.integers(min_states, max_states)
    )


def _process(document: Document) -> Process:
    return read_problem(document, exact=True).process


@st.composite
def _problems(
    draw: st.DrawFn, processes: st.SearchStrategy[Process], least: int, most: int
) -> Problem:
    process = draw(processes)
    table = draw(function_classes(process, min_functions=least, max_functions=most))
    return note_problem(Problem(process, table))


@st.composite
def _decoy_problems(
    draw: st.DrawFn, horizons: st.SearchStrategy[int], sizes: st.SearchStrategy[int]
) -> Problem:
    horizon, states = draw(horizons), draw(sizes)
    names = [f"s{state}" for state in range(states)]
    widths = [1] + [states] * (horizon - 1)

    def outcomes(h: int, target: str) -> list[Document]:
        if h + 1 < horizon:
            return [{"p": 1, "next": target}]
        chance = draw(unit_fractions()) / 4
        return [{"p": chance, "r": 1}, {"p": 1 - chance}]

    levels = [
        {
            name: {"step": {target: outcomes(h, target) for target in names}}
            for name in names[:width]
        }
        for h, width in enumerate(widths)
    ]
    process = _process({"format": FORMAT, "actions": names, "start": {"s0": 1}, "levels": levels})
    # True values are at most 1/4, so every decoy predicts more than Q* does.
    bonuses = unit_fractions().map(lambda share: Fraction(1, 2) + share / 4)
    decoy = partial(_decoy, process)
    functions = [
        policy_function(process, lambda h, context: None, lambda h, context: Fraction(0)),
        *(decoy(h, s, draw(bonuses)) for h, width in enumerate(widths) for s in range(width)),
    ]
    return note_problem(Problem(process, table_of(draw(st.permutations(functions)))))


def _decoy(process: Process, level: int, state: int, bonus: Fraction) -> Function:
    return policy_function(
        process,
        lambda h, context: state if h < level else None,
        lambda h, context: bonus * bool((h, context) == (level, state)),
    )

"""Random processes, as the content of a problem file.

A process is first drawn as nested lists whose indices wrap around. Any level, state, context or
outcome can then be deleted without spoiling the rest, which is what makes it shrink well.
"""

from fractions import Fraction
from functools import cache, partial
from operator import attrgetter
from typing import Any, Literal, NamedTuple, get_args

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from olive_verified.formats.problem_file import FORMAT
from olive_verified.strategies.rationals import check_bounds, check_size, normalised

Contexts = Literal["states", "markov", "any"]
Document = dict[str, Any]

_FULL_PAY = 4
# The first weight is the simplest, and with 0 first most entries would be impossible.
_WEIGHTS = st.sampled_from([1, 2, 3, 0])
_POSITIVE_WEIGHTS = st.sampled_from([1, 2, 3])


class _Outcome(NamedTuple):
    weight: int
    pay: int
    successor: int


_Step = list[list[_Outcome]]


class _View(NamedTuple):
    weight: int
    context: int
    own_step: _Step | None


class _State(NamedTuple):
    start_weight: int
    step: _Step
    views: list[_View]


def process_documents(
    *,
    min_horizon: int = 1,
    max_horizon: int = 3,
    min_actions: int = 1,
    max_actions: int = 3,
    min_states: int = 1,
    max_states: int = 3,
    max_contexts: int = 3,
    max_outcomes: int = 2,
    contexts: Contexts = "any",
) -> st.SearchStrategy[Document]:
    """Problem files without functions, as JSON data. All of them meet Assumption 1.

    The bounds on states and contexts hold for each level, and `max_outcomes` for each action.
    With `contexts="states"` the process is an MDP, and `max_contexts` has no part. With "markov",
    hidden states may share a context, but it settles what follows. "any" sets no condition.
    """
    check_bounds("horizon", min_horizon, max_horizon)
    check_bounds("actions", min_actions, max_actions)
    check_bounds("states", min_states, max_states)
    check_size("max_contexts", max_contexts)
    check_size("max_outcomes", max_outcomes)
    if contexts not in get_args(Contexts):
        raise InvalidArgument(f"contexts={contexts!r} must be one of {get_args(Contexts)}")

    @cache
    def with_sizes(sizes: tuple[int, int, int, bool]) -> st.SearchStrategy[Document]:
        actions, most_states, most_contexts, full = sizes
        pays, successors = st.integers(0, _FULL_PAY), st.integers(0, max_states - 1)
        outcomes = st.tuples(_WEIGHTS, pays, successors).map(_Outcome._make)
        laws = st.lists(outcomes, min_size=1, max_size=max_outcomes)
        steps = st.lists(laws, min_size=actions, max_size=actions).map(_fanned_out)
        weights = _POSITIVE_WEIGHTS if full else _WEIGHTS
        view = st.tuples(weights, st.integers(0, most_contexts - 1), st.none() | steps)
        most_views = 0 if contexts == "states" else min(2, most_contexts)
        views = st.lists(
            view.map(_View._make),
            min_size=full * most_views,
            max_size=most_views,
            unique_by=attrgetter("context"),
        )
        states = st.tuples(weights, steps, views).map(_State._make)
        level = st.lists(states, min_size=most_states if full else min_states, max_size=most_states)
        shortest = max(min_horizon, min(1 + full, max_horizon))
        levels = st.lists(level, min_size=shortest, max_size=max_horizon)
        return levels.map(partial(_document, actions, contexts, most_contexts))

    # Ranks are high only with several actions and full levels, which lists seldom are by chance.
    return st.tuples(
        st.sampled_from([min_actions, *sorted(3 * [*range(min_actions + 1, max_actions + 1)])]),
        st.integers(min_states, max_states),
        st.integers(1, max_contexts),
        st.sampled_from([False, True, True]),
    ).flatmap(with_sizes)


def _fanned_out(step: _Step) -> _Step:
    """Small draws are common, so they are made to send each action to a state of its own."""
    return [
        [outcome._replace(successor=outcome.successor + action) for outcome in law]
        for action, law in enumerate(step)
    ]


def _rows(
    level: list[_State], contexts: Contexts, max_contexts: int
) -> list[dict[str, tuple[Fraction, _Step]]]:
    """For each state, its contexts with their probabilities and steps."""
    rows = []
    settled: dict[str, _Step] = {}
    for index, state in enumerate(level):
        if contexts == "states":
            rows.append({f"s{index}": (Fraction(1), state.step)})
            continue
        # Unless it has views of its own, a state shows a context that tells it from the others.
        views = state.views or [_View(1, index, None)]
        row = {}
        for view, p in zip(views, normalised([view.weight for view in views]), strict=True):
            name, step = f"x{view.context % max_contexts}", view.own_step or state.step
            row[name] = (p, settled.setdefault(name, step) if contexts == "markov" else step)
        rows.append(row)
    return rows


def _chances(law: list[_Outcome]) -> list[tuple[Fraction, _Outcome]]:
    return list(zip(normalised([outcome.weight for outcome in law]), law, strict=True))


def _largest_pay(
    start: list[Fraction], levels: list[list[dict[str, tuple[Fraction, _Step]]]]
) -> int:
    """The largest total pay on a path of positive probability."""
    later = [0]
    for level in reversed(levels):
        later = [
            max(
                outcome.pay + later[outcome.successor % len(later)]
                for shown, step in row.values()
                for law in step
                for p, outcome in _chances(law)
                if shown and p
            )
            for row in level
        ]
    return max(pay for p, pay in zip(start, later, strict=True) if p)


def _document(
    actions: int, contexts: Contexts, max_contexts: int, drawn: list[list[_State]]
) -> Document:
    start = normalised([state.start_weight for state in drawn[0]])
    levels = [_rows(level, contexts, max_contexts) for level in drawn]
    # Dividing by the richest path's pay puts most processes on the very edge of Assumption 1.
    scale = max(_FULL_PAY, _largest_pay(start, levels))

    def written_step(step: _Step, successors: int) -> Document:
        return {
            f"a{action}": [
                {"p": str(p), "r": str(Fraction(outcome.pay, scale))}
                | ({"next": f"s{outcome.successor % successors}"} if successors else {})
                for p, outcome in _chances(law)
            ]
            for action, law in enumerate(step)
        }

    def written_state(row: dict[str, tuple[Fraction, _Step]], successors: int) -> Document:
        emit = {name: str(p) for name, (p, _) in row.items()}
        state: Document = {} if contexts == "states" else {"emit": emit}
        steps = {name: written_step(step, successors) for name, (_, step) in row.items()}
        first, *others = steps.values()
        same = all(step == first for step in others)
        return state | ({"step": first} if same else {"step_by_context": steps})

    return {
        "format": FORMAT,
        "actions": [f"a{action}" for action in range(actions)],
        "start": {f"s{index}": str(p) for index, p in enumerate(start)},
        "levels": [
            {f"s{index}": written_state(row, len(following)) for index, row in enumerate(level)}
            for level, following in zip(levels, [*levels[1:], []], strict=True)
        ],
    }

"""The package's loops are the algorithms that the theorems speak of.

Every batch size, estimate and decision of a run is replayed from the algorithm's text, on generated
problems, and on problems whose estimates lie a hair's breadth to either side of each threshold.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olive_verified import Status
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, run_seed
from olive_verified.strategies import decoy_problems, problems, processes

from . import printed_loops as printed
from .harness import note_run, oracle_of
from .near_thresholds import NearThresholds
from .printed_loops import Given
from .replay import Replay, recorded_run

pytestmark = pytest.mark.filterwarnings("ignore:The schedule was overridden")

EPSILON, DELTA = Fraction(1, 10), Fraction(1, 30)
THETA, ETA = Fraction(1, 700), Fraction(1, 1100)
HAIR = {True: Fraction(1, 10**40), False: Fraction(1, 10**11)}
"""By whether the arithmetic is exact."""


class Variant(NamedTuple):
    claim: str
    options: dict
    loops: Callable


def eliminating(rule):
    options = {"algorithm": "elimination", "version_space": rule}
    return Variant("slides-sample-based", options, lambda sizes: [printed.elimination(sizes, rule)])


VARIANTS = {
    "olive": Variant("theorem-1", {}, lambda sizes: [printed.olive(sizes)]),
    "oliver": Variant(
        "theorem-4",
        {"algorithm": "oliver", "theta": THETA, "eta": ETA},
        lambda sizes: [printed.oliver(sizes, THETA, ETA)],
    ),
    "guess-m": Variant(
        "theorem-2", {"algorithm": "guess-m"}, lambda sizes: [*islice(printed.guess_m(sizes), 3)]
    ),
    "per-batch": eliminating("per-batch"),
    "sum-of-squares": eliminating("sum-of-squares"),
}


def for_each(*names):
    """These variants, or all, each as evidence for its own claim's part `loop`."""
    marks = {name: evidence(f"{VARIANTS[name].claim}/loop", kind="tested") for name in VARIANTS}
    rows = [pytest.param(name, marks=marks[name]) for name in names or VARIANTS]
    return pytest.mark.parametrize("name", rows)


def loops_of(name, sizes, sampler):
    """Expectations need no tolerance: φ is 0, and so is the slides' stopping threshold."""
    loops = VARIANTS[name].loops(sizes)
    if sampler != "expectations":
        return loops
    if loops[0].rule == "olive":
        return [loop._replace(threshold=VARIANTS[name].options.get("theta", 0)) for loop in loops]
    rounds = sizes.horizon * sizes.rank + 1
    return [loops[0]._replace(threshold=0, stop_threshold=0, last_round=rounds)]


def options_of(name, sizes, sampler):
    options = {"epsilon": sizes.epsilon, "delta": sizes.delta, "zeta": sizes.zeta}
    options |= {} if name == "guess-m" else {"rank": sizes.rank}
    return VARIANTS[name].options | options | {"sampler": sampler, "seed": run_seed()}


def near_runs(name, *, exact=True, sampler="counts", call=-1, change=lambda loop: loop):
    """Replay runs with every estimate just inside, and just outside, on each side of 0."""
    # A ζ this small cuts GuessM's first call off after 11 rounds.
    horizon, actions, zeta = (2, 14, EPSILON / 4) if name == "guess-m" else (3, 4, None)
    family = NearThresholds(horizon, actions, exact=exact)
    sizes = Given(horizon, actions, 4, family.size, EPSILON, DELTA, zeta)
    loops, options = loops_of(name, sizes, sampler), options_of(name, sizes, sampler)

    def replayed(probes, excess, loops):
        problem = family.problem(probes, excess)
        result, batches = recorded_run(problem, **options)
        return result, Replay(problem, result, batches, loops).calls

    _, calls = replayed({}, 2 * loops[0].stop_threshold + Fraction(1, 100), loops)
    assert len(calls) == 1 + (name == "guess-m")
    loops = loops[: len(calls)]
    # Where the thresholds are rational, "inside" is exactly on them.
    rational = sampler == "expectations" or name in ("olive", "oliver")
    inside, outside = 0 if exact and rational else -HAIR[exact], HAIR[exact]
    trials = [(+1, inside, outside), (-1, outside, inside)]
    if name != "guess-m":  # Its runs are long, and its loop is OLIVE's.
        trials += [(-1, inside, inside), (+1, outside, outside)]
    for sign, margin, stop_margin in trials:
        probes = family.probes(calls[call], loops[call], sign, margin)
        excess = family.excess(calls[-1], loops[-1], stop_margin)
        result, _ = replayed(probes, excess, list(map(change, loops)))
        first_survivors = result.rounds[sum(map(len, calls[:call]))].survivors
        assert first_survivors == family.size - 1 - (margin == outside)
        if excess:  # Otherwise the boaster is one of several copies of Q*.
            assert (result.function == family.boaster) == (stop_margin == inside)


@for_each("olive", "oliver", "per-batch", "sum-of-squares")
@pytest.mark.parametrize("exact", [True, False], ids=["exact", "floats"])
def test_each_decision_turns_exactly_at_its_threshold(name, exact):
    near_runs(name, exact=exact)


@evidence("theorem-2/loop", kind="tested")
@pytest.mark.parametrize("call", [0, -1], ids=["cut-off", "last"])
def test_so_it_does_in_each_call_of_guess_m(call):
    near_runs("guess-m", exact=False, call=call)


@for_each("olive", "oliver")
def test_so_it_does_with_expectations(name):
    near_runs(name, sampler="expectations")


@evidence("slides-exact-elimination/loop", kind="tested")
@pytest.mark.parametrize("name", ["per-batch", "sum-of-squares"])
def test_exact_elimination_tolerates_no_error(name):
    near_runs(name, sampler="expectations")


@false_neighbour("theorem-1/loop")
@pytest.mark.parametrize("change", [1, -1])
@pytest.mark.parametrize(
    ("field", "reason"),
    [
        ("threshold", "other survivors"),
        ("stop_threshold", "another stop"),
        ("n_est", "another batch size"),
        ("n_eval", "another batch size"),
        ("n", "another batch size"),
    ],
)
def test_a_loop_that_differs_by_a_hair_or_an_episode_is_rejected(field, reason, change):
    step = change * (2 * HAIR[True] if "threshold" in field else 1)
    with pytest.raises(AssertionError, match=f"^{reason}"):
        near_runs(
            "olive", change=lambda loop: loop._replace(**{field: getattr(loop, field) + step})
        )


@for_each("olive", "oliver", "per-batch")
@pytest.mark.parametrize("sampler", ["counts", "expectations"])
def test_a_run_that_eliminates_nothing_ends_with_the_last_round_allowed(name, sampler):
    family = NearThresholds(2, 2, exact=True)
    problem, sizes = family.problem({}, 0), Given(2, 2, 1, family.size, EPSILON, DELTA)
    [loop] = loops_of(name, sizes, sampler)
    result, batches = recorded_run(problem, phi=1, **options_of(name, sizes, sampler))
    Replay(problem, result, batches, [loop._replace(threshold=1)])
    assert result.status is Status.ROUND_LIMIT


@for_each()
def test_a_function_that_promises_far_too_little_stops_the_run(name):
    problem = NearThresholds(2, 2, exact=True).pessimist()
    sizes = Given(2, 2, 1, 1, EPSILON, DELTA)
    result, batches = recorded_run(problem, **options_of(name, sizes, "counts"))
    Replay(problem, result, batches, loops_of(name, sizes, "counts"))
    assert sum(result.rounds[0].self_errors) < -2 * EPSILON


@for_each("olive", "oliver", "guess-m")
def test_a_level_whose_error_is_large_but_negative_is_not_picked(name):
    errors = [Fraction(2, 5), Fraction(-1, 2), Fraction(2, 5)]
    problem = NearThresholds(3, 2, exact=True).with_errors(errors)
    sizes = Given(3, 2, 1, 2, EPSILON, DELTA)
    result, batches = recorded_run(problem, **options_of(name, sizes, "counts"))
    Replay(problem, result, batches, loops_of(name, sizes, "counts"))
    assert result.rounds[0].level in (0, 2)


PROBLEMS = decoy_problems(min_horizon=2, max_horizon=3) | problems(
    processes(min_horizon=2, min_actions=2, max_states=2), min_functions=3, max_functions=5
)


@for_each()
@settings(max_examples=cases(8))
@given(
    problem=PROBLEMS,
    epsilon=st.sampled_from([Fraction(1, 7), Fraction(1, 200)]),
    delta=st.sampled_from([Fraction(1, 3), Fraction(1, 1000)]),
    seed=st.integers(0, 2**32),
)
@example(
    problem=NearThresholds(2, 4, exact=True).problem({}, 0), epsilon=EPSILON, delta=DELTA, seed=0
)
def test_runs_on_generated_problems_follow_the_text(name, problem, epsilon, delta, seed):
    """With the problem's own rank, and then with batches of a few real episodes."""
    oracle, variant = oracle_of(problem), VARIANTS[name]
    rank = max(1, *oracle.ranks("q" if "version_space" in variant.options else "v"))
    sizes = Given(oracle.horizon, oracle.actions, rank, len(oracle.functions), epsilon, delta)
    options = variant.options | {"epsilon": epsilon, "delta": delta, "seed": seed}
    loops = variant.loops(sizes)
    note_run(problem, sampler="counts", **options)
    result, batches = recorded_run(problem, sampler="counts", **options)
    Replay(problem, result, batches, loops)
    nontrivial("several rounds learnt", len(result.rounds) > 2)

    few = {"n_est": 3, "n_eval": 8} | ({"n": 12} if loops[0].n else {})
    options |= few | {
        "sampler": "episodes",
        "phi": "1/8",
        "stop_threshold": "1/16",
        "max_rounds": 5,
    }
    threshold = Fraction(1, 8) + options.get("theta", 0)
    loop = loops[0]._replace(
        **few, threshold=threshold, stop_threshold=Fraction(1, 16), last_round=5
    )
    note_run(problem, **options)
    Replay(problem, *recorded_run(problem, **options), [loop])

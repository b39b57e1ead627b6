"""The defaults of `run`, the keys of its record, and the reason that it gives for each ending."""

import math
import warnings
from fractions import Fraction as F
from types import SimpleNamespace

import pytest

import olive_verified as ov
from olive_verified.algorithms.record import Record, void_guarantee

pytestmark = pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")

SMALL = {"n_est": 10, "n_eval": 400, "n": 2000, "phi": 0.12, "stop_threshold": 0.15}


@pytest.fixture
def problem(crossing):
    return ov.load(crossing)


@pytest.fixture
def exact(crossing):
    return ov.load(crossing, exact=True)


def test_the_record_of_the_worked_example(exact):
    result = ov.run(exact)
    record = result.to_dict()
    expected = {
        "status": "returned",
        "function": 3,
        "policy_value": F(3, 5),
        "policy_value_original": F(3, 5),
        "episodes": 0,
        "rank": 2,
        "sampler": "expectations",
        "seed": 0,
        "algorithm": "olive",
        "loss_bound": F(1, 10),
        "guarantee_voided_by": [],
        "class": "table",
        "class_size": 4,
        "explanation": result.explanation,
    }
    assert {key: record[key] for key in expected} == expected
    assert record["schedule"]["name"] == "paper"
    assert "guesses" not in record
    assert (result.sizes.delta, result.sizes.zeta, result.dimensions) == (F(1, 20), None, None)
    assert (result.policy_value_original, result.guesses) == (F(3, 5), ())
    assert result == ov.run(exact)


def test_the_record_of_a_guess(exact):
    # M′ = 2 and ζ = 2√2, so L = ln(6·2·4/ε).
    (guess,) = ov.run(exact, algorithm="guess-m").to_dict()["guesses"]
    assert guess.pop("schedule")["n_est"] == math.ceil(3200 * math.log(6 * 4 * 40))
    cut_off = math.floor(2 * 2 * math.log(480) / math.log(5 / 3))
    assert guess == {
        "rank": 2,
        "delta": F(1, 40),
        "cut_off": cut_off,
        "rounds": 3,
        "status": "returned",
    }


def test_the_tabular_class_is_sized_by_its_contexts(exact):
    record = ov.run(exact, function_class="tabular", max_rounds=1).to_dict()
    assert (record["natarajan"], record["pseudo_dimension"], record["class_size"]) == (4, 4, None)
    assert (record["class"], record["rank"]) == ("tabular", 2)


def test_a_chain_has_every_mixture_of_levels(exact):
    record = ov.run(exact, function_class="chain").to_dict()
    assert (record["class"], record["class_size"], record["rank"]) == ("chain", 16, 2)
    # Two roll-ins, and another action at each of three contexts.
    assert ov.run(exact, function_class="chain", algorithm="elimination").sizes.rank == 5


def test_the_rank_is_that_of_the_functions_given(exact):
    only_sound = ov.Table([q[3:] for q in exact.table.q])
    result = ov.run(exact, functions=only_sound)
    assert (result.sizes.rank, result.sizes.functions, result.function) == (1, 1, 0)


@pytest.mark.parametrize(
    ("options", "place"),
    [
        ({"seed": -1}, "seed"),
        ({"max_rounds": 0}, "max_rounds"),
        ({"max_hours": -1}, "max_hours"),
        ({"time_limit": -1}, "time_limit"),
        ({"sampler": "dice"}, "sampler"),
        ({"schedule": "loose"}, "schedule"),
        ({"algorithm": "oil"}, "algorithm"),
        ({"function_class": "tree"}, "function_class"),
        ({"algorithm": "elimination", "version_space": "all"}, "version_space"),
        ({"version_space": "per-batch"}, "version_space"),
        ({"theta": 0}, "theta"),
        ({"eta": 0}, "eta"),
        ({"algorithm": "guess-m", "rank": 2}, "rank"),
        ({"algorithm": "oliver", "schedule": "tight"}, "schedule"),
        ({"function_class": "tabular", "schedule": "tight"}, "schedule"),
        ({"function_class": "tabular", "functions": []}, "functions"),
        ({"function_class": "tabular", "algorithm": "elimination"}, "elimination"),
        ({"functions": "sound"}, "functions"),
        ({"n": 10**24 + 1, "max_rounds": 1}, "the counts sampler"),
    ],
    ids=str,
)
def test_a_refusal_names_the_option(problem, options, place):
    with pytest.raises(ov.InputError) as refusal:
        ov.run(problem, **options)
    assert refusal.value.place == place


def test_what_is_no_problem_is_refused():
    with pytest.raises(ov.InputError) as refusal:
        ov.run("crossing.json")
    assert refusal.value.place == "problem"


@pytest.mark.parametrize("algorithm", ["olive", "oliver", "guess-m", "elimination"])
@pytest.mark.parametrize("sampler", ["counts", "episodes"])
def test_every_loop_stops_at_max_rounds_and_pays_for_what_it_drew(problem, algorithm, sampler):
    result = ov.run(problem, algorithm=algorithm, sampler=sampler, max_rounds=2, **SMALL)
    assert (result.status, result.function, result.policy_value_original) == (
        "round-limit",
        None,
        None,
    )
    assert [(step.function, step.level) for step in result.rounds] == [(0, 1), (1, None)]
    assert result.episodes == 10 + (4000 if algorithm == "elimination" else 2800)
    assert result.explanation.startswith("Round 2 was the last allowed")
    assert "overridden" in result.explanation


@pytest.mark.parametrize("algorithm", ["olive", "elimination"])
def test_errors_that_sum_to_the_threshold_stop_the_run(exact, algorithm):
    assert ov.run(exact, algorithm=algorithm, stop_threshold="7/10").function == 0
    assert ov.run(exact, algorithm=algorithm, stop_threshold="69/100").function == 1


def test_a_size_voids_the_guarantee_only_below_the_theorems(problem):
    prescribed = ov.run(problem, algorithm="oliver").schedule
    for name in ("n_est", "n_eval", "n"):
        size = getattr(prescribed, name)
        with warnings.catch_warnings(action="error"):
            assert ov.run(problem, algorithm="oliver", **{name: size}).guarantee_voided_by == ()
        with pytest.warns(ov.OliveWarning, match=f"{name} is below {size}") as caught:
            short = ov.run(problem, algorithm="oliver", **{name: size - 1})
        assert (short.guarantee_voided_by, len(caught)) == ((name,), 1)


def test_floating_point_resolves_epsilon_down_to_its_stated_limit(problem):
    # 1e-7·H√M, at H = 2 and M = 4.
    options = {"rank": 4, "sampler": "expectations"}
    assert ov.run(problem, epsilon="4.001e-7", **options).guarantee_voided_by == ()
    assert ov.run(problem, epsilon="3.999e-7", **options).guarantee_voided_by == ("epsilon",)


def test_a_loss_of_one_says_nothing(exact):
    # ε + 8H√M·θ = 1/5 + 16θ.
    options = {"algorithm": "oliver", "rank": 1, "epsilon": "1/5"}
    with pytest.warns(ov.OliveWarning, match="empty Theorem 4"):
        assert ov.run(exact, theta="1/20", **options).loss_bound == 1
    with warnings.catch_warnings(action="error"):
        assert ov.run(exact, theta="1/32", **options).loss_bound == F(7, 10)


@pytest.mark.parametrize(
    ("status", "rounds", "guesses", "max_rounds", "custom", "present", "absent"),
    [
        ("returned", 5, (), None, False, "small errors", "no theorem"),
        ("returned", 6, (), 9, False, "more than the bound of 4", "unlucky"),
        ("returned", 6, (1,), None, False, "small errors", "no theorem"),
        ("no-function-left", 1, (), None, False, "unlucky", "phi"),
        ("no-function-left", 1, (), None, True, "phi is too small", "unlucky"),
        ("round-limit", 4, (), 4, False, "Round 4 was the last", "zeta"),
        ("round-limit", 5, (), 5, False, "bound of 4 learning", "overridden"),
        ("round-limit", 5, (), None, True, "overridden", "unlucky"),
        ("round-limit", 9, (1,), 9, False, "Round 9 was the last", "zeta"),
        ("round-limit", 3, (1,), 9, False, "guess M = 7", "last allowed"),
    ],
)
def test_each_ending_has_its_reason(status, rounds, guesses, max_rounds, custom, present, absent):
    record, voided_by = Record(), {"n": ""} if custom else {}
    record.plans = [
        SimpleNamespace(sizes=SimpleNamespace(rank=7), round_bound=4, voided_by=voided_by)
    ]
    record.rounds, record.guesses = [None] * rounds, guesses
    task = SimpleNamespace(max_rounds=max_rounds, expectations=False)
    text = ov.Olive().explained(record.outcome(status), task, record).explanation
    assert present in text
    assert absent not in text


@pytest.mark.parametrize(
    ("algorithm", "lack"),
    [("olive", "valid"), ("guess-m", "valid"), ("oliver", "θ-valid"), ("elimination", "function")],
)
def test_an_emptied_class_lacks_what_the_algorithm_needs(exact, algorithm, lack):
    wrong = ov.Table([q[:2] for q in exact.table.q])
    result = ov.run(exact, functions=wrong, algorithm=algorithm)
    assert result.status == "no-function-left"
    assert f"has no {lack}" in result.explanation
    assert "unlucky" not in result.explanation  # Expectations have no luck.


def test_overrides_are_blamed_before_rounding():
    assert "overridden" in void_guarantee({"epsilon": "", "n": ""})
    assert "overridden" not in void_guarantee({"epsilon": ""})


def test_sizes_that_only_the_first_guess_can_use_are_warned_of_once(problem):
    # With φ = 1 nothing is eliminated, so both guesses are cut off.
    method = {"algorithm": "guess-m", "epsilon": 0.9, "delta": 0.5}
    with pytest.warns(ov.OliveWarning) as caught:
        result = ov.run(problem, phi=1, stop_threshold=0, **method)
    assert (len(caught), len(result.guesses), result.sizes.rank) == (1, 2, 4)
    assert result.schedule == result.guesses[1].schedule


def test_overrides_that_a_certificate_covers_void_nothing(problem):
    prescribed = ov.run(problem).schedule
    assert ov.run(problem, n=prescribed.n // 2).guarantee_voided_by == ()
    assert ov.run(problem, n=prescribed.n // 2, algorithm="oliver").guarantee_voided_by == ("n",)
    assert ov.run(problem, n=1, sampler="expectations").guarantee_voided_by == ()
    assert ov.run(problem, phi=1e-3, sampler="expectations").guarantee_voided_by == ("phi",)

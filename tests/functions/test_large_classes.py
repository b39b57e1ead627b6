"""Chains, products, callables and the tabular class: worked cases, limits and bad input."""

import ctypes
import os
from decimal import ROUND_CEILING, Decimal, localcontext
from fractions import Fraction

import highspy
import numpy as np
import pytest

import olive_verified as ov
from olive_verified.functions import chain, tabular

pytestmark = pytest.mark.filterwarnings("ignore::olive_verified.OliveWarning")


def corridor(horizon, *, exact=False):
    """One context a level, two actions, and no reward."""
    process = ov.mdp([1], np.ones((1, 2, 1)), np.zeros((1, 2)), horizon=horizon)
    return process.converted(exact=exact)


@pytest.mark.parametrize("exact", [False, True])
def test_a_chain_counts_beyond_floating_point(exact):
    # Part 0 predicts 1, and six parts predict 0. The first round finds that part 0 is wrong at the
    # last level. The second finds that parts of unequal value cannot meet at the last two.
    q = np.zeros((7, 40, 1, 2))
    q[0] = 1
    problem = ov.Problem(corridor(40, exact=exact), q)
    result = ov.run(problem, function_class="chain", max_rounds=3)
    assert result.sizes.functions == 7**40
    assert [r.survivors for r in result.rounds[:2]] == [7**39 * 6, 7**38 * 36]
    assert type(result.rounds[0].survivors) is int


def test_limbs_add_large_counts_exactly():
    rng = np.random.default_rng(0)
    allowed = rng.random((50, 50)) < 0.5
    counts = [int(x) ** 9 for x in rng.integers(2**40, size=50)]
    expected = [sum(c for c, on in zip(counts, row, strict=True) if on) for row in allowed]
    assert chain._sums(allowed, np.array(counts, dtype=object)).tolist() == expected


def test_a_chain_of_ten_to_the_forty_learns_frozen_lake(cli):
    record = cli(
        "run",
        "gym:FrozenLake-v1",
        "--horizon",
        20,
        "--functions",
        100,
        "--class",
        "chain",
        "--json",
    ).record
    assert (record["class"], record["class_size"]) == ("chain", 10**40)
    assert record["policy_value"] >= 0.199132700835 - 0.1
    assert 2**64 < record["rounds"][0]["survivors"] < 10**40
    assert record["function"].startswith("parts ")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"functions": np.zeros((6000, 2, 1, 2)), "function_class": "chain"}, "at most 5,792"),
        ({"functions": ov.Product(policies=[0] * 9000, values=[0] * 9000)}, "beyond the limit"),
        ({"function_class": "tabular", "algorithm": "elimination"}, "the tabular class lacks"),
        ({"function_class": "tabular", "functions": [min]}, "has them all"),
        ({"function_class": "tree"}, "table, chain, tabular"),
        ({"functions": [lambda x, a: 2 * a]}, r"function 0 at step 0.*action 1.*2 is outside"),
        ({"functions": [lambda x, a: np.nan * a]}, "function 0 at step 0.*not finite"),
        ({"functions": [lambda x, a: [0, 0]]}, "one number for each context"),
        ({"functions": [lambda x, a: 0, 3]}, "function 1: 3 is not callable"),
        ({"functions": lambda x, a: 0}, "a list of callables"),
        ({"functions": ov.Product(policies=[[[0], [2]]], values=[[[0], [0]]])}, "is no action"),
        ({"functions": ov.Product(policies=[[[0], [0]]], values=[[[0], [3]]])}, "step 1.*outside"),
        ({"functions": ov.Product(policies=[[[0]]], values=[[[0], [0]]])}, r"\[level\]\[context\]"),
    ],
)
def test_bad_classes_are_refused(options, words):
    with pytest.raises(ov.InputError, match=words):
        ov.run(ov.Problem(corridor(2)), **options)


def test_a_product_has_no_q_type_errors_and_no_chain():
    problem = ov.Problem(corridor(2))
    product = ov.Product(policies=[lambda x: 0], values=[lambda x: 0])
    for options in ({"algorithm": "elimination"}, {"function_class": "chain"}):
        with pytest.raises(ov.InputError, match="product"):
            ov.run(problem, functions=product, **options)


def test_a_product_pays_for_the_sum_of_the_logarithms():
    product = ov.Product(policies=[lambda x: 0] * 30, values=[lambda x: 0] * 50)
    result = ov.run(ov.Problem(corridor(2)), functions=product)
    assert result.schedule.n_est == np.ceil(3200 * (np.log(30) + np.log(50) + np.log(120)))


@pytest.mark.parametrize("exact", [False, True])
def test_callables_on_a_problem_are_its_table(crossing, exact):
    problem = ov.load(crossing, exact=exact)
    called = [lambda x, a, level, f=f: problem.table.q[level][f, x, a] for f in range(4)]
    assert ov.run(ov.Problem(problem.process), functions=called) == ov.run(problem)


def test_the_tabular_class_is_exact_and_has_no_count(cli, crossing):
    record = cli("run", crossing, "--class", "tabular", "--exact", "--json").record
    # Sailing is worth 2/3 · 3/4 · 0.9 when calm, and 2/3 · 1/4 · 0.9 more by sailing when choppy.
    assert record["policy_value"] == "3/5"
    assert {r["survivors"] for r in record["rounds"]} == {None}
    assert (record["natarajan"], record["pseudo_dimension"], record["class_size"]) == (4, 4, None)


def test_the_time_limit_ends_in_undecided(cli, crossing):
    done = cli("run", crossing, "--class", "tabular", "--time-limit", "1e-9", "--json")
    assert (done.status, done.out) == (3, "")
    assert "time limit" in done.err


def test_the_tabular_class_refuses_large_problems():
    with pytest.raises(ov.InputError, match="10,002"):
        ov.run(ov.Problem(corridor(5001)), function_class="tabular")


@pytest.mark.parametrize("algorithm", ["oliver", "guess-m"])
def test_the_relatives_say_that_their_theorems_are_finite(crossing, algorithm):
    with pytest.warns(ov.OliveWarning, match="finite classes only"):
        result = ov.run(ov.load(crossing), function_class="tabular", algorithm=algorithm)
    assert result.policy_value == pytest.approx(0.6)
    assert "finite classes only" in result.explanation


def test_a_wrong_answer_of_the_solver_is_caught(crossing, monkeypatch):
    honest = tabular.Tabular.function

    def inflated(self, part, levels, found):
        found.coordinates[0] = np.minimum(found.coordinates[0] + 1e-6, 1)
        return honest(self, part, levels, found)

    monkeypatch.setattr(tabular.Tabular, "function", inflated)
    with pytest.raises(ov.UndecidedError, match="breaks a constraint"):
        ov.run(ov.load(crossing), function_class="tabular")


@pytest.mark.skipif(os.name == "nt", reason="it calls the C library by its POSIX name")
def test_the_solvers_remarks_stay_out_of_json(cli, crossing, monkeypatch):
    quiet = highspy.Highs.run

    def talkative(*arguments, **options):
        ctypes.CDLL(None).puts(b"a remark")
        return quiet(*arguments, **options)

    monkeypatch.setattr(highspy.Highs, "run", talkative)
    done = cli("run", crossing, "--class", "tabular", "--json")
    assert done.record["status"] == "returned"
    assert "a remark" in done.err


@pytest.mark.parametrize(("natarajan", "pseudo"), [(0, 0), (6, 6), (3, 40), (10**20, 7)])
def test_theorem_3s_sizes(cli, natarajan, pseudo):
    sizes = ("params", "--horizon", 5, "--actions", 3, "--rank", 2, "--json")
    record = cli(*sizes, "--natarajan", natarajan, "--pseudo-dimension", pseudo).record
    with localcontext(prec=80):
        e, root, epsilon, delta = (
            Decimal(1).exp(),
            Decimal(2).sqrt(),
            Decimal("0.1"),
            Decimal("0.05"),
        )
        d_g, d = max(pseudo, 6), max(pseudo, 6) + max(natarajan, 6)
        phi, length = epsilon / (60 * root), (30 * 4 / epsilon).ln()
        n_est = 819200 * (d_g * (1280 * e).ln() + (8 * e * (d_g + 1)).ln() + (3 / delta).ln())
        cover = 6 * d * (6 * e).ln() * (144 * e / phi).ln()
        rest = (8 * e * (6 * d * (6 * e * d).ln() + 1)).ln() + (180 * length / delta).ln()
        n = 1152 * 9 / phi**2 * (cover + rest)
        expected = [int(x.to_integral_value(ROUND_CEILING)) for x in (n_est, n)]
    assert [record["n_est"], record["n"]] == expected
    finite = cli(*sizes, "--functions", 2).record
    for key in ("phi", "stop_threshold", "n_eval", "learning_rounds"):
        assert record[key] == finite[key]


@pytest.mark.parametrize(
    "flags",
    [
        (),
        ("--natarajan", 3),
        ("--functions", 2, "--pseudo-dimension", 3),
        ("--natarajan", -1, "--pseudo-dimension", 3),
    ],
)
def test_params_takes_one_size_of_the_class(cli, flags):
    done = cli("params", "--horizon", 5, "--actions", 3, "--rank", 2, *flags)
    assert done.status == 2
    assert "natarajan" in done.err


def test_only_weaker_schedules_void_the_guarantee(crossing, recwarn):
    problem = ov.load(crossing)
    paper = ov.run(problem).schedule
    kept = ov.run(problem, n=paper.n, n_est=2 * paper.n_est, phi=float(paper.phi))
    assert (kept.guarantee_voided_by, len(recwarn)) == ((), 0)
    assert "no theorem" not in kept.explanation
    with pytest.warns(ov.OliveWarning, match="n is below"):
        voided = ov.run(problem, n=paper.n // 10**4, stop_threshold=Fraction(1, 17))
    assert voided.guarantee_voided_by == ("n", "stop_threshold")
    assert "no theorem covers" in voided.explanation

"""The crossing's errors at level 1 are (7/10, 0, 0, 0) or (-1/10, 3/10, 0, 0), by roll-in."""

from fractions import Fraction

import numpy as np
import pytest

import olive_verified as ov


@pytest.mark.parametrize("exact", [[], ["--exact"]])
@pytest.mark.parametrize(
    ("theta", "admitted"),
    [("0", [2, 3]), ("0.29", [2, 3]), ("3/10", [1, 2, 3]), ("0.7", [0, 1, 2, 3])],
)
def test_theta(cli, crossing, theta, admitted, exact):
    record = cli("analyze", crossing, "--theta", theta, "--json", *exact).record
    assert record["theta_valid"] == admitted
    assert float(Fraction(record["best_theta_valid_value"])) == pytest.approx(0.6)


def test_the_cost_is_that_of_params(cli, crossing):
    accuracy = ["--epsilon", "0.2", "--delta", "0.01", "--json"]
    found = cli("analyze", crossing, *accuracy).record["theorem_1"]
    sizes = ["--horizon", 2, "--actions", 2, "--rank", 2, "--functions", 4]
    expected = cli("params", *sizes, *accuracy).record
    for key in ("phi", "n_est", "n_eval", "n", "learning_rounds", "max_episodes"):
        assert found[key] == expected[key]
    assert cli("analyze", crossing, "--type", "q", "--json").record["theorem_1"] is None


def test_the_cost_at_the_bound_serves_any_class(cli):
    # Q* alone has no error. The third level of the lake spans 6 dimensions.
    lake = ["analyze", "gym:FrozenLake-v1", "--horizon", 3]
    sizes = ["--horizon", 3, "--actions", 4, "--rank", 6, "--functions", 1]
    expected = cli("params", *sizes, "--epsilon", "0.1", "--delta", "0.05", "--json").record
    found = cli(*lake, "--json").record["theorem_1"]
    assert found["max_episodes"] < found["max_episodes_at_bound"] == expected["max_episodes"]
    assert "At the bound M = 6" in cli(*lake).out


def test_the_smallest_zeta_lowers_the_cost(cli, crossing):
    plain = cli("analyze", crossing, "--json").record
    record = cli("analyze", crossing, "--smallest-zeta", "--json").record
    # No ζ is below the largest error, and ν = (0.7, 0), (-0.1, 0.3) with unit ξ attains it.
    found = record["smallest_zeta"]
    assert 0.69999 < found["lower"] <= 0.7 <= found["upper"] < 0.70001
    assert record["theorem_1"]["zeta"] == found["upper"]
    assert record["theorem_1"]["max_episodes"] < plain["theorem_1"]["max_episodes"]


@pytest.mark.parametrize(("dimension", "widths"), [("rank", [0, 2]), ("bound", [1, 2])])
def test_printed_factors_give_the_errors(cli, crossing, dimension, widths):
    flags = ["--exact", "--matrices", "--factorization", dimension]
    record = cli("analyze", crossing, *flags, "--json").record
    parse = np.frompyfunc(Fraction, 1, 1)
    for level, errors, width in zip(record["factorization"], record["errors"], widths, strict=True):
        nu, xi = (parse(np.array(level[name], dtype=object)) for name in ("nu", "xi"))
        assert nu.shape == xi.shape == (4, width)
        assert (nu @ xi.T == parse(np.array(errors, dtype=object))).all()
    assert "ξ at level 1" in cli("analyze", crossing, *flags).out


def test_an_approximation(cli, crossing):
    one, two = (
        cli("analyze", crossing, "--approximate-rank", rank, "--json").record["approximation"]
        for rank in (1, 2)
    )
    # Dropping the second row altogether misses by 3/10.
    assert 0 < one["eta_lower"] < one["eta"] < 0.3
    assert two["eta"] == two["eta_lower"] == 0


@pytest.mark.parametrize(("exact", "theta"), [([], "0.3"), (["--exact"], "3/10")])
def test_no_valid_function_points_to_oliver(cli, write, document, exact, theta):
    del document["functions"][2:]
    out = cli("analyze", write(document), *exact).out
    assert f"run --algorithm oliver --theta {theta}\n" in out
    assert "Function 1 comes closest" in out
    assert "episodes" not in out


def test_aliased_contexts_point_to_a_window_and_the_printed_theta_suffices(cli, tmp_path):
    # The first action picks the state, which is not shown. Only state 1 pays.
    process = ov.pomdp([1, 0], [np.eye(2)] * 2, [[0, 0], ["2/3"] * 2], [[1], [1]], horizon=2)
    third = 1 / 3
    ov.save(
        ov.Problem(process, [[[[third, 0]], [[third, 0]]], [[[0, 1]], [[1, 0]]]]),
        tmp_path / "p.json",
    )
    out = cli("analyze", tmp_path / "p.json").out
    assert "--theta 0.333334\n" in out
    assert "longer window" in out


def test_a_doubtful_rank_is_named(cli, tmp_path):
    problem = ov.Problem(ov.mdp([1], [[[1]]], [[0]], horizon=1), [[[[3e-9]]]])
    ov.save(problem, tmp_path / "p.json")
    record = cli("analyze", tmp_path / "p.json", "--json").record
    assert (record["doubtful_levels"], record["singular_values"]) == ([0], [[pytest.approx(3e-9)]])
    assert "Doubtful rank at level 0" in cli("analyze", tmp_path / "p.json").out
    assert "Doubtful" not in cli("analyze", tmp_path / "p.json", "--exact").out


def test_the_optimal_value_is_given_in_the_sources_units(cli):
    record = cli("analyze", "gym:CliffWalking-v1", "--horizon", 13, "--json").record
    assert record["optimal_value_original"] == pytest.approx(-13)
    assert 0 <= record["optimal_value"] <= 1


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--theta", "-1"),
        ("--theta", "1e400"),
        ("--theta", "nan"),
        ("--approximate-rank", "0"),
        ("--epsilon", "1"),
        ("--delta", "0"),
        ("--factorization", "least"),
    ],
)
def test_bad_options_are_refused(cli, crossing, flag, value):
    finished = cli("analyze", crossing, flag, value)
    assert (finished.status, finished.out) == (2, "")
    assert flag.split("-")[2] in finished.err

"""OLIVER, GuessM and Optimistic Elimination, on numbers that can be checked on paper."""

import math
from fractions import Fraction

import pytest

import olive_verified as ov


def one_step(*predictions):
    """Nothing is ever paid, so each function's error is its prediction."""
    process = ov.mdp([1], [[[1]]], [[0]], horizon=1, exact=True)
    return ov.Problem(process, [[[[value]]] for value in predictions])


def test_oliver_widens_both_thresholds(cli, crossing):
    options = ["--algorithm", "oliver", "--theta", "1/1000", "--eta", "1/500", "--rank", 4]
    record = cli("run", crossing, "--exact", "--json", *options).record
    # ε′ = 1/10 + 2·2·(3·2·3/1000 + 1/500) = 9/50, and the loss is 1/10 + 8·2·2·3/1000.
    assert record["schedule"]["stop_threshold"] == "9/80"
    assert record["loss_bound"] == "49/250"


def test_oliver_keeps_errors_up_to_phi_plus_theta():
    problem = one_step("1", "3/100", "301/10000")
    result = ov.run(problem, algorithm="oliver", theta="1/100", phi="2/100")
    assert [(step.function, step.survivors) for step in result.rounds] == [(0, 1), (1, 1)]


def test_oliver_without_misspecification_is_olive(cli, crossing):
    plain, robust = (
        cli("run", crossing, "--json", "--algorithm", name).record for name in ("olive", "oliver")
    )
    assert robust == plain | {"algorithm": "oliver"}


def test_an_empty_guarantee_is_warned_of(cli, crossing):
    result = cli("run", crossing, "--json", "--algorithm", "oliver", "--theta", 0.05)
    assert "empty Theorem 4's guarantee" in result.err
    assert cli("run", crossing, "--algorithm", "oliver", "--theta", 0.03).err == ""


def test_guess_m_reports_its_calls(cli, crossing):
    first, second = cli("run", crossing, "--json", "--algorithm", "guess-m", "--runs", 2).records
    (guess,) = first["guesses"]
    assert (guess["rank"], guess["delta"], guess["rounds"]) == (2, 0.025, 3)
    assert guess["cut_off"] == math.floor(2 * 2 * math.log(480) / math.log(5 / 3))
    assert first["function"] == second["function"] == 3


def test_guess_m_always_ends():
    # With this φ nothing is ever eliminated.
    result = ov.run(one_step("1"), algorithm="guess-m", phi=1)
    assert (result.status, len(result.guesses)) == ("round-limit", 1)
    assert "cut off" in result.explanation
    assert len(ov.run(one_step("1"), algorithm="guess-m", phi=1, max_rounds=4).rounds) == 4
    assert ov.run(one_step("1"), algorithm="guess-m").status == "no-function-left"


def test_the_constants_of_sampled_elimination(cli, crossing):
    record = cli("run", crossing, "--json", "--algorithm", "elimination", "--rank", 2).record

    def alpha(ell):
        return 0.1 / (3 * 2 * math.sqrt(2 * ell) + 4)

    assert math.log(1 + 4 / alpha(13) ** 2) > 13
    assert math.log(1 + 4 / alpha(14) ** 2) <= 14
    rounds, a = 2 * 2 * 14, alpha(14)
    assert record["schedule"] == {
        "name": "elimination",
        "phi": pytest.approx(a),
        "stop_threshold": pytest.approx(0.1 - 3 * a),
        "n_est": math.ceil(math.log(4 * 4 / 0.05) / (2 * a**2)),
        "n_eval": (batch := math.ceil(9 * math.log(4 * rounds * 9 / 0.05) / (2 * a**2))),
        "n": 0,
        "learning_rounds": rounds - 1,
        "max_episodes": record["schedule"]["n_est"] + rounds * batch,
    }


def test_elimination_tests_the_roll_ins_actions(cli, crossing):
    # The cautious function is valid, but wrong about sailing.
    record = cli("run", crossing, "--exact", "--json", "--algorithm", "elimination").record
    assert [(s["function"], s["survivors"]) for s in record["rounds"]] == [(0, 3), (1, 1), (3, 1)]


@pytest.mark.parametrize("sizes", [{"n": 500}, {"n_eval": 500}, {"n": 500, "n_eval": 20}])
def test_either_size_sets_eliminations_one_batch(sizes):
    result = ov.run(one_step("0"), algorithm="elimination", sampler="counts", n_est=7, **sizes)
    assert (result.episodes, result.policy_value) == (507, Fraction(0))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--theta", 0.1], "--algorithm oliver"),
        (["--algorithm", "guess-m", "--eta", 0.1], "--algorithm oliver"),
        (["--version-space", "per-batch"], "--algorithm elimination"),
        (["--algorithm", "guess-m", "--rank", 2], "guess-m has no use"),
        (["--algorithm", "oliver", "--theta", 1.5], "above 1"),
        (["--algorithm", "oliver", "--eta", -1], "negative"),
    ],
)
def test_options_without_a_meaning_are_refused(cli, crossing, options, expected):
    result = cli("run", crossing, *options)
    assert result.status == 2
    assert expected in result.err

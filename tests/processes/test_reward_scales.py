"""Values in the source's units at any spread of rewards, and actions that are forbidden.

In `chores`, one state offers rest (0), work (1) and a jump, so the best return is the horizon.
"""

import itertools
import json
import warnings
from fractions import Fraction

import jsonschema
import numpy as np
import pytest
from scipy import sparse

import olive_verified as ov
from olive_verified.processes.level import Level

SQUEEZED = "floating point takes errors"


def chores(jump, *, horizon=3, work=1, **options):
    reward = np.array([[jump, 0, work]], dtype=float)
    return ov.from_mdptoolbox([[[1]]] * 3, reward, horizon=horizon, start=0, **options)


def best(problem):
    return problem.units.original(problem.optimal_value)


@pytest.mark.parametrize(("jump", "horizon"), [(-1e9, 200), (-1e12, 3), (-1e20, 3), (-1e290, 7)])
def test_a_large_penalty_spoils_no_value(jump, horizon):
    with pytest.warns(ov.OliveWarning, match=SQUEEZED):
        problem = chores(jump, horizon=horizon).with_functions(1)
    assert best(problem) == horizon
    record = ov.analyze(problem).to_dict()
    assert record["optimal_value_original"] == record["best_valid_value_original"] == horizon
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert ov.run(problem).policy_value_original == horizon
    assert any("accepts them all" in str(warning.message) for warning in caught)
    assert best(ov.Problem.rescaled(problem.source.converted(exact=True))) == horizon


@pytest.mark.parametrize("context", ["history", "window:2", "state"])
def test_nor_does_it_behind_observations(write, context):
    text = """states: 2 actions: rest work jump observations: 1
        T: * uniform  O: * uniform  R: work : * : * : * 1  R: jump : * : * : * -1e20"""
    with pytest.warns(ov.OliveWarning, match=SQUEEZED):
        problem = ov.load(write(text, "x.pomdp"), horizon=3, context=context, functions=1)
    assert ov.analyze(problem).to_dict()["best_valid_value_original"] == pytest.approx(3)


def test_tiny_rewards_are_no_tie():
    with pytest.warns(ov.OliveWarning, match="no reward is above 1e-15"):
        problem = chores(0, work=1e-15)
    assert best(problem) == pytest.approx(3e-15, rel=1e-9, abs=0)


def test_a_converted_file_says_what_it_lost_and_exact_arithmetic_loses_nothing(tmp_path):
    with pytest.warns(ov.OliveWarning, match=SQUEEZED):
        problem = chores(-1e12)
    with pytest.warns(ov.OliveWarning, match="save it in exact"):
        ov.save(problem, tmp_path / "rounded.json")
    with pytest.warns(ov.OliveWarning, match="may be off by"):
        best(ov.load(tmp_path / "rounded.json"))
    ov.save(problem.converted(exact=True), tmp_path / "exact.json")
    assert best(ov.load(tmp_path / "exact.json", exact=True)) == 3


@pytest.mark.filterwarnings("error")
def test_ordinary_spreads_get_no_warning():
    rng = np.random.default_rng(0)
    for _ in range(50):
        moves = rng.dirichlet(np.ones(20), size=(3, 20))
        problem = ov.from_mdptoolbox(moves, rng.normal(size=(20, 3)), horizon=30, discount=0.5)
        problem.warn_if_below(0.1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("exact", [False, True])
def test_a_coarse_epsilon_is_named(exact):
    problem = chores(-999, exact=exact)  # Rest and work differ by 3 in 3000.
    with pytest.warns(ov.OliveWarning, match=r"at most 0.001 .* \(300 in the source's units\)"):
        problem.warn_if_below(Fraction(1, 10))
    problem.warn_if_below(Fraction(1, 2000))


def enumerated(transition, reward, horizon):
    """The best value from state 0, over all policies that take allowed actions."""
    allowed = [np.flatnonzero(row > -np.inf) for row in reward]
    states, values = np.arange(len(reward)), []
    for policy in itertools.product(itertools.product(*allowed), repeat=horizon):
        mass, total = np.eye(len(reward))[0], 0
        for actions in policy:
            total += mass @ reward[states, actions]
            mass = mass @ transition[states, actions]
        values.append(total)
    return max(values)


def from_npz(transition, reward, folder, **options):
    np.savez(folder / "x.npz", start=[1, 0], transition=transition, reward=reward)
    return ov.load(folder / "x.npz", **options)


def from_cassandra(transition, reward, folder, **options):
    lines = ["values: cost states: 2 actions: 3 start: 0 T: * uniform"]
    for state, action in np.ndindex(2, 3):
        if transition[state, action].any():
            lines.append(f"T: {action} : {state} {' '.join(map(str, transition[state, action]))}")
        lines.append(f"R: {action} : {state} : * {-reward[state, action]}")
    (folder / "x.mdp").write_text("\n".join(lines))
    return ov.load(folder / "x.mdp", **options)


def from_a_saved_file(transition, reward, folder, **options):
    ov.save(from_npz(transition, reward, folder, **options), folder / "x.json")
    return ov.load(folder / "x.json", **options)


SOURCES = [
    lambda t, r, _, **options: ov.Problem.rescaled(ov.mdp([1, 0], t, r, **options)),
    lambda t, r, _, **options: ov.from_mdptoolbox(t.swapaxes(0, 1), r, start=0, **options),
    lambda t, r, _, **options: ov.from_mdptoolbox(
        t.swapaxes(0, 1), sparse.csr_array(r), start=0, **options
    ),
    lambda t, r, folder, **options: from_npz(t, r[..., None].repeat(2, 2), folder, **options),
    from_npz,
    from_cassandra,
    from_a_saved_file,
]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("source", SOURCES)
def test_minus_infinity_forbids_an_action(source, exact, tmp_path):
    reward = np.array([[-np.inf, -2, -3], [-1, -np.inf, -np.inf]])
    transition = np.array([[[0, 0], [0.75, 0.25], [0, 1]], [[0.5, 0.5], [0, 1], [0, 0]]])
    problem = source(transition, reward, tmp_path, horizon=3, exact=exact)
    assert best(problem) == pytest.approx(enumerated(transition, reward, 3))
    level = problem.process.levels[0]
    for wish in itertools.product(range(3), repeat=2):
        assert level.allowed(np.array(wish), np.arange(2)).tolist() == [max(1, wish[0]), 0]


@pytest.mark.parametrize("kind", ["table", "chain", "tabular"])
def test_no_returned_policy_takes_a_forbidden_action(kind):
    problem = chores(-np.inf, work=-1, horizon=2).with_functions(1)
    result = ov.run(problem, function_class=kind)
    assert [result.policy.act(level, [0]).item() for level in range(2)] == [1, 1]
    assert result.policy_value_original == 0


def test_a_file_with_a_forbidden_action_fits_the_schema(root, tmp_path):
    ov.save(chores(-np.inf), tmp_path / "x.json")
    saved = json.loads((tmp_path / "x.json").read_text())
    assert saved["levels"][0]["0"]["step"]["0"] == "forbidden"
    schema = json.loads((root / "olive_verified/schemas/problem-1.json").read_text("utf-8"))
    jsonschema.validate(saved, schema)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ov.mdp([1], [[[1]]], [[-np.inf]], horizon=1), "state '0': every action"),
        (lambda: ov.mdp([1], [[[1]]], [[np.inf]], horizon=1), "not finite"),
        (lambda: ov.with_history(chores(-np.inf).process), "only an MDP"),
        (
            lambda: ov.pomdp(
                [1, 0], np.full((2, 2, 2), 0.5), [[0, -np.inf], [0, 0]], [[1], [1]], horizon=1
            ),
            "cannot see the state",
        ),
    ],
)
def test_what_cannot_be_forbidden_is_refused(build, message):
    with pytest.raises(ov.InputError, match=message):
        build()


@pytest.mark.parametrize("rare", ["1e-10", "1e-12", "1e-13", "1e-17", "1e-40"])
def test_a_rank_that_rounding_changes_is_doubtful(rare):
    """Action 1 reaches state 1 rarely, and function 1 has an error there alone."""
    slip = [1 - Fraction(rare), Fraction(rare)]
    process = ov.mdp([1, 0], [[[1, 0], slip], [[0, 1]] * 2], [[0, 0]] * 2, horizon=2, exact=True)
    q = [[[[0, 0]] * 2, [[0, 0]] * 2], [[[0, 1]] * 2, [[0, 0], [1, 1]]]]
    problem = ov.Problem(process, ov.Table.of(q, exact=True))
    assert ov.analyze(problem).ranks == (1, 1)
    with warnings.catch_warnings(action="error"):
        rounded = ov.analyze(problem.converted(exact=False))
    assert (rounded.ranks, rounded.doubtful_levels) == ((1, 0), (1,))


@pytest.mark.parametrize("outlier", [-1e4, 1e4])
def test_a_converted_problem_still_says_that_epsilon_is_too_coarse(outlier, tmp_path):
    ov.save(chores(outlier), tmp_path / "chores.json")
    with pytest.warns(ov.OliveWarning, match="accepts them all"):
        ov.run(ov.load(tmp_path / "chores.json", functions=1))


@pytest.mark.parametrize("hidden", [5.0, -np.inf])
def test_a_masked_reward_is_not_read_as_the_number_under_its_mask(hidden):
    reward = np.ma.masked_equal([[hidden, 0, 1]], hidden)
    with pytest.raises(ov.InputError, match="masked"):
        ov.from_mdptoolbox([[[1]]] * 3, reward, horizon=3)


@pytest.mark.parametrize("seen", ["", "observations: 1  O: * uniform"])
def test_a_command_counts_exact_values_before_it_maps_the_rewards(cli, write, seen, monkeypatch):
    monkeypatch.delattr(ov.Problem, "rescaled")
    path = write(f"states: 500  actions: 2  T: * identity  {seen}", "x.mdp")
    done = cli("analyze", path, "--horizon", 5000, "--context", "state", "--exact")
    assert (done.status, "5,000,000 values" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("rewards", "value"),
    [([-1e20, 4, 4], 12), ([-1e100, 4, 2.0**160], 3 * 2**160), ([-1, -1e-20, -1e-20], "-3e-20")],
)
@pytest.mark.filterwarnings("ignore:.* rewards set the scale")
def test_a_change_of_arithmetic_starts_from_the_unmapped_rewards(rewards, value):
    problem = ov.from_mdptoolbox([[[1]]] * 3, np.array([rewards]), horizon=3)
    assert best(exact := problem.converted(exact=True)) == Fraction(value)
    assert best(exact.converted(exact=False)) == pytest.approx(float(value), rel=1e-12, abs=0)


def test_rewards_stay_mapped_where_floats_would_excuse_their_excess():
    """The total passes 1 by 2e-12. Mapped, it is 0 for action 0 and 1 for action 1."""
    reward = [[Fraction(1, 4), Fraction(1, 2) + Fraction(1, 10**12)]]
    process = ov.mdp([1], [[[1], [1]]], reward, horizon=2, exact=True)
    problem = ov.Problem.rescaled(process).with_functions(1).converted(exact=False)
    assert (problem.units.offset, ov.analyze(problem).valid) == (0.5, (0,))


def test_a_run_says_what_epsilon_is_in_the_sources_units(cli, write):
    """A mild penalty gets no warning. Returns run from -60 to 3, so ε = 0.1 stands for 6.3."""
    text = "states: 1 actions: 3 T: * identity  R: 1 : * : * 1  R: 2 : * : * -20"
    done = cli("run", write(text, "x.mdp"), "--horizon", 3, "--functions", 1)
    assert "ε = 0.1 is 6.3 in the source's units" in done.out


def test_exact_arithmetic_says_that_it_cannot_undo_a_files_rounding(tmp_path):
    with pytest.warns(ov.OliveWarning):
        ov.save(chores(-1e12), tmp_path / "rounded.json")
    with pytest.warns(ov.OliveWarning, match="Convert its source again"):
        ov.load(tmp_path / "rounded.json", exact=True)
    ov.save(chores(-1e12, exact=True), tmp_path / "exact.json")
    with warnings.catch_warnings(action="error"):
        assert best(ov.load(tmp_path / "exact.json", exact=True)) == 3


def test_discounted_rewards_are_counted_before_a_level_is_built(write, monkeypatch):
    """Each of 100 levels would hold 2 x 150² rewards of its own."""
    monkeypatch.delattr(Level, "build")
    options = {"horizon": 100, "discount": "0.5", "exact": True}
    with pytest.raises(ov.InputError, match="would hold 4,500,000 of them"):
        ov.load(write("states: 150  actions: 2  T: * uniform", "x.mdp"), **options)
    with pytest.raises(ov.InputError, match="would hold 4,500,000 of them"):
        ov.from_mdptoolbox(np.full((2, 150, 150), 1 / 150), np.ones(150), **options)


INVESTMENT = """states: a b c  actions: wait go  start: a
    T: wait : a : c 1  T: go : a : b 1  T: * : b : c 1  T: * : c : c 1
    R: go : a : * -1e13  R: wait : b : * 10000000000001  R: go : b : * 10000000000005"""
RISK = """states: ok crash  actions: risky safe  start: ok  T: * identity
    T: risky : ok {} {}  R: * : ok : crash {}"""


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (INVESTMENT, 5),
        (INVESTMENT.replace("wait go", "wait go jump") + " T: jump identity R: jump:*:* -1e13", 5),
        (RISK.format("0.9999999999995", "5e-13", "-1e13"), 0),
    ],
    ids=["cancelling", "cancelling-beside-a-penalty", "rare"],
)
def test_large_rewards_squeeze_the_values_even_if_none_lies_out(write, text, value):
    with pytest.warns(ov.OliveWarning, match=SQUEEZED):
        problem = ov.load(write(text, "x.mdp"), horizon=2, functions=1)
    assert ov.analyze(problem).to_dict()["best_valid_value_original"] == value


@pytest.mark.parametrize("exact", [False, True])
def test_a_rare_penalty_makes_epsilon_too_coarse(write, exact):
    """The worst policy loses about 10 at each of two levels, and the scale is 2e6."""
    problem = ov.load(
        write(RISK.format("0.99999", "1e-5", "-1e6"), "x.mdp"), horizon=2, exact=exact
    )
    with pytest.warns(ov.OliveWarning, match="differ by at most 1e-05 .* accepts them all"):
        problem.warn_if_below(0.1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1, 1e9])
def test_the_tail_of_a_discount_is_no_squeeze(unit):
    rng = np.random.default_rng(0)
    moves, reward = rng.dirichlet(np.ones(5), size=(3, 5)), rng.normal(size=(5, 3))
    ov.from_mdptoolbox(moves, unit * reward, horizon=100, discount=0.5).warn_if_below(0.1)


def test_an_unreachable_reward_does_not_excuse_tiny_ones():
    reward = np.array([[1e-13, 5e-13], [0.1, 0.1]])
    with pytest.warns(ov.OliveWarning, match="no reward is above 5e-13"):
        ov.from_mdptoolbox([np.eye(2)] * 2, reward, horizon=3, start=0)


def test_an_exact_search_that_a_penalty_stops_is_given_advice_that_works():
    def chores_with(jump):
        return ov.from_mdptoolbox([[[1]]] * 3, np.array([[jump, 1, 2]]), horizon=3, exact=True)

    with pytest.raises(ov.UndecidedError, match=r"-inf forbids an action.*or use a table"):
        ov.run(chores_with(-1e9), function_class="tabular")
    assert ov.run(chores_with(-np.inf), function_class="tabular").policy_value_original == 6
    assert ov.run(chores_with(-1e9).with_functions(1)).policy_value_original == 6


@pytest.mark.parametrize("shift", [0, 1, -1, 3, 100])
def test_adding_a_constant_to_every_reward_hides_no_penalty(shift):
    def shifted(penalty):
        reward = np.array([[-penalty, 0, 1]]) + shift * penalty
        return ov.from_mdptoolbox([[[1]]] * 3, reward, horizon=3)

    with pytest.warns(ov.OliveWarning, match=SQUEEZED):
        assert best(shifted(1e13)) == 3 * (shift * 10**13 + 1)
    with pytest.warns(ov.OliveWarning, match="at most 0.0001 .* accepts them all"):
        shifted(1e4).warn_if_below(0.1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rewards",
    [[-1, 0.3, 0.1 + 0.2], [-1, 0.3, 100.3 - 100], [0, 3.3, np.float32(3.3)], [0, 99, 100]],
)
def test_two_good_rewards_that_are_close_make_no_penalty_of_the_rest(rewards):
    ov.from_mdptoolbox([[[1]]] * 3, np.array([rewards]), horizon=30).warn_if_below(0.1)

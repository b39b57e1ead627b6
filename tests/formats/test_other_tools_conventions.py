"""What other tools write, read as they mean it, or refused by name. Values are worked by hand."""

import gymnasium as gym
import numpy as np
import pytest

import olive_verified as ov

STAY, SWAP = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
RAIN = """states: dry wet  actions: wait  observations: none  start: dry
    T: wait : * : wet 1  O: wait uniform
"""


def best(problem):
    return problem.units.original(problem.optimal_value)


@pytest.mark.parametrize(
    ("lines", "value"),
    [
        ("T: wait : dry : wet : 1.0 O: wait : wet : none : 1 R: wait : wet : * : * : 2", 2),
        ("R: wait : * : * : *-1", -2),
        ("R: wait : * : * : * - 1", -2),
        ("R: wait : * : * : * : - 1", -2),
        ("R: wait : * : * : * +\n3", 6),
        ("R: wait : * : * : *3", 6),
        ("R: wait : * : * : none+3", 6),
        ("R: 0:1:1:0-1.5e-1", -0.15),
        ("R: wait : wet\n7-4", -4),
        ("R: wait : wet\n- 7 - 4", -4),
        ("discount: + 0.5 R: wait : * : * : * 2", 3),
        ("T:*identity O:0uniform R: wait : dry : * : * 2", 4),
    ],
)
def test_numbers_as_pomdp_solve_and_julia_write_them(write, lines, value):
    assert best(ov.load(write(RAIN + lines, "x.pomdp"), horizon=2)) == pytest.approx(value)


@pytest.mark.parametrize(
    ("again", "value"), [("discount: 0.25", 2 + 0.5), ("values: cost", -2 - 1)]
)
def test_a_later_discount_or_sign_wins_with_a_warning(write, again, value):
    text = f"discount: 0.5 values: reward\n{again} {RAIN} R: * : * : * : * 2"
    with pytest.warns(ov.OliveWarning, match="line 2: .* replaces line 1"):
        assert best(ov.load(write(text, "x.pomdp"), horizon=2)) == pytest.approx(value)


@pytest.mark.parametrize("line", ["R: a : * : * : 2", "R: a : * : * : * : 2", "R: a : * : *+2"])
def test_the_same_in_an_mdp(write, line):
    text = f"states: 1-2 actions: a T: a : 1-2 : 1-2 : 1 {line}"
    assert best(ov.load(write(text, "x.mdp"), horizon=2)) == 4


@pytest.mark.parametrize(("name", "value"), [("Uniform", 2), ("uniform", 2), ("even", 1)])
def test_a_declared_name_comes_before_a_keyword(write, name, value):
    start = name if name != "even" else "uniform"
    text = f"states: {name} odd actions: x start: {start} T: * identity R: * : {name} : * 1"
    assert best(ov.load(write(text, "x.mdp"), horizon=2)) == value


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("x.jani", '{"name": "x"}', "JANI"),
        ("x.json", '{"jani-version": 1}', "JANI"),
        ("x.pomdp", '<?xml version="1.0"?>\n<pomdpx version="1.0">', "POMDPX"),
        ("x.POMDPX", "<x/>", "POMDPX"),
        ("x.mdp", "mdp\nmodule walk\nendmodule", "PRISM"),
        ("x.mat", b"\x81\0", "MATLAB"),
        ("x.json", '{"actions": [], "automata": [', "JANI"),
        ("x.pomdp", "pomdp\n module walk // The rest is long.\n", "PRISM"),
        ("x.tra", "2 2 2\n0 0 1 1", "PRISM"),
        ("x.txt", "(define (domain maze))", "PPDDL"),
        ("x.dat", "(variables (x a b))", "SPUDD"),
        ("x.xml", "<ProbModelXML>", "ProbModelXML"),
        ("x.POMDP.gz", b"\x1f\x8b\x08\0", "gzip"),
        ("x.npy", b"\x93NUMPY\x01\0", "NPY"),
    ],
)
def test_another_format_is_named(write, name, text, kind):
    with pytest.raises(ov.InputError, match=f"the {kind} format is not supported"):
        ov.load(write(text, name), horizon=2)


def test_a_list_of_rewards_that_may_be_by_action_gets_a_warning():
    with pytest.warns(ov.OliveWarning, match=r"also documents a list as \[action\]\[state\]"):
        problem = ov.from_mdptoolbox([STAY, SWAP], [[0, 0], [1, 1]], horizon=2, start=0)
    assert best(problem) == 1


@pytest.mark.filterwarnings("error", "ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("kind", [np.array, np.matrix])
def test_an_array_of_rewards_is_by_state(kind):
    moves = [kind(STAY), kind(SWAP)]
    assert best(ov.from_mdptoolbox(moves, kind([[0, 0], [1, 1]]), horizon=2, start=0)) == 1


def test_a_list_with_a_vector_for_each_action_is_read_so():
    reward = ([0, 5], [1, 0], [0, 0])
    assert best(ov.from_mdptoolbox([STAY, SWAP, STAY], reward, horizon=2, start=0)) == 1 + 5


@pytest.mark.filterwarnings("error")
def test_a_table_whose_axes_could_be_swapped_gets_a_warning():
    process = ov.mdp([1], [[[1]]], [[0]], horizon=2)
    q = np.array([[0.1, 0.2], [0.3, 0.4]]).reshape(2, 2, 1, 1)
    with pytest.warns(ov.OliveWarning, match=r"read as \[function, level\]"):
        assert ov.Problem(process, q).table.q[0].ravel().tolist() == [0.1, 0.3]
    with pytest.warns(ov.OliveWarning, match=r"read as \[level, function\]"):
        assert ov.Table(q).q[0].ravel().tolist() == [0.1, 0.2]
    assert ov.Problem(process, ov.Table.of(q)).table.q[0].ravel().tolist() == [0.1, 0.3]
    assert ov.Table(q, level_first=True).q[0].ravel().tolist() == [0.1, 0.2]


def test_so_does_one_for_a_black_box():
    box = ov.BlackBox(gym.make("FrozenLake-v1"), horizon=2)
    q = np.random.default_rng(0).random((2, 2, 16, 4))
    with pytest.warns(ov.OliveWarning) as caught:
        ov.run(box, functions=q, rank=1, n_est=1, n_eval=1, n=1, max_rounds=1)
    assert any("read as [function, level]" in str(warning.message) for warning in caught)


@pytest.mark.parametrize(("x", "a"), [(1, 0), (-3, 5), (0, -1)])
def test_a_table_follows_spaces_that_do_not_start_at_0(x, a):
    class Walk(gym.Env):
        observation_space = gym.spaces.Discrete(2, start=x)
        action_space = gym.spaces.Discrete(2, start=a)
        initial_state_distrib = (1, 0)

    stay, go, earn = [(1, x, 0, False)], [(1, x + 1, 0, False)], [(1, x + 1, 1, False)]
    Walk.P = {x: {a: stay, a + 1: go}, x + 1: {a: earn, a + 1: stay}}
    problem = ov.load(Walk(), horizon=3)
    assert best(problem) == pytest.approx(2)
    assert problem.process.actions == (str(a), str(a + 1))
    assert problem.process.levels[0].contexts == (str(x), str(x + 1))


def test_sizes_are_counted_before_the_model_is_built(write, tmp_path):
    """Each source has a fault that only building it would find."""
    wide = write("states: 100000 actions: 2 T: 0 identity", "wide.mdp")
    np.savez(tmp_path / "x.npz", start=[2], transition=[[[2]]], reward=[[0]])
    with pytest.raises(ov.InputError, match="one Q function would hold 2,000,000,000"):
        ov.load(wide, horizon=10_000)
    with pytest.raises(ov.InputError, match="at most 268 functions"):
        ov.load(wide, horizon=10, functions=300)
    with pytest.raises(ov.InputError, match="Ask for at most"):
        ov.load(tmp_path / "x.npz", horizon=10, functions=10**9)


@pytest.mark.parametrize(
    ("head", "options", "message"),
    [
        ("", {"horizon": 10_000}, "would hold 2,000,000,000"),
        ("observations: 2", {"horizon": 10_000, "context": "state"}, "would hold 2,000,000,000"),
        ("", {}, "horizon: the source has none"),
        ("", {"horizon": 2, "context": "belief"}, "context: unknown kind"),
    ],
)
def test_a_header_and_the_options_are_judged_before_the_entries_are_read(
    write, head, options, message
):
    path = write(f"states: 100000 actions: 2 {head} T: 0 identity T: 1 : : 1", "x.pomdp")
    with pytest.raises(ov.InputError, match=message):
        ov.load(path, **options)


def test_states_that_are_hidden_do_not_count_as_contexts(write):
    text = "states: 100000 actions: 1 T: 0 : 0 : 0 1 observations: 1 O: 0 uniform"
    with pytest.raises(ov.InputError, match="no line sets"):
        ov.load(write(text, "x.pomdp"), horizon=10_000)


def test_outcomes_are_counted_before_their_probabilities_are_summed(write):
    head = "states: 200 actions: 1 observations: 200 T: 0 : * : * 1 O: 0 uniform O: 0 : * : 0 0"
    with pytest.raises(ov.InputError, match=f"have {200 * 200 * 199:,} outcomes"):
        ov.load(write(head, "x.pomdp"), horizon=1)


@pytest.mark.parametrize(
    ("options", "message"), [({"horizon": 3}, "has 2 levels"), ({"functions": 3}, "has its own")]
)
def test_an_archive_is_compared_with_the_options_before_it_is_read(tmp_path, options, message):
    q = np.zeros((1, 2, 1, 1))
    np.savez(tmp_path / "x.npz", start=[2], transition=[[[2]]], reward=[[0]], q=q)
    with pytest.raises(ov.InputError, match=message):
        ov.load(tmp_path / "x.npz", **options)

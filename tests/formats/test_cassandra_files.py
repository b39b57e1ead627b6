import codecs
import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.formats.cassandra.table import WildcardTable

HEAD = "states: a b c\nactions: go\n"
PAYS = "T: go identity\nR: go : a : * 1\nR: go : b : * 10\nR: go : c : * 100\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"horizon": 1}, -1),
        # After a bright glow, firing is worth 0.8 * 10 - 0.2 * 20 = 4; after a dull one, peek.
        ({"horizon": 2}, -1 + Fraction(9, 10) * Fraction(4 - 1, 2)),
        ({"horizon": 2, "discount": 1}, Fraction(1, 2)),
        ({"horizon": 2, "discount": "0"}, -1),
        # A cold kiln stays cold: -1 - 0.9 beats -20 + 0.9 * 4.5.
        ({"horizon": 2, "context": "state"}, (10 + Fraction(81, 20) - Fraction(19, 10)) / 2),
    ],
)
def test_the_kiln_by_hand(optimum, kiln, options, expected):
    assert optimum(kiln, exact=True, **options) == expected
    assert optimum(kiln, **options) == pytest.approx(float(expected))


def test_costs_are_negated(optimum, pump):
    # Run twice: the pump breaks in the second step with probability 1/4, which costs 4.
    assert optimum(pump, horizon=2, exact=True) == -1


def test_what_contexts_hold(kiln, pump):
    def contexts(path, context):
        return [set(x.contexts) for x in ov.load(path, horizon=4, context=context).process.levels]

    history, window = contexts(kiln, None), contexts(kiln, "window:2")
    assert [len(level) for level in history] == [1, 4, 16, 64]
    assert "start peek dull fire bright" in history[2]
    assert window[:2] == [{"start"}, {"start dull", "start bright"}]
    assert window[3] == {"dull dull", "dull bright", "bright dull", "bright bright"}
    assert contexts(kiln, "window:1")[3] == {"dull", "bright"}
    assert contexts(kiln, "state")[0] == {"cold", "hot"}
    assert contexts(pump, "history")[1] == {
        "sound run sound",
        "sound run worn",
        "sound service sound",
    }
    assert ov.load(kiln, horizon=3, context="window:2").optimal_value is None


@pytest.mark.parametrize("context", ["history", "state", "window:1"])
def test_a_reward_may_depend_on_the_observation(optimum, write, context):
    text = "states: 1 actions: 1 observations: 2 T: 0 identity O: 0 uniform R: 0 : 0 : 0 1 .2"
    path = write(text, "x.pomdp")
    assert optimum(path, horizon=1, exact=True, context=context) == Fraction(3, 5)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("", 37),
        ("start: uniform", 37),
        ("start: b", 10),
        ("start: 2", 100),
        ("start: a c", Fraction(101, 2)),
        ("start: 0 2", Fraction(101, 2)),
        ("start: 0 1 2", 37),
        ("start: 0 1 0", 10),
        ("start: .5 5e-1 +0.", Fraction(11, 2)),
        ("start: 1/3 1/3 1/3", 37),
        ("start: 0.3333333333333333 0.6666666666666667 0", 7),
        ("start include: 0 b", Fraction(11, 2)),
        ("start exclude : a", 55),
    ],
)
def test_every_form_of_start(optimum, write, start, expected):
    path = write(f"{HEAD}{start}\n{PAYS}", "x.mdp")
    assert optimum(path, horizon=1, exact=True) == expected


def test_a_start_of_zero_and_one_is_flagged_where_it_could_be_a_short_vector(optimum, write):
    with pytest.warns(ov.OliveWarning, match="line 3.*two states"):
        assert optimum(write(f"{HEAD}start: 0 1\n{PAYS}", "x.mdp"), horizon=1) == pytest.approx(5.5)


@pytest.mark.parametrize(
    "text",
    [
        "values: rewards actions: T states: R O start: O T: T identity R: T : O : O 7",
        "States: 2 Actions: 1 Start: 1 t: 0 IDENTITY r: 0 : 1 : 1 : * 7",
        "states: 1 2 actions: 1 start: 2 T: * identity R: * : 2 : * 7",
        "states: 2 actions: 1 start: 0 1 T: 0 reset R: 0 1 2 3 7",
        "states: 2 actions: 1 T: 0 : * reset R: 0 : * 0 7 start: 1",
        "values: costs states: 1 actions: 1 T: 0 1 R: 0:0:0 1 R: *:*:* -7",
    ],
)
def test_bent_grammar_keeps_its_plain_meaning(optimum, write, text):
    assert optimum(write(text, "x.MDP"), horizon=1, exact=True) == 7


def random_file(rng, observed):
    """A file in a random mixture of forms, and the dense arrays that its entries overwrite."""
    states, actions, observations = rng.randint(2, 3), 2, 2 if observed else 1
    names = {"s": states, "a": actions} | ({"o": observations} if observed else {})
    headings = {"s": "states", "a": "actions", "o": "observations"}
    lines = [f"{headings[k]}: " + " ".join(f"{k}{i}" for i in range(n)) for k, n in names.items()]
    axes = {"T": "ass", "R": "asso" if observed else "ass"} | ({"O": "aso"} if observed else {})
    dense = {t: np.full([names[k] for k in axes[t]], Fraction(0)) for t in axes}

    def enter(table, head, values):
        fields = ["*" if i is None else rng.choice([f"{k}{i}", str(i)]) for k, i in head]
        body = rng.choice([" ", "\n"]).join(map(str, np.ravel(values)))
        lines.append(f"{table}: {rng.choice([':', ' : ']).join(fields)} {body}")
        dense[table][tuple(slice(None) if i is None else i for _, i in head)] = values

    def law(size):
        cuts = [0, *sorted(rng.randint(0, 4) for _ in range(size - 1)), 4]
        return [Fraction(b - a, 4) for a, b in itertools.pairwise(cuts)]

    for table, kinds in axes.items():
        for turn in range(6):
            head = [(k, rng.choice([None, *range(names[k])]) if turn else None) for k in kinds]
            free = rng.randint(0, 2)
            shape = dense[table].shape[len(kinds) - free :]
            if table == "R":
                values = np.array([rng.randint(-5, 5) for _ in range(int(np.prod(shape)))])
                enter(table, head[: len(kinds) - free], values.reshape(shape).tolist())
            elif free:
                rows = [law(shape[-1]) for _ in range(shape[0] if free == 2 else 1)]
                enter(table, head[:-free], rows if free == 2 else rows[0])
            else:
                for column, p in enumerate(law(names[kinds[-1]])):
                    enter(table, [*head[:-1], (kinds[-1], column)], p)
    sights = dense.get("O", np.full((actions, states, 1), Fraction(1)))
    rewards = dense["R"].reshape(actions, states, states, observations)
    return "\n".join([*lines, "discount: 0.5"]), dense["T"][..., None] * sights[:, None], rewards


def belief_optimum(mass, joint, rewards, steps):
    """The value of an unnormalised belief, by recursion over actions and observations."""
    if not steps:
        return 0
    values = []
    for action in range(len(joint)):
        flow = mass[:, None, None] * joint[action]
        later = sum(belief_optimum(m, joint, rewards, steps - 1) for m in flow.sum(axis=0).T)
        values.append((flow * rewards[action]).sum() + Fraction(later) / 2)
    return max(values)


@pytest.mark.parametrize("seed", range(24))
def test_random_files_agree_with_dense_arrays(optimum, write, seed):
    text, joint, rewards = random_file(random.Random(seed), observed=seed % 3 > 0)
    path, states = write(text, "x.pomdp"), joint.shape[1]
    values = np.zeros(states, dtype=object)
    for _ in range(3):
        values = (joint * (rewards + values[:, None] * Fraction(1, 2))).sum(axis=(2, 3)).max(axis=0)
    assert optimum(path, horizon=3, exact=True, context="state") == values.sum() / states
    if seed % 3:
        expected = belief_optimum(np.full(states, Fraction(1, states)), joint, rewards, 3)
        assert optimum(path, horizon=3, exact=True) == expected
        assert optimum(path, horizon=3) == pytest.approx(float(expected))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace(" ", "\t").encode(),
        lambda text: text.replace(" ", "\u00a0").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("potter", "céramiste").encode("cp1252"),
        lambda text: text.replace("cold", "gélido").encode("utf-16"),
        lambda text: text.replace("cold", "gélido").replace("é", "e\u0301", 2).encode(),
        lambda text: text.replace("\n", " # T: 1 \u2028 x\n").encode(),
    ],
)
def test_a_file_as_people_save_it(optimum, write, kiln, saved):
    path = write(saved(kiln.read_text()), "KILN.POMDP")
    assert optimum(path, horizon=2, exact=True) == Fraction(7, 20)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("0.2 0.8", "0.4 0.7", ["line 16", "O: peek : hot", "sum to 1.1"]),
        ("0.2 0.8", "-0.2 1.2", ["line 16", "negative"]),
        ("0.2 0.8", "0.2", ["line 14", "3 number(s)", "Give 4"]),
        ("0.2 0.8", "0,2 0,8", ["line 16", "'0,2' is not a finite number"]),
        ("0.2 0.8", "nan 0.8", ["line 16", "not a finite number"]),
        ("T: fire reset", "", ["T: fire : cold", "no line sets", "sum to 0"]),
        ("T: fire reset", "T fire reset", ["line 11", "'identity' is not"]),
        ("T: fire reset", "T: fier reset", ["line 12", "unknown action 'fier'", "mean 'fire'"]),
        ("T: fire reset", "T: 2 reset", ["line 12", "0 to 1"]),
        ("T: fire reset", "T: fire : : hot 1", ["line 12", "field of T is empty"]),
        ("T: fire reset", "T: 0:0:0:0 1", ["line 12", "4 field(s)"]),
        ("O: fire uniform", "O: fire reset", ["line 17", "no meaning here"]),
        ("* 10", "*", ["line 21", "0 number(s)"]),
        ("* 10", "* 1e999", ["line 21", "limit"]),
        ("discount: 0.9", "discount: 9", ["line 4", "outside [0, 1]"]),
        ("discount: 0.9", "discont: 0.9", ["line 4", "mean 'discount'"]),
        ("discount: 0.9", "discount 0.9", ["line 4", "no colon"]),
        ("values: reward", "values: profit", ["line 5", "reward or cost"]),
        ("values: reward", "states: 2", ["line 6", "repeats line 5"]),
        ("states: cold hot", "", ["'states:' is missing"]),
        ("states: cold hot", "states: cold cold", ["line 6", "duplicate"]),
        ("states: cold hot", "states: cold, hot", ["line 6", "not a name"]),
        ("states: cold hot", "states: 0", ["line 6", "at least 1"]),
        ("states: cold hot", "states: 1000000000", ["line 6", "limit"]),
        ("observations: dull bright", "", ["line 14", "no observations"]),
        ("start: uniform", "start: 0.5 0.6", ["line 9", "sum to 1.1"]),
        ("start: uniform", "start: 0.5", ["line 9", "1 numbers"]),
        ("start: uniform", "start exclude: cold hot", ["line 9", "excludes all"]),
    ],
)
def test_a_malformed_file_gets_its_line_and_cause(cli, write, kiln, old, new, expected):
    path = write(kiln.read_text().replace(old, new), "x.pomdp")
    result = cli("analyze", path, "--horizon", 2)
    assert result.status == 2
    assert all(part in result.err for part in [str(path), *expected]), result.err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], "--horizon"),
        (["--horizon", 2, "--context", "belief"], "history, window:W or state"),
        (["--horizon", 2, "--context", "window:0"], "at least 1"),
        (["--horizon", 2, "--discount", "1.5"], "outside [0, 1]"),
        (["--horizon", 2, "--discount", "1e999"], "outside [0, 1]"),
        (["--horizon", 2, "--env-arg", "a=1"], "--env-arg"),
        (["--horizon", 10000], "Lower the horizon (--horizon) to 10"),
        (["--horizon", 40, "--context", "window:30"], "narrow the window (--context window:W)"),
    ],
)
def test_bad_options_are_refused(cli, kiln, arguments, expected):
    result = cli("analyze", kiln, *arguments)
    assert (result.status, expected in result.err) == (2, True), result.err


@pytest.mark.parametrize("option", [["--context", "history"], ["--discount", "0.5"]])
def test_other_sources_refuse_these_options(cli, crossing, option):
    result = cli("analyze", crossing, *option)
    assert (result.status, option[0] in result.err) == (2, True)


def test_a_name_that_hides_the_format_is_explained(write, kiln):
    with pytest.raises(ov.InputError, match=r"End the name in \.pomdp"):
        ov.load(write(kiln.read_text(), "kiln.pomdp.txt"), horizon=2)


def test_rewards_are_mapped_level_by_level_and_only_if_needed(write, pump):
    # The worst costs that can occur are 3, 4 and 8, and one path pays none of them.
    units = ov.load(pump, horizon=3, exact=True).units
    assert (units.scale, units.offset) == (15, -15)
    small = write("states: 1 actions: 1 T: 0 identity R: 0 : 0 : 0 0.5", "x.mdp")
    assert ov.load(small, horizon=2).optimal_value == 1
    assert ov.load(small, horizon=2).units.offset == 0
    assert ov.load(small, horizon=3).units.offset == 1.5
    assert ov.load(small, horizon=3, discount=0.5).optimal_value == 0.875


def test_a_long_file_is_not_read_if_its_actions_alone_make_too_many_histories(write):
    """3¹⁴ is 4.8 million. The last line is at fault, which only reading it can show."""
    text = "states: 1 actions: 3 observations: 1 O: * uniform\n" + "T: * : 0 : 0 1\n" * 80_000
    path = write(text + "T: 7 uniform", "x.pomdp")
    with pytest.raises(ov.InputError, match=r"3\^15 sequences.*Lower the horizon.*window:W"):
        ov.load(path, horizon=15)
    with pytest.raises(ov.InputError, match="line 80002"):
        ov.load(path, horizon=14)
    assert ov.load(write(text, "y.pomdp"), horizon=15, context="window:2").process.horizon == 15


def test_wildcards_are_written_out_only_where_they_are_needed(optimum, write):
    head = "states: 20000 actions: 2 observations: 5000 O: * : * : 7 1 R: *:*:*:* 3 "
    assert optimum(write(head + "T: * identity", "x.pomdp"), horizon=1) == pytest.approx(3)
    with pytest.raises(ov.InputError, match="800,000,000 entries"):
        ov.load(write(head + "T: * uniform", "x.pomdp"), horizon=1)


@pytest.mark.parametrize("line", ["T: 0 identity", "T: 0 : * reset"])
def test_words_that_stand_for_many_entries_are_counted_before_any_is_set(write, line, monkeypatch):
    monkeypatch.delattr(WildcardTable, "set")
    path = write("states: 100000 actions: 1\n" + f"{line}\n" * 50, "x.mdp")
    with pytest.raises(ov.InputError, match="line 51: T has 5,000,050 entries"):
        ov.load(path, horizon=1)

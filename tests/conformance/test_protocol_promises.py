"""The checker keeps its side of the protocol, and survives anything from the other side."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified.conformance.cases import select
from olive_verified.conformance.cases.case import Scenario
from olive_verified.conformance.dialogue import Dialogue
from olive_verified.conformance.known_implementations.plain import KnownImplementation, PlainOlive
from olive_verified.conformance.process import _read_hello
from olive_verified.conformance.referee import Referee
from olive_verified.conformance.rules import RULES, Broken
from olive_verified.errors import InputError


def played(scenario):
    dialogue = Dialogue(scenario)
    KnownImplementation(PlainOlive).adapter().play(dialogue)
    return dialogue


@pytest.mark.slow
def test_every_scenario_is_within_the_protocol(cases):
    for case in cases:
        for scenario in case.scenarios(0):
            opening, dialogue = scenario.opening, played(scenario)
            assert 0 < opening["epsilon"] < 1, case.id
            if opening["op"] == "params":
                assert opening["zeta"] >= opening["epsilon"] / (2 * opening["horizon"]), case.id
                assert max(dialogue.heard[0][key] for key in ("n_est", "n_eval", "n")) < 2**53
                continue
            assert scenario.largest_batch < 2**53, case.id
            assert len({len(level) for f in opening["q"] for level in f}) == 1, case.id
            for row in (row for f in opening["q"] for level in f for row in level):
                assert 0 <= min(row) <= max(row) <= 1, case.id
                assert row.count(max(row)) == 1, case.id
            for episode in (e for reply in dialogue.replies for e in reply["episodes"]):
                assert episode["count"] >= 1, case.id
                assert min(episode["r"]) >= 0, case.id
                assert sum(episode["r"]) <= 1 + 1e-12, case.id


def test_a_traced_exchange_fits_the_schema(cli, adapter, validator):
    chosen = ["--case", "params/typical", "--case", "*/class-emptied-at-once"]
    lines = cli("check", "--trace", *chosen, "--", *adapter()).err.splitlines()
    seen = Counter()
    for line in lines:
        message = json.loads(line[2:])
        side, other = ("to_adapter", "from_adapter")[:: 1 if line[0] == ">" else -1]
        validator("protocol-1", side).validate(message)
        assert not validator("protocol-1", other).is_valid(message)
        seen[message["op"]] += 1
    assert seen == {
        "hello": 2,
        "params": 2,
        "olive": 1,
        "oliver": 1,
        "collect": 6,
        "episodes": 6,
        "return": 2,
    }


def test_the_seed_changes_the_generated_cases_alone():
    def openings(identifier, seed):
        return [scenario.opening for scenario in select([identifier])[0].scenarios(seed)]

    generated, designed = "olive/generated/shared-0", "olive/shape/one-level"
    assert openings(generated, 1) == openings(generated, 1) != openings(generated, 2)
    assert openings(designed, 1) == openings(designed, 2)


@pytest.mark.parametrize(
    ("reward", "size", "may_stop", "may_go_on"),
    [
        (0.5, 4, True, False),
        (0.25, 4, False, True),
        (0.34375, 4, True, False),  # 0.5 - 0.34375 = 5/8 of 1/4, with no rounding.
        (0.34375, 3, True, True),
        (0.34375 - 9e-10, 4, True, True),
        (0.34375 + 9e-10, 4, True, True),
        (0.34375 - 2e-9, 4, False, True),
        (0.34375 + 2e-9, 4, True, False),
    ],
)
def test_the_referee_on_a_bandit_worked_by_hand(reward, size, may_stop, may_go_on):
    def permits(last):
        sizes = dict.fromkeys(("n_est", "n_eval", "n"), size)
        referee = Referee({"op": "olive", "q": [[[[0.5]]]], "epsilon": 0.25, "phi": 0.1, **sizes})
        for _ in range(2):
            assert referee.request({"op": "collect", "episodes": size, "function": 0}) is None
            referee.reply({"episodes": [{"count": size, "x": [0], "a": [0], "r": [reward]}]})
        return referee.request(last) is None

    assert permits({"op": "return", "function": 0}) == may_stop
    explore = {"op": "collect", "episodes": size, "function": 0, "uniform_level": 0}
    assert permits(explore) == may_go_on


@pytest.mark.parametrize("key", ["rank", "n_est", "n_eval", "n", "epsilon", "phi", "theta", "eta"])
def test_the_referee_refuses_a_number_beyond_floats(key):
    sizes = dict.fromkeys(("rank", "n_est", "n_eval", "n"), 1)
    numbers = dict.fromkeys(("epsilon", "phi", "theta", "eta"), 0.1)
    with pytest.raises(InputError, match=f"^{key}: "):
        Referee({"op": "oliver", "q": [[[[0.5]]]], **sizes, **numbers, key: 10**400})


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 4) | st.floats() | st.text(max_size=4)
    | st.sampled_from([10**400, 2**53, 8, 16, 32, "collect", "return", "params", "olive"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)  # fmt: skip

RECORDS = [
    played(next(iter(case.scenarios(0))))
    for case in select(["params/typical", "oliv*/batches/one-elimination"])
]


@pytest.mark.slow
@settings(max_examples=300)
@given(record=st.sampled_from(RECORDS), junk=JSON, data=st.data())
def test_a_damaged_message_is_a_violation_unless_it_is_harmless(record, junk, data):
    position = data.draw(st.integers(0, len(record.heard) - 1))
    original = record.heard[position]
    key = data.draw(st.sampled_from([None, "unknown", *original]))
    dialogue = Dialogue(record.scenario)
    for message in record.heard[:position]:
        dialogue.answer(message)
    violation = None
    try:
        dialogue.answer(junk if key is None else {**original, key: junk})
    except Broken as broken:
        violation = broken.violation
    if violation is not None:
        assert key != "unknown"
        assert RULES[violation.rule][1] in violation.message
    elif key != "unknown" and junk != original[key]:
        on_line_1 = position == 0 and key in ("function", "uniform_level")
        a_piece = key == "episodes" and 1 <= junk < original[key]
        assert (
            on_line_1 or a_piece or (original["op"] == "params" and abs(junk - original[key]) <= 2)
        )


@given(key=st.sampled_from(["op", "name", "supports", "max_episodes"]), junk=JSON)
def test_a_damaged_hello_is_read_or_refused(key, junk):
    try:
        hello = _read_hello({"op": "hello", "name": "x", "supports": ["olive"], key: junk})
    except Broken:
        assert key != "name"
    else:
        assert isinstance(hello.name, str)
        assert set(hello.supports) <= {"params", "olive", "oliver", "script"}
        assert hello.max_episodes is None or hello.max_episodes >= 1


def test_the_run_in_the_manual_is_permitted(root, validator):
    page = (root / "docs" / "testing-your-implementation.md").read_text("utf-8")
    opening, *messages = map(json.loads, re.findall(r"^[<>] (.*)$", page, re.MULTILINE))
    replies = iter(messages[1::2])
    dialogue = Dialogue(Scenario(opening, lambda *_: next(replies)["episodes"]))
    for message in messages[::2]:
        validator("protocol-1").validate(message)
        dialogue.answer(message)
    assert dialogue.referee.returned == 1

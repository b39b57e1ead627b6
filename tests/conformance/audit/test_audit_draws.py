"""What an audit says of how the episodes were collected."""

import numpy as np
import pytest

from olive_verified import InputError
from olive_verified.conformance.audit import audit
from olive_verified.conformance.dialogue import Dialogue
from olive_verified.conformance.known_implementations.plain import KnownImplementation, PlainOlive


def drawn(greedy_chances, contexts=2, size=6000):
    """One level and one function. It is greedy in context x with the chance given for x mod 2."""
    rng = np.random.default_rng(0)
    q = [[[[1, 0] if x % 2 else [0, 1] for x in range(contexts)]]]

    def batch(size, chances):
        x = rng.integers(contexts, size=size)
        a = (1 - x % 2) ^ (rng.random(size) >= np.take(chances, x % 2))
        episodes = [{"x": [i], "a": [j], "r": [0]} for i, j in np.c_[x, a].tolist()]
        return {"op": "episodes", "episodes": episodes}

    opening = {"format": "olive.transcript/1", "op": "olive", "q": q, "epsilon": 0.1, "phi": 0.1}
    return [
        opening | {"n_est": 20, "n_eval": 20, "n": size},
        *({"op": "collect", "episodes": 20}, batch(20, [1, 1])),
        *({"op": "collect", "episodes": 20, "function": 0}, batch(20, [1, 1])),
        {"op": "collect", "episodes": size, "function": 0, "uniform_level": 0},
        batch(size, greedy_chances),
        {"op": "return", "function": None},
    ]


@pytest.mark.parametrize("contexts", [2, 20_000], ids=["few-contexts", "none-seen-twice"])
def test_uniform_actions_pass_and_greedy_ones_do_not(contexts):
    fair, biased = (audit(drawn([p, p], contexts)) for p in (0.5, 0.55))
    assert (fair.verdict, fair.tested_batches, fair.chosen) == ("passed", 1, False)
    assert (biased.violation.rule, biased.violation.round, biased.line) == ("uniform-action", 1, 7)


def test_biases_that_cancel_over_the_contexts_fail(cli, saved):
    done = cli("audit", saved(drawn([0.65, 0.35])))
    assert (done.status, "[uniform-action]" in done.out) == (1, True)


@pytest.mark.parametrize("line", [5, 7], ids=["evaluation", "exploration"])
def test_a_batch_with_a_first_context_of_its_own_does_not_excuse_a_bias(line):
    """It replays one seed, which begins in a context that the first batch missed."""
    messages = drawn([0.65, 0.65], size=1000)
    messages[0]["q"][0][0].append([0, 1])
    for episode in messages[line - 1]["episodes"]:
        episode.update(x=[2], a=[episode["a"][0] ^ episode["x"][0]])
    result = audit(messages)
    assert (result.chosen, result.violation.rule) == (False, "uniform-action")


def test_batches_that_all_begin_apart_from_the_first_count_as_chosen_unless_denied():
    opening, *rest = drawn([0.65, 0.65], size=1000)
    opening["q"][0][0].append([0, 1])
    rest[1]["episodes"] = [{"count": 20, "x": [2]}]
    assert (audit([opening, *rest]).verdict, audit([opening, *rest]).chosen) == ("passed", True)
    assert audit([opening | {"chosen": False}, *rest]).violation.rule == "uniform-action"


def test_a_transcript_may_say_that_its_batches_were_chosen(cli, saved):
    opening, *rest = drawn([1, 1], size=100)
    assert audit([opening, *rest]).verdict == "failed"
    done = cli("audit", saved([opening | {"chosen": True}, *rest]))
    assert (done.status, "not tested for uniformity" in done.out) == (0, True)
    with pytest.raises(InputError, match="chosen"):
        audit([opening | {"chosen": "yes"}, *rest])


@pytest.mark.parametrize(("line", "action"), [(5, [0, 1]), (7, [1, 0])])
def test_a_wrong_roll_in_is_a_failed_rule(cli, saved, by_hand, line, action):
    by_hand[line - 1]["episodes"][0]["a"] = action
    done = cli("audit", saved(by_hand), "--json")
    violation = done.record["violation"]
    assert (done.status, violation["rule"], violation["line"]) == (1, "roll-in", line)


def test_a_batch_may_come_in_pieces_but_must_be_whole(by_hand):
    request, halves = by_hand[5] | {"episodes": 2000}, by_hand[6]["episodes"]
    pieces = [m for half in halves for m in (request, {"op": "episodes", "episodes": [half]})]
    assert audit([*by_hand[:5], *pieces, *by_hand[7:]]).verdict == "passed"
    short = audit([*by_hand[:5], *pieces[:2], *by_hand[7:]])
    assert (short.violation.rule, short.line) == ("exploration-batch", 8)
    assert "after 2000 of the batch's n = 4000 episodes" in short.violation.message


@pytest.mark.slow
def test_the_traces_of_a_check_pass(cases):
    for case in cases:
        if case.needs == ("olive",) and ("/scale/" not in case.id or "batches" in case.id):
            for scenario in case.scenarios(0):
                dialogue = Dialogue(scenario)
                KnownImplementation(PlainOlive).adapter().play(dialogue)
                steps = [
                    m for pair in zip(dialogue.heard, dialogue.replies, strict=False) for m in pair
                ]
                opening = scenario.opening | {"format": "olive.transcript/1"}
                assert audit([opening, *steps, dialogue.heard[-1]]).verdict == "passed", case.id

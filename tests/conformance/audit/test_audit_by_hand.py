"""Audits of a transcript that is short enough to follow on paper."""

import json
import math

import jsonschema
import pytest

import olive_verified as ov
from olive_verified.conformance.audit import audit


def problem(prize=0.5):
    def step(*outcomes):
        return {"s": {"step": {a: [{"p": 1, **o}] for a, o in zip("ab", outcomes, strict=True)}}}

    levels = [step({"next": "s"}, {"next": "s"}), step({}, {"r": prize})]
    return {"format": "olive.problem/1", "actions": ["a", "b"], "start": {"s": 1}, "levels": levels}


def test_it_passes_and_fits_the_schema(cli, saved, by_hand, root):
    done = cli("audit", saved(by_hand), "--json")
    assert (done.status, done.record["verdict"]) == (0, "passed")
    assert (done.record["rounds"], done.record["function"]) == (2, 1)
    schema = json.loads((root / "olive_verified/schemas/transcript-1.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    assert all(map(validator.is_valid, by_hand))
    assert not validator.is_valid(by_hand[0] | {"op": "oliver"})


@pytest.mark.parametrize(
    ("edited", "change", "line", "rule"),
    [
        (2, {"episodes": 3}, 2, "first-batch"),
        (4, {"function": 1}, 4, "optimism"),
        (4, {"episodes": 4000}, 4, "evaluation-batch"),
        (6, {"op": "return"}, 6, "termination"),
        (6, {"uniform_level": 0}, 6, "level"),
        (6, {"function": 1}, 6, "exploration-batch"),
        (8, {"function": 0}, 8, "elimination"),
        (8, {"op": "return", "function": None}, 8, "elimination"),
        (10, {"function": 2}, 10, "output"),
        (1, {"phi": 1.5}, 8, "optimism"),
        (1, {"stop_threshold": 1.5}, 6, "termination"),
        (1, {"op": "oliver", "rank": 1, "theta": 0.25, "eta": 0}, 6, "termination"),
        (1, {"theorem_1": {"rank": 1, "zeta": 2, "delta": 0.05}}, 1, "parameters"),
    ],
)
def test_a_tampered_line_fails_with_its_rule_and_place(
    cli, saved, by_hand, edited, change, line, rule
):
    by_hand[edited - 1] |= change
    path = saved(by_hand)
    done = cli("audit", path, "--json")
    assert done.status == 1
    assert (done.record["violation"]["line"], done.record["violation"]["rule"]) == (line, rule)
    assert f"line {line}: [{rule}]" in cli("audit", path).out


@pytest.mark.parametrize("kept", [1, 2, 5, 9])
def test_a_run_that_stops_early_does_not_pass(cli, saved, by_hand, kept):
    assert cli("audit", saved([*by_hand[:kept], {"op": "stop"}])).status == 3
    cut = cli("audit", saved(by_hand[:kept]))
    assert cut.status == 2
    assert f"line {kept}: the transcript ends here" in cut.err


def test_the_bounds_are_the_lemmas_and_f_star_survives(by_hand):
    result = audit(by_hand, problem=ov.load(problem()), delta=0.3)
    truth = result.truth
    assert (result.verdict, truth.best_valid, truth.survived) == ("passed", 1, True)
    assert (truth.best_valid_value, truth.policy_value) == (0.5, 0.5)
    assert [(d.lemma, d.round, d.deviation) for d in truth.deviations] == [
        (4, None, 0),
        (5, 1, 0),
        (6, 1, 0),
        (5, 2, 0),
    ]
    # The shares of delta are 0.1, then 0.1/2 in round 1 and 0.1/6 in round 2.
    log = math.log(2 * 3 / 0.05)
    assert [d.bound for d in truth.deviations] == pytest.approx(
        [
            math.sqrt(math.log(2 * 3 / 0.1) / 4),
            3 * math.sqrt(math.log(2 * 2 / 0.05) / 6),
            math.sqrt(8 * 2 * log / 4000) + 2 * 2 * log / 4000,
            3 * math.sqrt(math.log(2 * 2 * 60) / 6),
        ]
    )
    assert [d.needed for d in truth.deviations] == pytest.approx([0.0125, 0.00625, 0.125, 0.00625])


def test_a_biased_action_breaks_lemma_6_though_every_step_is_permitted(cli, saved, write, by_hand):
    first, second = by_hand[6]["episodes"]
    first["count"], second["count"] = 3000, 1000
    by_hand[0]["chosen"] = True
    path = saved(by_hand)
    assert cli("audit", path).status == 0
    done = cli("audit", path, "--problem", write(problem()), "--json")
    assert (done.status, done.record["violation"]) == (1, None)
    (broken,) = [d for d in done.record["truth"]["deviations"] if not d["held"]]
    assert (broken["lemma"], broken["function"], broken["deviation"]) == (6, 0, 0.5)


def test_bad_luck_in_a_small_batch_loses_f_star(cli, saved, write, by_hand):
    by_hand[0]["n"] = by_hand[5]["episodes"] = 2
    by_hand[6]["episodes"] = [{"x": [0, 0], "a": [0, a], "r": [0, 0]} for a in (0, 1)]
    messages = [*by_hand[:7], {"op": "return", "function": None}]
    gamble = problem()
    gamble["levels"][1]["s"]["step"]["b"] = [{"p": 0.5, "r": 1}, {"p": 0.5}]
    result = audit(messages, problem=ov.load(gamble))
    assert (result.violation, result.truth.survived, result.truth.eliminated_in) == (None, False, 1)
    assert [(d.held, d.enough) for d in result.truth.deviations][-1] == (True, False)
    done = cli("audit", saved(messages), "--problem", write(gamble))
    assert (done.status, "round 1 eliminates it" in done.out) == (1, True)


def test_only_oliver_has_an_f_star_where_no_function_is_valid(by_hand):
    near = ov.load(problem(prize=0.51))
    assert audit(by_hand, problem=near).truth.survived is None
    by_hand[0] |= {"op": "oliver", "rank": 1, "theta": 0.02, "eta": 0}
    truth = audit(by_hand, problem=near).truth
    assert (truth.best_valid, truth.survived) == (1, True)


def test_a_problem_of_another_shape_is_refused(cli, saved, by_hand, crossing):
    done = cli("audit", saved(by_hand), "--problem", crossing)
    assert (done.status, "does not fit the problem" in done.err) == (2, True)
    assert cli("audit", saved(by_hand), "--horizon", 2).status == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_any_ordinary_spelling_gives_the_same_verdict(write, by_hand, encoding):
    by_hand[0]["note"] = "café"
    by_hand[9]["function"] = 2.0
    text = "\r\n\r\n".join(json.dumps(message, ensure_ascii=False) for message in by_hand)
    result = audit(write(text.encode(encoding)))
    assert (result.violation.rule, result.line) == ("output", 19)


def test_messages_may_be_indented(write, by_hand):
    assert audit(write("\n".join(json.dumps(m, indent=2) for m in by_hand))).verdict == "passed"


def batch(**changes):
    episode = {"count": 3, "x": [0, 0], "a": [0, 0], "r": [0, 0]} | changes
    return json.dumps({"op": "episodes", "episodes": [episode]})


@pytest.mark.parametrize(
    ("line", "text", "words"),
    [
        (1, '{"format": "olive.transcript/2"}', 'format: it is "olive.transcript/2"'),
        (1, '{"op": "olive"}', "format: it is missing"),
        (1, "[]", "expected the opening message"),
        (1, '{"format": "olive.transcript/1", "op": "olive", "q": 3}', "q: it is not numbers"),
        (2, "starting run", "column 1: this is not JSON"),
        (2, '{"op": "colect"}', "Did you mean 'collect'?"),
        (2, '{"op": ["collect"]}', "is not a step"),
        (2, "17", "17 is not an object"),
        (2, '{"op": "collect", "op": "return"}', "the key is repeated"),
        (2, '{"op": "collect", "episodes": "2"}', '"episodes" is "2"'),
        (2, batch(), "nothing asked for them"),
        pytest.param(2, "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(2, "9" * 10_000, "thousands of digits", id="long"),
        (3, '{"op": "collect", "episodes": 2}', "has no reply"),
        (4, '{"op": "collect", "episodes": 3, "function": 3}', "start at 1"),
        (5, '{"op": "episodes", "episodes": "all"}', "episodes"),
        (5, '{"op": "episodes", "episodes": [null]}', "episodes[0]: it is not an object"),
        (5, batch(count=2), "sum to 2, but 3"),
        (5, batch(x=[0]), "episodes[0].x: it is not a list of 2"),
        (5, batch(x=[0, 1]), "x[1]: it is not a context"),
        (5, batch(a=[0, 2]), "a[1]: it is not an action"),
        (5, batch(r=[0, float("nan")]), "not a finite number"),
        (7, batch(count=4000, r=[0]), "episodes[0].r: it is not a list of 2"),
        (10, '{"op": "return", "funct', "ends too soon"),
        (11, '{"op": "return", "function": 1}', "the run has ended"),
    ],
)
def test_a_malformed_transcript_gets_its_line_and_cause(cli, write, by_hand, line, text, words):
    lines = [json.dumps(message) for message in by_hand]
    lines[line - 1 : line] = [text]
    done = cli("audit", write("\n".join(lines), "run.jsonl"))
    assert (done.status, done.out) == (2, "")
    assert f"run.jsonl: line {line}" in done.err
    assert words in done.err


def test_an_empty_or_missing_file_is_bad_input(cli, write, tmp_path):
    assert "found nothing" in cli("audit", write("")).err
    assert "cannot be read" in cli("audit", tmp_path / "absent").err


def test_the_manuals_transcript_passes(root, write):
    page = (root / "docs" / "testing-parts.md").read_text("utf-8")
    assert audit(write(page.split("```json\n")[1].split("```")[0])).verdict == "passed"

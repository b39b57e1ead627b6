import pytest

from olive_verified.ledger.catalogue import Claim, Erratum, Suite
from olive_verified.ledger.records import Check, CheckOutcome, Link, Role, Verdict
from olive_verified.ledger.verdicts import Ledger, judge


def claim(name="a", **keys):
    return Claim(name, "title", "statement", "source", **keys)


def check(target, what, outcome="passed", tool="exact", optional=False):
    """`what` is a kind of evidence or another role."""
    name, _, part = target.partition("/")
    is_kind = what in ("proved", "certified", "tested")
    role, kind = (Role.EVIDENCE, Verdict(what)) if is_kind else (Role(what), None)
    link = Link(name, part or None, role, kind, (tool,), optional)
    seen = () if outcome in ("skipped", "not-run") else (tool,)
    return Check(f"{target} {what}", "test_it.py", 1, (link,), CheckOutcome(outcome), seen=seen)


def entry(claims, *checks):
    """The first claim's entry, when every claim has its false neighbour."""
    neighbours = [check(each.id, "false-neighbour") for each in claims]
    return judge({each.id: each for each in claims}, [*checks, *neighbours])[claims[0].id]


def test_the_strongest_evidence_decides():
    assert entry([claim()], check("a", "tested"), check("a", "certified")).verdict == "certified"


def test_the_weakest_part_decides():
    two = [claim(parts={"x": "", "y": ""})]
    assert entry(two, check("a/x", "proved"), check("a/y", "tested")).verdict == "tested"
    uncovered = entry(two, check("a/x", "proved"))
    assert uncovered.verdict == "not-run"
    assert uncovered.reasons == ("no evidence passed for its part y",)


@pytest.mark.parametrize(("whole", "step"), [("tested", "proved"), ("proved", "tested")])
def test_a_supporting_part_shows_without_changing_the_verdict(whole, step):
    found = entry([claim(supporting={"x": ""})], check("a", whole), check("a/x", step))
    assert (found.verdict, found.parts[0].verdict) == (whole, step)


def test_a_supporting_part_is_not_the_statement():
    assert entry([claim(supporting={"x": ""})], check("a/x", "proved")).verdict == "not-run"


def test_an_unchecked_part_makes_it_partial():
    claims = [claim(parts={"x": ""}, unchecked={"y": ""})]
    assert entry(claims, check("a/x", "proved")).verdict == "partial"
    assert entry(claims).verdict == "not-run"


@pytest.mark.parametrize(
    ("neighbours", "verdict"),
    [
        ([], "not-run"),
        ([check("a/x", "false-neighbour")], "not-run"),
        ([check("a", "non-triviality")], "not-run"),
        ([check("a", "false-neighbour", "skipped")], "not-run"),
        ([check("a", "false-neighbour", "failed")], "failed"),
        ([check("a", "false-neighbour")], "proved"),
    ],
)
def test_a_verdict_needs_a_rejected_false_neighbour(neighbours, verdict):
    claims = {"a": claim(supporting={"x": ""})}
    assert judge(claims, [check("a", "proved"), *neighbours])["a"].verdict == verdict


@pytest.mark.parametrize(
    ("outcome", "verdict"),
    [
        ("failed", "failed"),
        ("undecided", "undecided"),
        ("timed-out", "undecided"),
        ("skipped", "not-run"),
        ("not-run", "not-run"),
    ],
)
def test_a_passing_check_does_not_hide_one_that_did_not_pass(outcome, verdict):
    found = entry([claim()], check("a", "proved"), check("a", "proved", outcome, tool="z3"))
    assert found.verdict == verdict
    assert ("z3" in found.checked_by) == (verdict != "not-run")


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        (check("c", "proved"), "certified"),
        (check("c", "tested"), "tested"),
        (check("c", "proved", "skipped"), "not-run"),
        (check("c", "proved", "undecided"), "undecided"),
        (check("c", "proved", "failed"), "failed"),
    ],
)
def test_a_claim_is_no_stronger_than_what_it_rests_on_even_through_a_cited_one(evidence, verdict):
    claims = [claim(rests_on=("b",)), claim("b", cited=True, rests_on=("c",)), claim("c")]
    assert entry(claims, check("a", "certified"), evidence).verdict == verdict


def test_a_cited_claim_needs_no_check_but_can_fail():
    claims = {"a": claim(cited=True)}
    assert judge(claims, [])["a"].verdict == "cited"
    assert judge(claims, [check("a", "tested")])["a"].verdict == "cited"
    assert judge(claims, [check("a", "tested", "failed")])["a"].verdict == "failed"


def test_a_cited_claim_is_proved_by_the_same_rules_as_any_other():
    cited = claim(cited=True, supporting={"x": ""})
    assert entry([cited], check("a", "proved")).verdict == "proved"
    assert entry([cited], check("a/x", "proved")).verdict == "cited"
    assert judge({"a": cited}, [check("a", "proved")])["a"].verdict == "cited"
    unrun = entry([cited], check("a", "proved", "not-run", optional=True))
    assert (unrun.verdict, unrun.not_rechecked) == ("cited", "proved")


@pytest.mark.parametrize(
    ("kind", "unwitnessed"),
    [("false-as-printed", "not-run"), ("gap", "not-run"), ("typo", "proved")],
)
def test_an_erratum_needs_its_witness(kind, unwitnessed):
    claims = [claim(errata=(Erratum("x", kind, "w", "c", affects_main_theorem=False),))]
    assert entry(claims, check("a", "proved")).verdict == unwitnessed
    found = entry(claims, check("a", "proved"), check("a/x", "witness"))
    assert found.verdict == "proved"
    assert found.to_dict()["erratum"] == {
        "kind": kind,
        "severity": None,
        "witness": "w",
        "correction": "c",
    }


@pytest.mark.parametrize(
    ("outcome", "verdict"), [("not-run", "tested"), ("passed", "proved"), ("failed", "failed")]
)
def test_an_optional_check_counts_only_if_it_ran(outcome, verdict):
    coq = check("a", "proved", outcome, tool="coq", optional=True)
    found = entry([claim()], check("a", "tested"), coq)
    assert found.verdict == verdict
    assert ("coq" in found.checked_by) == (outcome != "not-run")
    assert found.not_rechecked == ("proved" if outcome == "not-run" else None)


def test_a_ledger_says_what_holds_and_counts_only_what_ran(markup, tmp_path):
    def erratum(name, severity):
        return Erratum(name, "typo", "w", "c", severity=severity)

    claims = {
        "a": Claim("a", markup, "", "", ("b",), errata=(erratum("x", "edge-case"),)),
        "b": claim("b", errata=(erratum("y", "error"), erratum("z", "edge-case"))),
    }
    checks = [check(name, role) for name in claims for role in ("tested", "false-neighbour")]
    checks += [check("a", "proved"), check("b", "proved", "not-run", "coq", optional=True)]
    suite = Suite(tmp_path, claims, markup, main_claim="a")
    ledger = Ledger(judge(claims, checks), tuple(checks), {}, "default", None, suite=suite)
    assert repr(ledger).splitlines()[1:] == [
        f"The main claim a (“{markup}”) is tested on generated instances; the proofs in Coq, "
        "not rechecked in this run, would make it proved.",
        "In all, 2 claims: 2 tested; every check that was asked for passed.",
        "The printed text has 1 error (in b) and 2 edge cases; each verdict is about the "
        "corrected statement.",
        "a  tested (not rechecked: proved)",
        "b  tested (not rechecked: proved)",
    ]
    assert "<img" not in ledger._repr_html_()
    assert ledger._repr_html_().count("&lt;img") == 3

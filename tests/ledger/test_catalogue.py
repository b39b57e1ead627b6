import pytest

from olive_verified.errors import InputError, OliveWarning
from olive_verified.ledger.catalogue import check_link, load_claims, with_foundations
from olive_verified.ledger.checks import evidence
from olive_verified.ledger.records import Link, Role

ERRATUM = 'witness = "w"\ncorrection = "c"\naffects_main_theorem = false\n'


def test_the_real_claims_begin_with_the_theorems():
    claims = list(load_claims().values())
    assert (claims[0].id, claims[-1].cited) == ("theorem-1", True)


def test_claims_come_in_natural_order_from_every_file(suite):
    suite.claims("lemma-10", "lemma-2")
    suite.write(
        "claims/z.toml",
        'format = "olive.claims/1"\n[fact-1]\ntitle="t"\nsource="s"\nstatement="""a\n  b"""',
    )
    claims = load_claims(suite.root)
    assert list(claims) == ["fact-1", "lemma-2", "lemma-10"]
    assert claims["fact-1"].statement == "a b"


@pytest.mark.parametrize("word", [r"\theta", r"\beta", r"\frac", r"\nu", r"\rho"])
def test_latex_that_toml_takes_for_an_escape_gets_a_warning(suite, recwarn, word):
    suite.claims(a=f"parts = {{x = '{word}', y = \"\\{word}\"}}")
    assert load_claims(suite.root)["a"].parts == {"x": word, "y": word}
    assert not recwarn
    suite.claims(a=f'parts = {{x = "1 {word}"}}')
    with pytest.warns(OliveWarning, match=rf"topic.toml: .*\{word}.*single quotes"):
        load_claims(suite.root)


def test_foundations_are_followed_all_the_way(suite):
    suite.claims("c", "d", a='rests_on = ["b"]', b='rests_on = ["c"]')
    assert list(with_foundations(load_claims(suite.root), ["a"])) == ["a", "b", "c"]


def test_the_gravest_erratum_comes_first(suite):
    kinds = ("typo", "false-as-printed", "gap")
    suite.claims(a="".join(f'[a.errata.{kind}]\nkind = "{kind}"\n{ERRATUM}' for kind in kinds))
    errata = load_claims(suite.root)["a"].errata
    assert [erratum.kind for erratum in errata] == ["false-as-printed", "gap", "typo"]
    graded = {"false-as-printed": "edge-case", "gap": "error"}.items()
    suite.claims(
        a="".join(f'[a.errata.{k}]\nkind="{k}"\nseverity="{s}"\n{ERRATUM}' for k, s in graded)
    )
    assert load_claims(suite.root)["a"].grade == "error"
    doubtful = f'[a.errata.x]\nkind="gap"\nseverity="error"\nartefact=true\n{ERRATUM}'
    suite.claims(a=f'{doubtful}[a.errata.y]\nkind="typo"\nseverity="edge-case"\n{ERRATUM}')
    assert load_claims(suite.root)["a"].errata[0].name == "y"


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ('rests_on = ["nowhere"]', "a: rests_on: there is no claim 'nowhere'"),
        ('rests_on = ["a"]', "a -> a: these claims rest on each other"),
        ('rests_on = ["b"]', "rest on each other"),
        ('rests_on = "b"', "a.rests_on: expected a list of texts"),
        ('verdict = "proved"', "topic.toml: a: unknown key 'verdict'"),
        ('parts = {x = "1"}\nunchecked = {x = "2"}', "two parts have the same name"),
        ('parts = {"x/y" = "1"}', "'x/y' is not a name"),
        ("parts = {x = 1}", "a.parts.x: expected text"),
        ('cited = true\nparts = {x = "1"}', "a cited claim has only supporting parts"),
        (f'[a.errata.x]\nkind = "wrong"\n{ERRATUM}', "x.kind: 'wrong' is not known"),
        (f'[a.errata.x]\nkind = "gap"\nseverity = "mild"\n{ERRATUM}', "'mild' is not known"),
        ("rests_on = [[]]", "expected a list of texts"),
        ('[a.errata.x]\nkind = "gap"', "a.errata.x: witness is missing"),
        ("cited =", "topic.toml: this is not TOML"),
        ("cited =\xa0true", r"That line is 'cited =\\xa0true'"),
        ('parts = {x = ""}', "a.parts.x: it is empty"),
    ],
)
def test_a_bad_declaration_is_refused_with_its_place(suite, extra, message):
    suite.claims(a=extra, b='rests_on = ["a"]')
    with pytest.raises(InputError, match=message):
        load_claims(suite.root)


@pytest.mark.parametrize(
    ("version", "message"),
    [("1", "topic.toml declares it too"), ("2", "unknown format 'olive.claims/2'")],
)
def test_a_second_file_is_checked_too(suite, version, message):
    suite.claims("a")
    suite.write("claims/z.toml", f'format = "olive.claims/{version}"\n[a]')
    with pytest.raises(InputError, match=message):
        load_claims(suite.root)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (Link("b", None, Role.EVIDENCE), "no claim 'b'"),
        (Link("olive:a", None, Role.EVIDENCE), "has checks of its own"),
        (Link("a", None, Role.EVIDENCE), "must say which part.*a/x"),
        (Link("a", "y", Role.EVIDENCE), "no part 'y'"),
        (Link("a", "z", Role.FALSE_NEIGHBOUR), "no part 'z'"),
        (Link("a", "x", Role.WITNESS), "no erratum 'x'"),
    ],
)
def test_a_mark_must_name_what_is_declared(suite, link, message):
    suite.claims(a='parts = {x = "1"}\nunchecked = {y = "2"}')
    with pytest.raises(InputError, match=f"here: .*{message}"):
        check_link(load_claims(suite.root), link, "here")


@pytest.mark.parametrize(
    ("targets", "kind", "tools"),
    [
        (["a"], "cited", ["z3"]),
        (["a"], "proved", ["magic"]),
        (["a"], "proved", "z3"),
        (["a"], "proved", ["hypothesis"]),
        ([], "proved", ["z3"]),
    ],
)
def test_a_malformed_mark_is_refused(targets, kind, tools):
    with pytest.raises(InputError):
        evidence(*targets, kind=kind, tools=tools)

"""Suites as people write them, and the one that `init` starts them with."""

import json
import shutil
import tomllib
from importlib import metadata
from types import SimpleNamespace

import jsonschema
import pytest

from olive_verified.cli.commands import init
from olive_verified.errors import InputError, OliveWarning
from olive_verified.ledger.catalogue import load_suite


@pytest.mark.slow
def test_helpers_namesakes_and_relative_paths(cli, suite, monkeypatch):
    suite.claims("lemma-1", "theorem-1")
    suite.write("data/two.txt", "2")
    suite.write("shared.py", "TWO = 2")
    suite.write(
        "conftest.py", "import pytest, shared\n@pytest.fixture\ndef two(): return shared.TWO"
    )
    suite.write(".tox/env/test_not_ours.py", "raise SystemExit")
    suite.write("inner/suite.toml", "")
    suite.write("inner/test_not_ours.py", "raise SystemExit")
    for folder in ("tests", "part two/dist"):
        suite.write(f"{folder}/helpers.py", f"PLACE = {folder!r}")
        suite.write(f"{folder}/conftest.py", f"import helpers\nassert helpers.PLACE == {folder!r}")
        suite.checks(
            f"{folder}/test_it.py",
            f"""
            from helpers import PLACE
            from shared import TWO
            @proves("lemma-1", "theorem-1")
            @pytest.mark.mine
            def test_it(two):
                import helpers
                assert PLACE == helpers.PLACE == {folder!r}
                assert two == TWO == int(open("data/two.txt").read())
            """,
        )
    shutil.move(suite.root, suite.root.with_name("my [ε] $suite"))
    monkeypatch.chdir(suite.root.parent)
    done = cli("verify", "--suite", "my [ε] $suite", "--json", "--jobs", 1)
    assert done.status == 0, done.err
    found = [(claim["id"], claim["title"], len(claim["checks"])) for claim in done.record["claims"]]
    assert found == [("theorem-1", "On theorem-1", 3), ("lemma-1", "On lemma-1", 3)]


@pytest.mark.slow
def test_the_starter_holds_and_may_rest_on_a_namesake_of_ours(cli, tmp_path):
    folder = tmp_path / "new suite"
    assert cli("init", folder).status == 0
    (folder / "claims/more.toml").write_text(
        'format = "olive.claims/1"\n[fact-3]\ntitle = "Mine"\nstatement = "s"\nsource = "s"\n'
        'cited = true\nrests_on = ["olive:fact-3"]'
    )
    done = cli("verify", "--suite", folder, "--json", "--jobs", 1, "--report", tmp_path)
    assert done.status == 0, done.err
    claims = {claim["id"]: claim for claim in done.record["claims"]}
    expected = {"potential-bound": "tested", "scalar-step": "proved", "fact-3": "cited"}
    assert {name: claims[name]["verdict"] for name in claims if ":" not in name} == expected
    ours = claims["olive:fact-3"]
    assert ours["verdict"] == "proved"
    assert all(name.startswith("olive:") and name in claims for name in ours["rests_on"])
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "<h1>The elliptical potential, checked</h1>" in page
    for words in ("OLIVE, machine-checked", "shrink factor", "source was not found"):
        assert words not in page


def test_init_overwrites_nothing(cli, tmp_path):
    (tmp_path / "tox.ini").write_text("mine")
    done = cli("init", tmp_path)
    assert (done.status, "tox.ini: it exists" in done.err) == (2, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"tox.ini": "mine"}


def test_tox_installs_the_package_from_where_it_came(root, tmp_path, monkeypatch):
    def source(**record):
        installed = SimpleNamespace(read_text=lambda _: json.dumps(record))
        monkeypatch.setattr(metadata, "distribution", lambda _: installed)
        return init._source(tmp_path)

    assert init._source(root) == root.as_uri()
    assert source(url=root.as_uri(), dir_info={}) == root.as_uri()
    commit = {"vcs": "git", "commit_id": "abc"}
    assert source(url=root.as_uri(), vcs_info=commit) == f"git+{root.as_uri()}@abc"
    with pytest.warns(OliveWarning, match="was not found"):
        source(url=(tmp_path / "deleted.whl").as_uri(), archive_info={})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "title is missing"),
        ('title = "t"\nmain_claim = "b"', "main_claim: there is no claim 'b'"),
        ('title = "t"\nchecks = [".."]', "is no folder of the suite"),
        ('title = "t"\nchapters = {A = "a"}', "chapters.A: expected a list"),
    ],
)
def test_bad_settings_are_refused(suite, settings, message):
    suite.claims("a")
    suite.write("suite.toml", f'format = "olive.suite/1"\n{settings}')
    with pytest.raises(InputError, match=message):
        load_suite(suite.root)


def test_an_unknown_setting_is_named_and_any_encoding_reads(suite):
    suite.claims("a")
    text = 'format = "olive.suite/1"\r\ntitle = "Café"\r\nauthor = "A"\r\n'
    (suite.root / "suite.toml").write_bytes(text.encode("utf-16"))
    with pytest.warns(OliveWarning, match="'author' is ignored"):
        assert load_suite(suite.root).title == "Café"


def test_what_is_no_suite_is_refused(cli, suite, tmp_path):
    for folder, message in ((tmp_path / "no", "suite.toml"), (suite.root, "no claim is declared")):
        done = cli("verify", "--suite", folder)
        assert (done.status, message in done.err) == (2, True)
    suite.claims(a='rests_on = ["olive:lemma-99"]')
    assert "no claim 'olive:lemma-99'" in cli("verify", "--suite", suite.root).err


def test_the_shipped_suites_fit_the_schemas(root):
    for name, pattern in (("suite", "suite.toml"), ("claims", "claims/*.toml")):
        schema = json.loads((root / f"olive_verified/schemas/{name}-1.json").read_text("utf-8"))
        validator = jsonschema.Draft202012Validator(schema)
        for path in (*root.glob(pattern), *root.glob(f"examples/suite/{pattern}")):
            table = tomllib.loads(path.read_text("utf-8"))
            validator.validate(table)
        assert not validator.is_valid(table | {"title": 1})

import functools
import json
import sys
from dataclasses import replace
from importlib.resources import files

import jsonschema
import pytest

from olive_verified.conformance import known_implementations
from olive_verified.conformance.cases import select
from olive_verified.conformance.checker import dialogue_of
from olive_verified.conformance.rules import Broken


@pytest.fixture(scope="session")
def all_cases():
    """Every case of the default profile, with scenarios that are built only once."""

    def kept(case):
        return replace(case, scenarios=functools.cache(lambda seed: list(case.scenarios(seed))))

    return [kept(case) for case in select()]


@pytest.fixture(scope="session")
def cases(all_cases):
    """Those for an adapter that asks for batches."""
    return [case for case in all_cases if case.needs != ("script",)]


@pytest.fixture(scope="session")
def light_cases(cases):
    """Without the long runs, and most of OLIVER's copies of the designs."""
    own = ("robustness", "threshold", "precision/every", "within-tolerance", "model")
    short = [case for case in cases if "/scale/" not in case.id]
    return [c for c in short if c.needs != ("oliver",) or any(word in c.id for word in own)]


@pytest.fixture(scope="session")
def first_failure():
    """The id of the first of the cases that an implementation fails, and the rule; or None."""

    def play(adapter, cases, seed=0):
        for case in cases:
            try:
                for scenario in case.scenarios(seed):
                    adapter.play(dialogue_of(scenario))
            except Broken as broken:
                return case.id, broken.violation.rule
        return None

    return play


@pytest.fixture(scope="session")
def caught_by():
    """For each fault, a case that it fails and the rule that it breaks there."""
    return json.loads((files(known_implementations) / "caught_by.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def assert_caught(all_cases, first_failure, caught_by):
    """Assert that a fault fails the case, and breaks the rule, that caught_by.json names."""

    def check(name, adapter):
        identifier, rule = caught_by[name]
        named = [case for case in all_cases if case.id == identifier]
        assert first_failure(adapter, named) == (identifier, rule)

    return check


@pytest.fixture(scope="session")
def validator():
    """The validator of a schema that ships, or of one of its definitions."""

    @functools.cache
    def build(name, part=None):
        schema = json.loads((files("olive_verified") / "schemas" / f"{name}.json").read_text())
        jsonschema.Draft202012Validator.check_schema(schema)
        if part:
            schema = {"$defs": schema["$defs"], "$ref": f"#/$defs/{part}"}
        return jsonschema.Draft202012Validator(schema)

    return build


@pytest.fixture
def adapter(root, tmp_path):
    """The command of the tutorial adapter, after pairs of old and new text are swapped."""

    def build(*edits):
        source = (root / "examples" / "adapters" / "adapter.py").read_text("utf-8")
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        path = tmp_path / "my adapter's $file.py"
        path.write_text(source, "utf-8")
        return [sys.executable, "-S", str(path)]

    return build

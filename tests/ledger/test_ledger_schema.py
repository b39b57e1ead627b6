import json
from importlib.resources import files

import jsonschema
import pytest

from olive_verified.ledger.catalogue import ERRATUM_KINDS, SEVERITIES
from olive_verified.ledger.records import SCALES, TOOLS, CheckOutcome, Role, Verdict

SCHEMA = json.loads((files("olive_verified") / "schemas/ledger-1.json").read_text("utf-8"))
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
ADDED_LATER = {"title", "summary", "severity", "not_rechecked", "seen"}
"""The first release's answers lack them, and still fit."""


@pytest.fixture
def record(varied):
    return json.loads(json.dumps(varied.to_dict()))


def objects(value):
    """Each object within, but for the two that are keyed by free text."""
    if isinstance(value, list):
        for item in value:
            yield from objects(item)
    elif isinstance(value, dict):
        yield value
        for key, item in value.items():
            yield from objects([*item.values()] if key in ("counts", "uncollected") else item)


@pytest.mark.slow
def test_a_run_with_every_sort_of_result_fits(record):
    VALIDATOR.check_schema(SCHEMA)
    VALIDATOR.validate(record)


@pytest.mark.slow
def test_every_key_that_is_written_is_required_and_typed(record):
    shapes = {tuple(found): found for found in objects(record)}
    assert len(shapes) == 8
    for keys, found in shapes.items():
        for key in keys:
            value = found.pop(key)
            assert key in ADDED_LATER or not VALIDATOR.is_valid(record), key
            found[key] = -1.5
            assert not VALIDATOR.is_valid(record), key
            found[key] = value


def test_the_schema_has_the_ledgers_vocabulary():
    known = SCHEMA["$defs"]
    assert known["verdict"]["enum"] == list(Verdict)
    assert known["tools"]["items"]["enum"] == list(TOOLS)
    assert known["check"]["properties"]["outcome"]["enum"] == list(CheckOutcome)
    assert known["role"]["properties"]["role"]["enum"] == list(Role)
    assert known["fault"]["properties"]["kind"]["enum"] == list(ERRATUM_KINDS)
    assert known["fault"]["properties"]["severity"]["enum"] == [*SEVERITIES, None]
    assert SCHEMA["properties"]["profile"]["enum"] == list(SCALES)

"""A call or a command line that a release accepted is still accepted."""

import json
from pathlib import Path

import pytest

from .surface import surface


@pytest.fixture(
    scope="module",
    params=sorted(Path(__file__).parent.glob("v*/surface.json")),
    ids=lambda path: path.parent.name,
)
def surfaces(request):
    released = json.loads(request.param.read_text("utf-8"))
    return released, surface(list(released["names"]))


def accepts_the_calls_of(new, old):
    return (
        new["positional"][: len(old["positional"])] == old["positional"]
        and set(old["keywords"]) <= {*new["positional"], *new["keywords"]}
        and set(new["required"]) <= set(old["required"])
    )


def test_signatures_only_gain_optional_parameters(surfaces):
    old, new = (found["signatures"] for found in surfaces)
    broken = {
        name: new.get(name)
        for name in old
        if name not in new or not accepts_the_calls_of(new[name], old[name])
    }
    assert broken == {}


@pytest.mark.parametrize("section", ["members", "flags"])
def test_nothing_is_lost(surfaces, section):
    old, new = (found[section] for found in surfaces)
    lost = {name: set(old[name]) - set(new.get(name, ())) for name in old}
    assert {name: names for name, names in lost.items() if names} == {}

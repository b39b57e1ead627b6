"""Schedules, results and certificates are cached and shared, so none may change once made."""

import dataclasses
import importlib
import inspect
import pkgutil

import pytest

FOLDERS = ["algorithms", "bellman", "geometry", "running", "sampling", "schedules"]


def records():
    for folder in FOLDERS:
        package = importlib.import_module(f"olive_verified.{folder}")
        for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            for value in vars(importlib.import_module(found.name)).values():
                if dataclasses.is_dataclass(value) and value.__module__ == found.name:
                    yield value


def test_no_record_can_be_altered():
    alterable = []
    for record in records():
        try:
            setattr(object.__new__(record), dataclasses.fields(record)[0].name, None)
            alterable.append(record.__name__)
        except dataclasses.FrozenInstanceError:
            pass
    assert alterable == []


def test_look_alike_numbers_must_be_named():
    expected = {"Analysis", "Approximation", "Argument", "Certificate", "Constants"}
    expected |= {
        "DimensionFormulas",
        "Dimensions",
        "EliminationFormulas",
        "Formulas",
        "Plan",
        "Task",
    }
    expected |= {"Run", "Schedule", "Sizes", "Slack", "SmallestZeta", "Witnesses"}
    for record in records():
        if record.__name__ in expected:
            expected.remove(record.__name__)
            with pytest.raises(TypeError, match="too many positional"):
                inspect.signature(record).bind_partial(1)
            assert record.__match_args__ == ()
    assert not expected


def test_holders_of_arrays_are_compared_by_identity():
    # Field by field, `==` would raise, since an array has no truth value.
    names = {"Analysis", "Factorization", "SmallestZeta", "Span", "Steps", "Vectors"}
    holders = [record for record in records() if record.__name__ in names]
    assert len(holders) == len(names)
    for record in holders:
        first, second = object.__new__(record), object.__new__(record)
        assert len({first, second, first}) == 2

"""A process whose levels have different sizes, so that no level can stand in for another."""

from fractions import Fraction as F

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.bellman import factorizations
from olive_verified.sampling.counts import Counts, Expectations
from olive_verified.sampling.episodes import SimulatedEpisodes


def state(reward, following=None):
    return {"step": {"go": [{"p": 1, "r": reward} | ({"next": following} if following else {})]}}


@pytest.fixture
def problem():
    """One path, a → c → f, through levels of one, two and three states."""
    levels = [
        {"a": state("1/8", "c")},
        {"b": state(0, "d"), "c": state("1/4", "f")},
        {"d": state(0), "e": state(0), "f": state("1/2")},
    ]
    q = [{"a": ["1/3"]}, {"b": [0], "c": ["1/5"]}, {"d": [0], "e": [0], "f": ["1/7"]}]
    document = {"format": "olive.problem/1", "actions": ["go"], "start": {"a": 1}}
    return ov.load(document | {"levels": levels, "functions": [{"q": q}]}, exact=True)


@pytest.mark.parametrize("type", ["v", "q"])
def test_each_error_reads_the_next_level(problem, type):
    errors = [level.errors()[0, 0] for level in factorizations(problem, type=type)]
    assert errors == [F(1, 3) - F(1, 8) - F(1, 5), F(1, 5) - F(1, 4) - F(1, 7), F(1, 7) - F(1, 2)]


def test_each_source_walks_the_path(problem):
    process, rng = problem.process, np.random.default_rng(0)
    for source in (Expectations(process), Counts(process, rng), SimulatedEpisodes(process, rng)):
        found = [(*s.context, *s.reward, s.next_context) for s in source.collect(3, None)]
        assert found == [(0, F(1, 8), [1]), (1, F(1, 4), [2]), (2, F(1, 2), None)]

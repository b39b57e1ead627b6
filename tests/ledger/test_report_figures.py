"""The report's pictures say what was computed."""

import math
import random
from itertools import combinations

import numpy as np
import pytest

from olive_verified.ledger.catalogue import Claim, built_in_root, load_claims, suite_module
from olive_verified.ledger.report import graph
from olive_verified.ledger.report.layout import NODE_HEIGHT, NODE_WIDTH, lay_out

ellipses = suite_module(built_in_root(), "property_tests.volumetric.ellipses")
shrinkage = suite_module(built_in_root(), "property_tests.volumetric.shrinkage")


def random_claims(seed):
    rng, names = random.Random(seed), ["theorem-1", *(f"c{n}" for n in range(14))]
    rng.shuffle(names)
    return {
        name: Claim(name, "", "", "", tuple(n for n in names[:i] if rng.random() < 0.2))
        for i, name in enumerate(names)
    }


def closure(edges):
    reached = set(edges)
    while longer := {(a, d) for a, b in reached for c, d in edges if b == c} - reached:
        reached |= longer
    return reached


@pytest.mark.parametrize("seed", [None, 0, 1, 2], ids=["real", "0", "1", "2"])
def test_the_pictures_show_all_that_rests_on_anything_and_no_more(seed):
    claims = load_claims() if seed is None else random_claims(seed)
    layouts = [picture.layout for picture in graph.pictures(claims, "theorem-1")]
    drawn = [edge for layout in layouts for edge in layout.paths]
    assert len(drawn) == len(set(drawn))
    assert closure(drawn) == closure([(c.id, o) for c in claims.values() for o in c.rests_on])
    for layout in layouts:
        assert all(layout.corners[a][0] < layout.corners[b][0] for a, b in layout.paths)
        for x, y in layout.corners.values():
            assert 0 <= x <= layout.width - NODE_WIDTH
            assert 0 <= y <= layout.height - NODE_HEIGHT
        for (x, y), (u, v) in combinations(layout.corners.values(), 2):
            assert abs(x - u) > NODE_WIDTH or abs(y - v) > NODE_HEIGHT


def test_edges_are_uncrossed_and_level():
    corners = lay_out(list("abcd"), [("a", "d"), ("b", "c")]).corners
    assert (corners["a"][1], corners["b"][1]) == (corners["d"][1], corners["c"][1])


@pytest.mark.slow
def test_the_certified_points_bracket_the_closed_form():
    chart = shrinkage.chart()
    for point in chart.points:
        d = point.dimension
        ratio = (1 + 8 / (9 * (d - 1))) ** ((d - 1) / 2) / 3 if d > 1 else 1 / 3
        assert point.lower <= ratio <= point.upper <= float(point.lower) + 1e-6
        assert point.formula == pytest.approx(ratio, rel=1e-9)
    assert 0 < chart.supremum - chart.curve[-1][1] < 2e-4


@pytest.mark.slow
def test_the_drawn_ellipses_have_the_certified_areas_and_hold_the_survivors():
    example = ellipses.example()
    assert (example.broken, example.run.status) == ([], "returned")
    run = example.shapes
    assert len(run.panels) >= 2
    areas = [oval.first * oval.second for oval in run.ovals]
    for panel, before, after in zip(run.panels, areas[:-1], areas[1:], strict=True):
        oval = panel.after
        assert oval.first * oval.second == pytest.approx(after / before)
        assert panel.ratio - 0.001 <= after / before <= panel.ratio < 0.6
        for dot in panel.dots:
            point = complex(dot.x, dot.y)
            along = point / np.exp(1j * math.radians(oval.angle))
            across = abs((point / np.exp(1j * math.radians(panel.slab_angle))).real)
            assert abs(point) <= 1 + 1e-9
            if dot.fate == "kept":
                assert math.hypot(along.real / oval.first, along.imag / oval.second) <= 1
                assert across <= panel.slab_width
            if dot.fate == "chosen":
                assert across >= 3 * math.sqrt(2) * panel.slab_width

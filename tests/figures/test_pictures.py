"""The figures of analyses and runs show the numbers that the tutorial works by hand."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.figures.shrinking import shrinking

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:The schedule was overridden")]

AFTER_WAIT, AFTER_SAIL = [0.7, 0, 0, 0], [-0.1, 0.3, 0, 0]


@pytest.fixture
def problem(crossing):
    return ov.load(crossing)


def cells(panel):
    return np.ma.filled(panel.images[0].get_array(), np.nan)


def outlined(panel):
    """The column, the first row and the height of each outline."""
    boxes = (path.get_extents() for path in panel.collections[0].get_paths())
    return [(box.x0 + 0.5, box.y0 + 0.5, box.height) for box in boxes]


@pytest.mark.parametrize("exact", [False, True])
def test_an_analysis_shows_its_errors_and_their_singular_values(crossing, exact):
    matrix, bars, _ = ov.plot(ov.analyze(ov.load(crossing, exact=exact))).axes
    errors = np.array([AFTER_WAIT, AFTER_SAIL] * 2)
    assert cells(matrix) == pytest.approx(errors)
    assert [bar.get_height() for bar in bars.patches] == pytest.approx(np.linalg.svd(errors)[1])
    assert [name.get_text() for name in matrix.get_yticklabels()][1::2] == [
        "1: reckless",
        "3: sound ✓",
    ]


def test_a_level_may_have_no_errors(problem):
    matrix, bars, _ = ov.plot(ov.analyze(problem), level=0).axes
    assert (cells(matrix).any(), bars.get_title()) == (False, "Rank 0")


@pytest.mark.parametrize(
    ("options", "expected", "tolerance", "limit"),
    [
        ({}, [0.7, 0.3], 1e-3, "0.00295"),
        ({"algorithm": "oliver", "theta": 0.002}, [0.7, 0.3], 1e-3, "0.00495"),
        ({"algorithm": "sequential"}, [0.7, 0.3], 0.15, "its own radius"),
        # The root of the mean square over two batches, the first of which showed nothing.
        ({"algorithm": "elimination", "phi": 0.01}, [0.7, 0.3 / 2**0.5], 0.01, "0.01"),
    ],
)
def test_who_was_eliminated_and_by_what(problem, options, expected, tolerance, limit):
    figure = ov.plot(ov.run(problem, **options), kind="eliminations")
    shown = cells(figure.axes[0])
    assert shown.diagonal() == pytest.approx(expected, abs=tolerance)
    assert np.argwhere(np.isnan(shown)).tolist() == [[0, 1]]
    # The cautious function has a Q-type error: it says 0 for sailing, and 1/10 on the next level.
    cautious = [(1, 2, 1)] if options.get("algorithm") == "elimination" else []
    assert outlined(figure.axes[0]) == [(0, 0, 1), (1, 1, 1), *cautious]
    assert figure.legends[0].get_texts()[1].get_text().endswith(f"> {limit}")


def test_a_crowd_is_sorted_by_its_fate(problem):
    crowd = np.tile(np.arange(4), 15)
    table = ov.Table([q[crowd] for q in problem.table.q])
    panel = ov.plot(ov.run(problem, functions=table), kind="eliminations").axes[0]
    assert outlined(panel) == [(0, 0, 15), (1, 15, 15)]


@pytest.mark.parametrize(
    "options",
    [{}, {"epsilon": 1e-6}, {"algorithm": "guess-m"}, {"sampler": "expectations", "phi": 0.01}],
)
def test_the_ellipses_are_those_of_a_slab_and_a_parallelogram(problem, options):
    run = ov.run(problem, **options)
    shapes, width = shrinking(run), 2 * float(run.schedule.phi)
    first, second = shapes.panels
    # The dreamer errs by 0.7. A slab of half-width β has an ellipse of area 2πβ√(1 - β²).
    dreamer = complex(first.dots[0].x, first.dots[0].y) / np.exp(1j * np.radians(first.slab_angle))
    assert abs(dreamer.real) / first.slab_width == pytest.approx(0.7 / width)
    beta = first.slab_width
    assert first.after.first * first.after.second == pytest.approx(2 * beta * (1 - beta**2) ** 0.5)
    # In the coordinates of the two errors the set is a square, whose circle has the area 2πw².
    # The dreamer and the reckless function span the area 0.7·0.3 there.
    (a, b), (c, d) = ((dot.x, dot.y) for dot in first.dots[:2])
    last = shapes.ovals[-1]
    area = last.first * last.second * 0.21 / abs(a * d - b * c)
    assert area == pytest.approx(2 * width**2, rel=1e-4)
    assert [dot.fate for dot in second.dots] == ["chosen", "kept", "kept"]
    assert ov.plot(run, kind="ellipses").axes[2].get_title().endswith("2 of 3 left")


def test_at_rank_1_the_functions_lie_on_a_line():
    process = ov.mdp([1], [[[1]]], [[0.5]], horizon=1)
    (panel,) = shrinking(ov.run(ov.Problem(process, [[[[v]]] for v in (0.9, 0.5, 0.3)]))).panels
    assert [abs(dot.x) + 9 * abs(dot.y) for dot in panel.dots] == pytest.approx([1, 0, 0.5])


def test_a_cut_that_repeats_leaves_the_area(problem):
    run = ov.run(problem, phi=0.31, max_rounds=5)
    assert [panel.ratio for panel in shrinking(run).panels][2:] == [1, 1]


def test_algorithms_are_compared_in_episodes(problem):
    sizes = {"n_est": 10, "n_eval": 10**4, "n": 10**6}
    runs = {"whole": ov.run(problem, **sizes), "cut": [ov.run(problem, max_rounds=1, **sizes)]}
    curves, costs = ov.plot(runs).axes
    # The reckless function of round 2 is the first to sail.
    assert curves.lines[0].get_xydata() == pytest.approx(
        np.array([[1_010_010, 0.3], [2_020_010, 0.6], [2_030_010, 0.6]])
    )
    assert [list(line.get_xdata()) for line in costs.lines if line.get_marker() == "o"] == [
        [2_020_010],
        [],
    ]
    assert curves.get_legend().get_texts()[0].get_text() == "V* − 0.1 = 0.5"
    names = [name.get_text() for name in ov.plot(runs, target=0.3).axes[1].get_yticklabels()]
    assert names == ["whole\n1 of 1 reach it", "cut\n1 of 1 reach it"]


def words(path):
    return set(ElementTree.parse(path).getroot().itertext())


def test_plot_reads_the_stream_of_stdin(cli, crossing, tmp_path, monkeypatch):
    lines = "".join(cli("run", crossing, "--json", "--schedule", s).out for s in ("paper", "tight"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode("utf-16"))))
    assert cli("plot", "-", "--kind", "episodes", "-o", tmp_path / "f.svg").status == 0
    assert {"olive, tight schedule", "best value seen − 0.1 = 0.5"} <= words(tmp_path / "f.svg")


@pytest.mark.parametrize("command", ["analyze --level 1", "run --kind eliminations"])
def test_commands_draw_their_results_with_names_as_text(cli, document, write, tmp_path, command):
    document["functions"][0]["name"] = r"$\frac{$ <b>"
    assert cli(*command.split(), write(document), "--plot", tmp_path / "f.svg").status == 0
    assert r"0: $\frac{$ <b>" in words(tmp_path / "f.svg")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("analyze --level 1", "Give --plot FILE too"),
        ("analyze --plot f.png --level 2", "beyond the limit of 1"),
        ("run --plot f.gif", "End it in .png"),
        ("run --plot f.png --level 1", "--kind ellipses"),
        ("run --plot f.png --kind ellipses --level 0", "This run cut level 1, rank 2, 2×"),
        ("run --plot f.png --kind ellipses --exact", "its φ is 0"),
        ("run --plot f.png --kind ellipses --algorithm elimination", "those of OLIVE's proof"),
        ("run --plot f.png --kind eliminations --class chain", "no estimates of single functions"),
        ("run --plot f.png --kind eliminations --max-rounds 1", "no round that eliminates"),
        ("run --plot f.png --kind episodes --exact", "without --exact"),
    ],
)
def test_a_command_says_why_it_cannot_draw(cli, crossing, tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    done = cli(*command.split(), crossing)
    assert (done.status, list(tmp_path.iterdir())) == (2, [])
    assert cause in done.err


def test_python_callers_are_told_what_to_give(problem):
    run = ov.run(problem)
    for source, options, cause in [
        (problem, {}, "cannot be drawn"),
        ({}, {}, "it holds 0 runs"),
        ([run], {"kind": "ellipses"}, "needs one `Run`"),
        (run, {"kind": "elipses"}, "is not known"),
        (run, {"target": 0.5}, 'kind="episodes"'),
        ({"a": run}, {"target": 7}, "outside"),
        ({"a": run, "b": ov.run(ov.load("zoo:bandit"))}, {}, "differ in V"),
    ]:
        with pytest.raises(ov.InputError, match=cause):
            ov.plot(source, **options)

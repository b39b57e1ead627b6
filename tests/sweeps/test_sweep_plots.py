"""Figures show the data, in three formats, with names as they are."""

import json
from fractions import Fraction
from math import comb, isnan
from pathlib import Path
from xml.etree import ElementTree

import pytest

import olive_verified as ov
from olive_verified.sweeps import clopper_pearson, plot

pytestmark = pytest.mark.slow

LOCK = "zoo:combination-lock --env-arg states=2"


@pytest.fixture
def drawn(cli, monkeypatch):
    """The figure that the command would save."""
    from matplotlib.figure import Figure

    def draw(*arguments):
        figures = []
        monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
        done = cli("plot", *arguments, "-o", "unused.png")
        assert done.status == 0, done.err
        return figures[0]

    return draw


@pytest.fixture
def printed(cli, write):
    return lambda flags: write(cli("run", *flags.split(), "--json").out, "run.jsonl")


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_run_shows_survivors_and_self_errors(drawn, printed):
    survivors, sums, levels, _ = drawn(printed(f"{LOCK} --horizon 2 --exact")).axes
    assert list(survivors.lines[0].get_ydata()) == [4, 3, 2, 1, 1]
    assert list(sums.lines[0].get_ydata()) == [0.5, 0.5, 1, 0]
    assert sums.lines[1].get_ydata()[0] == 1 / 16
    assert levels.images[0].get_array().tolist() == [[0.5, 0, 0, 0], [0, 0.5, 1, 0]]
    *learned, last = levels.lines[0].get_ydata()
    assert (learned, isnan(last)) == ([0, 1, 1], True)


def test_runs_are_overlaid(drawn, printed):
    survivors, _ = drawn(printed("crossing.json --runs 3")).axes
    assert len(survivors.lines) == 3


def test_classes_may_be_huge_or_infinite(drawn, printed, write):
    run = json.loads(printed("crossing.json").read_text())
    huge = drawn(write(json.dumps(run | {"class_size": 10**400}, indent=2).encode("utf-16")))
    assert huge.axes[0].lines[0].get_ydata()[0] == 400
    assert huge.axes[0].get_ylabel() == "log₁₀ of survivors"
    assert drawn(write(run | {"class_size": None})).axes[0].get_ylabel() == "sum of self-errors"


def test_a_sweep_has_a_line_for_each_other_setting(drawn, sweep):
    sweep("zoo:combination-lock --horizon 2,3,4 --env-arg states=2,3")
    figure = drawn("out.csv")
    assert legend(figure) == ["states=2", "states=3", "bound"]
    assert figure.axes[0].lines[2].get_xydata().tolist() == [[2, 5], [3, 8], [4, 11]]
    (panel,) = drawn("out.csv", "--x", "states", "--y", "rounds", "--where", "horizon=8/2").axes
    assert panel.lines[0].get_xydata().tolist() == [[2, 8], [3, 11]]


def test_a_failure_rate_has_its_exact_interval(drawn, sweep):
    sweep("zoo:tree --horizon 1 --env-arg best=1 --stop-threshold 0.1,1 --runs 3")
    (panel,) = drawn("out.csv", "--y", "failed").axes
    assert panel.lines[0].get_xydata().tolist() == [[0.1, 0], [1, 1]]
    ends = [y for segment in panel.collections[0].get_segments() for _, y in segment]
    assert ends == pytest.approx([0, 1 - 0.025 ** (1 / 3), 0.025 ** (1 / 3), 1])


def test_versions_of_a_problem_are_not_pooled(drawn, sweep, write, document):
    sweep("crossing.json --rank 2,3")
    write(document, "crossing.json")
    sweep("crossing.json --rank 2,3")
    assert [name[:7] for name in legend(drawn("out.csv", "--y", "levels"))] == ["digest="] * 2


def test_names_stay_text(cli, sweep, folder):
    name = r"_$\frac{$ <b>&.json"
    (folder / name).write_text(Path("crossing.json").read_text())
    sweep("crossing.json --rank 2,3", name)
    done = cli("plot", "out.csv", "-o", "f.svg", "--y", "rounds", "--title", "$x^2$\x1b")
    assert done.status == 0
    texts = set(ElementTree.parse("f.svg").getroot().itertext())
    assert {f"problem={name}", r"$x^2$\x1b"} <= texts


@pytest.mark.parametrize(
    ("name", "start"), [("f.PNG", b"\x89PNG"), ("f.svg", b"<?xml"), ("f.pdf", b"%PDF")]
)
def test_each_format_is_written_the_same_each_time(name, start):
    run = ov.run(ov.load("crossing.json"))
    plot(run, name)
    first = Path(name).read_bytes()
    plot(run, name)
    assert first.startswith(start)
    assert Path(name).read_bytes() == first


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("out.csv -o f.gif", "End it in .png"),
        ("out.csv -o f.png --x epsilom", "Did you mean 'epsilon'"),
        ("out.csv -o f.png --y status", "no row has a number"),
        ("out.csv -o f.png --where schedule=tight", "no row has 'tight'"),
        ("out.csv -o f.png --where schedule", "is not NAME=VALUE"),
        ("crossing.json -o f.png", "not what `run --json` prints"),
        ("f.png -o f.png", "would replace its data"),
        ("f.png -o g.png", "not the file of a sweep"),
        ("run.jsonl -o f.png --x rank", "they are for sweeps"),
        ("cut.jsonl -o f.png", "cut.jsonl: line 2"),
        ("empty.csv -o f.png", "it holds no runs"),
    ],
)
def test_a_refusal_leaves_the_old_figure(cli, sweep, printed, write, flags, cause):
    sweep("crossing.json")
    write(printed("crossing.json").read_text() + '{"format": "oli', "cut.jsonl")
    write("", "empty.csv")
    old = write("old", "f.png")
    done = cli("plot", *flags.split())
    assert done.status == 2
    assert cause in done.err
    assert old.read_text() == "old"


@pytest.mark.parametrize(("failures", "runs"), [(0, 700), (1, 10), (7, 40), (12, 12)])
def test_the_interval_ends_where_the_binomial_tails_do(failures, runs):
    def chance(rate, counts):
        p = Fraction(rate)
        return float(sum(comb(runs, k) * p**k * (1 - p) ** (runs - k) for k in counts))

    lower, upper = clopper_pearson(failures, runs, 0.9)
    assert (lower == 0) == (failures == 0)
    assert (upper == 1) == (failures == runs)
    assert lower == 0 or chance(lower, range(failures, runs + 1)) == pytest.approx(0.05)
    assert upper == 1 or chance(upper, range(failures + 1)) == pytest.approx(0.05)

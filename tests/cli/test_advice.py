"""Messages name the real cause, and what is fine is not refused."""

from decimal import Decimal

import numpy as np
import pytest

import olive_verified as ov


def test_a_count_is_not_told_to_be_a_quarter(cli):
    done = cli("params", "--horizon", 3, "--actions", 2, "--rank", 2, "--functions", "10^30")
    assert done.status == 2
    assert done.err.endswith("Write a whole number, such as 1000 or 1e30.\n")


@pytest.mark.parametrize("sampler", ["counts", "expectations"])
def test_only_samples_can_be_unlucky(document, sampler):
    del document["functions"][1:]
    for level in document["functions"][0]["q"]:
        level.update(dict.fromkeys(level, (1, 1)))
    result = ov.run(ov.load(document), sampler=sampler)
    assert result.status == "no-function-left"
    assert "no valid function" in result.explanation
    assert ("unlucky" in result.explanation) == (sampler == "counts")


def test_a_missing_name_clashes_with_no_other(document):
    first, second, third, _ = document["functions"]
    first["name"], third["name"] = "f1", "f1'"
    del second["name"]
    assert ov.load(document).functions.names[:3] == ("f1", "f1''", "f1'")


@pytest.mark.parametrize("collect", [iter, lambda found: dict(enumerate(found)).values()])
def test_callables_need_not_be_in_a_list(crossing, collect):
    functions = [lambda x, a: 1, lambda x, a, level: np.where(a == 0, [0.3, 0.2][level], 0)]
    problem = ov.load(crossing)
    result = ov.run(problem, functions=collect(functions))
    assert result.sizes.functions == 2
    assert result == ov.run(problem, functions=functions)


@pytest.mark.parametrize("functions", ["class.py", {"zero": lambda x, a: 0}])
def test_other_containers_are_named(crossing, functions):
    with pytest.raises(ov.InputError, match=f"given as a {type(functions).__name__}"):
        ov.run(ov.load(crossing), functions=functions)


def test_each_known_name_is_suggested_once(document):
    document["functions"][0]["q"][0]["zzz"] = [0, 0]
    (context,) = document["functions"][1]["q"][0]
    with pytest.raises(ov.InputError) as refusal:
        ov.load(document)
    assert refusal.value.hint == f"Use one of {context!r}."


@pytest.mark.parametrize(
    ("key", "value"), [("actions", np.array(3)), ("reward_scale", Decimal("sNaN"))]
)
def test_odd_python_values_have_a_place(document, key, value):
    with pytest.raises(ov.InputError) as refusal:
        ov.load(document | {key: value})
    assert refusal.value.place == key


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--functions 1", "returned"),
        ("--functions 4 --algorithm sequential --max-episodes 10", "episode-limit"),
    ],
)
def test_a_run_without_eliminations_is_sent_to_a_figure_that_it_has(cli, tmp_path, line, status):
    figure = tmp_path / "run.svg"
    line = ["run", "gym:FrozenLake-v1", "--horizon", 2, *line.split(), "--plot", figure]
    refusal = cli(*line, "--kind", "eliminations").err
    assert status in refusal
    assert refusal.endswith("Draw --kind rounds.\n")
    cli(*line, "--kind", "rounds")
    assert figure.exists()


def test_a_black_box_is_not_told_that_a_table_would_give_it_ellipses(cli, tmp_path):
    line = "run gym:FrozenLake-v1 --horizon 2 --black-box --class tabular --rank 1 --kind ellipses"
    sizes = ["--n", 50, "--n-est", 5, "--n-eval", 5]
    assert "on a model" in cli(*line.split(), *sizes, "--plot", tmp_path / "run.svg").err


def test_expectations_are_named_as_the_reason_for_no_episodes(crossing):
    with pytest.raises(ov.InputError, match='`sampler="expectations"`'):
        ov.plot(ov.run(ov.load(crossing), sampler="expectations"), kind="episodes")

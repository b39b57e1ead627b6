"""`zoo`, and `zoo:NAME` as a source."""

import importlib
import re

import pytest

from olive_verified import models, strategies

STRATEGIES = {
    "abstraction": "abstraction_models",
    "bandit": "bandit_models",
    "combination-lock": "lock_models",
    "grid-world": "grid_world_models",
    "history-pomdp": "history_models",
    "linear-complete": "linear_complete_models",
    "low-rank": "low_rank_models",
    "lower-bound": "lower_bound_models",
    "lqr": "lqrs",
    "psr": "psr_models",
    "reactive-pomdp": "reactive_models",
    "sparse-linear": "sparse_linear_models",
    "tabular": "tabular_models",
    "tree": "tree_models",
    "unified": "unified_models",
    "window-pomdp": "window_models",
}
FINITE = [name for name in STRATEGIES if name != "lqr"]


def test_the_list_names_every_model_and_its_constructor(cli):
    records = cli("zoo", "--json").records
    assert [record["name"] for record in records] == list(STRATEGIES)
    assert [record["name"] for record in records if record["finite"]] == FINITE
    listed = cli("zoo").out
    for record in records:
        module, _, function = record["constructor"].rpartition(".")
        assert function in importlib.import_module(module).__all__
        assert re.search(rf"^{record['name']} ", listed, re.MULTILINE)


@pytest.mark.parametrize("name", STRATEGIES)
def test_the_manual_has_a_row_with_the_constructor_and_the_strategy(root, name):
    manual = (root / "docs/zoo.md").read_text(encoding="utf-8").splitlines()
    (row,) = [line for line in manual if line.startswith(f"| `{name}` ")]
    assert f"`{models.zoo()[name].constructor.__name__}`" in row
    assert f"`{STRATEGIES[name]}`" in row
    assert STRATEGIES[name] in strategies.__all__


@pytest.mark.parametrize("name", FINITE)
def test_a_description_shows_each_option_with_a_default(cli, name):
    described = cli("zoo", name).out
    for key in cli("zoo", name, "--json").record["arguments"]:
        assert re.search(rf"--env-arg {key}=\.\.\. +\w", described)


@pytest.mark.parametrize("spelling", ["low_rank", "Low-Rank", "zoo:low-rank"])
def test_other_spellings_name_the_same_model(cli, spelling):
    assert cli("zoo", spelling, "--json").record["name"] == "low-rank"


def test_arguments_set_the_sizes(cli):
    sizes = ["--env-arg", "states=9", "--env-arg", "rank=2", "--horizon", 3, "--functions", 7]
    record = cli("analyze", "zoo:low-rank", *sizes, "--json").record
    assert record["ranks"] == record["rank_bounds"] == [1, 2, 2]
    assert len(record["policy_values"]) == 7


@pytest.mark.parametrize("name", FINITE)
def test_a_converted_model_gives_the_same_analysis(cli, tmp_path, name):
    source = [f"zoo:{name}", "--exact", "--seed", 3]
    source += {"bandit": [], "grid-world": ["--horizon", 3]}.get(name, ["--horizon", 2])
    source += [] if name in ("tree", "combination-lock") else ["--functions", 3]
    assert cli("convert", *source, tmp_path / "model.json").status == 0
    copy = cli("analyze", tmp_path / "model.json", "--exact", "--matrices", "--json").record
    assert copy == cli("analyze", *source, "--matrices", "--json").record


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["zoo:lock"], "Did you mean 'combination-lock'?"),
        (["zoo:lqr"], "continuous"),
        (["zoo:tabular", "--env-arg", "state=3"], "Did you mean 'states'?"),
        (["zoo:tabular", "--env-arg", "horizon=3"], "Use --horizon"),
        (["zoo:tabular", "--env-arg", "states=2.5"], "states"),
        (["zoo:tabular", "--env-arg", "states=100000"], "30,000,000,000 numbers"),
        (["zoo:tabular", "--context", "state"], "Leave out --context"),
        (["zoo:bandit", "--horizon", 2], "fixes it at 1"),
        (["zoo:combination-lock", "--functions", 5], "fixes it at 18"),
        (["zoo:reactive-pomdp", "--env-arg", "observations=2"], "needs one of its own"),
        (["zoo:abstraction", "--env-arg", "observations=13"], "more than the 12 states"),
        (["zoo:history-pomdp", "--horizon", 200], "--horizon"),
        (["zoo:window-pomdp", "--horizon", 40, "--env-arg", "width=40"], "the limit is"),
        (["zoo:tree", "--horizon", 40], "the limit is"),
    ],
)
def test_bad_requests_are_refused(cli, arguments, expected):
    finished = cli("analyze", *arguments)
    assert (finished.status, finished.out) == (2, "")
    assert expected in finished.err

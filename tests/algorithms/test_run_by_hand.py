import subprocess
import sys

import numpy as np
import pytest

import olive_verified as ov

SMALL = ["--n-est", 100, "--n-eval", 20_000, "--n", 50_000, "--phi", 0.05]


def decisions(record):
    return [(step["function"], step["level"], step["survivors"]) for step in record["rounds"]]


def test_an_exact_run_of_the_worked_example(cli, crossing):
    record = cli("run", crossing, "--exact", "--json").record
    assert decisions(record) == [(0, 1, 3), (1, 1, 2), (3, None, 2)]
    errors = [step["self_errors"] for step in record["rounds"]]
    assert errors == [["0", "7/10"], ["0", "3/10"], ["0", "0"]]
    assert (record["function"], record["policy_value"], record["episodes"]) == (3, "3/5", 0)
    assert record["schedule"]["phi"] == "0"


@pytest.mark.parametrize("options", [[], [*SMALL, "--sampler", "episodes"], ["--n", "1e24"]])
def test_samples_lead_to_the_same_decisions(cli, crossing, options):
    record = cli("run", crossing, "--json", *options).record
    assert decisions(record) == [(0, 1, 3), (1, 1, 2), (3, None, 2)]
    sizes = record["schedule"]
    assert record["episodes"] == sizes["n_est"] + 3 * sizes["n_eval"] + 2 * sizes["n"]


def test_frozen_lake_at_the_theorems_sizes(cli):
    arguments = ["--horizon", 20, "--functions", 1000, "--epsilon", 0.05, "--json"]
    record = cli("run", "gym:FrozenLake-v1", *arguments).record
    assert record["policy_value"] >= 0.199132700835 - 0.05
    assert record["schedule"]["name"] == "paper"
    assert record["episodes"] > record["schedule"]["n"] > 1e11


def test_a_seed_fixes_the_run(cli, crossing):
    first, second, third = cli("run", crossing, "--json", "--seed", 7, "--runs", 3).records
    assert cli("run", crossing, "--json", "--seed", 8).record == second
    assert first["rounds"] != second["rounds"] != third["rounds"]


def test_an_emptied_class_is_a_status(cli, write, document):
    del document["functions"][2:]
    result = cli("run", write(document), "--json")
    assert (result.status, result.record["status"]) == (1, "no-function-left")
    assert (result.record["function"], result.record["policy_value"]) == (None, None)
    assert decisions(result.record) == [(0, 1, 1), (1, 1, 0)]
    assert "no valid function" in cli("run", write(document)).out


def test_the_last_allowed_round_only_evaluates(cli, crossing):
    result = cli("run", crossing, "--json", "--max-rounds", 2)
    assert (result.status, result.record["status"]) == (1, "round-limit")
    assert decisions(result.record) == [(0, 1, 3), (1, None, 3)]
    assert cli("run", crossing, "--json", "--max-rounds", 3).record["status"] == "returned"


def test_too_small_a_rank_reaches_the_round_bound():
    # Each of 12 doors leads to its own room, and each function overvalues one room.
    doors = 12
    transition = np.broadcast_to(np.eye(doors), (doors, doors, doors))
    process = ov.mdp(np.eye(doors)[0], transition, np.zeros((doors, doors)), horizon=2)
    q = np.zeros((doors + 1, 2, doors, doors))
    for door in range(doors):
        q[door, 0, :, door] = q[door, 1, door] = 1
    problem = ov.Problem(process, q)
    result = ov.run(problem, rank=1, epsilon=0.9)
    # T = 2 * floor(ln(6 * 2 * 2 / 0.9) / ln(5/3)) = 12, which is just enough.
    assert (result.status, len(result.rounds)) == ("returned", 13)
    result = ov.run(problem, rank=1, zeta=1, epsilon=0.9)
    assert (result.status, len(result.rounds)) == ("round-limit", 11)
    assert "M = 1 (or zeta) is too small" in result.explanation


@pytest.mark.parametrize("exact", [False, True])
def test_thresholds_hold_at_equality_and_ties_go_to_the_lowest(exact):
    process = ov.mdp([1], [[[1]]], [[0]], horizon=2, exact=exact)
    problem = ov.Problem(process, [[[[a]], [[b]]] for a, b in [(0.5, 0), (1, 0.5), (1, 0.25)]])
    result = ov.run(problem, phi=0.5, stop_threshold=0.5, max_rounds=2)
    assert [(r.function, r.level, r.survivors) for r in result.rounds] == [(1, 0, 2), (1, None, 2)]
    assert ov.run(problem, stop_threshold=1).function == 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--epsilon", 0], "epsilon"),
        (["--epsilon", 1], "outside (0, 1)"),
        (["--epsilon", "nan"], "epsilon"),
        (["--delta", 1.5], "delta"),
        (["--epsilon", 1e-12], "limit of 1e24"),
        (["--sampler", "episodes", "--epsilon", 0.001], "counts sampler"),
        (["--sampler", "counts", "--exact"], "expectations"),
        (["--n", 0], "at least 1"),
        (["--phi", -1], "negative"),
        (["--seed", -1], "seed"),
        (["--rank", 0], "rank"),
        (["--max-rounds", 0], "max_rounds"),
        (["--horizon", 3], "has 2 levels"),
        (["--functions", 3], "has its own"),
        (["--env-arg", "a=1"], "only gym: and zoo: sources"),
    ],
)
def test_bad_options_are_refused(cli, crossing, options, expected):
    result = cli("run", crossing, "--json", *options)
    assert (result.status, result.out) == (2, "")
    assert expected in result.err


def test_a_run_loads_no_heavy_library(crossing):
    script = (
        "import sys\nfrom olive_verified.cli import main\n"
        "try: main(['run', sys.argv[1]])\n"
        "finally: print({'sympy', 'cvxpy', 'hypothesis', 'matplotlib', 'scipy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, crossing], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"set()"

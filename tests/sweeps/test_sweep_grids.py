"""What a grid means, and what its rows say."""

import json
import sys
from fractions import Fraction
from importlib.resources import files
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from olive_verified import InputError, UndecidedError, sweeps
from olive_verified.sweeps import work
from olive_verified.sweeps.grid import cells_of
from olive_verified.sweeps.options import OPTIONS

LOCK = "zoo:combination-lock"


def test_flags_multiply_out(sweep, table):
    done = sweep(f"{LOCK} --horizon 2,3 --env-arg states=2 --env-arg states=3 --runs 2 --seed 7")
    assert (done.status, done.record["statuses"]) == (0, {"returned": 8})
    assert "finished 8 of 8" in done.err
    found = [(r["horizon"], r["env_args"], r["seed"], r["rounds"]) for r in table()]
    assert sorted(found) == [
        (str(h), f'{{"states": {m}}}', str(seed), str((h - 1) * m + 2))
        for h in (2, 3)
        for m in (2, 3)
        for seed in (7, 8)
    ]


def test_rows_are_the_runs_of_their_seeds(sweep, cli, table):
    flags = (
        "zoo:tree --horizon 2 --env-arg gap=0.2 --env-arg best=2 --n 40000 --n-eval 30 --runs 24"
    )
    assert sweep(flags).status == 1
    runs = cli("run", *flags.split(), "--json").records
    assert {run["function"] for run in runs} >= {None, 0, 2}
    for row, run in zip(sweeps.read_sweep("out.csv"), runs, strict=True):
        for key in ("seed", "status", "function", "policy_value", "episodes"):
            assert row[key] == run[key]
        assert (row["rounds"], row["used_n"]) == (len(run["rounds"]), 40_000)
        # Only leaf 2 is within ε of 0.7.
        assert (row["best_valid_value"], row["failed"]) == (0.7, int(run["function"] != 2))
        assert row["guarantee_voided_by"] == "n_eval n"


@pytest.mark.parametrize(("gap", "failed"), [("0.1", "0"), ("0.1001", "1")])
def test_a_loss_of_exactly_epsilon_is_no_failure(sweep, table, gap, failed):
    sweep(f"zoo:tree --horizon 1 --env-arg gap={gap} --env-arg best=1 --stop-threshold 1")
    (row,) = table()
    assert (row["function"], row["failed"]) == ("0", failed)
    assert float(row["loss"]) == pytest.approx(float(gap))


def test_no_run_is_judged_without_a_valid_function(sweep, table, document, write):
    document["functions"] = document["functions"][:1]
    assert sweep("", write(document)).status == 1
    (row,) = table()
    assert (row["status"], row["failed"]) == ("no-function-left", "")


def test_a_chain_is_judged_if_it_holds_the_optimal_function(sweep, table):
    sweep(f"{LOCK} --horizon 2 --env-arg states=2 --class chain")
    (row,) = table()
    assert (row["best_valid_value"], row["failed"], row["class_size"]) == ("0.5", "0", "16")


def test_an_option_goes_to_the_algorithms_that_take_it(sweep, table):
    assert (
        sweep("crossing.json --algorithm olive,oliver,guess-m --theta 0,1e-4 --rank 2").status == 0
    )
    assert [(row["algorithm"], row["theta"], row["rank"]) for row in table()] == [
        ("olive", "", "2"),
        ("oliver", "0", "2"),
        ("oliver", "0.0001", "2"),
        ("guess-m", "", ""),
    ]


def test_spellings_and_defaults_make_no_new_runs(sweep):
    sweep("crossing.json")
    again = sweep("./crossing.json --epsilon 0.10,1/10,default --schedule paper --problem-seed 0")
    assert (again.record["runs"], again.record["added"]) == (1, 0)


def test_ids_keep_their_meaning(sweep, table):
    """Files that users already have rely on it."""
    sweep(f"{LOCK} --horizon 2 --env-arg states=2")
    assert table()[0]["run_id"] == "s0-67b8381b49f57912"


def test_a_grid_file_finds_its_problems_beside_it(sweep, write, folder, table):
    (folder / "study").mkdir()
    (folder / "crossing.json").rename(folder / "study" / "crossing.json")
    blocks = [
        {"problem": "crossing.json", "epsilon": [0.1, "1/5"], "runs": 2},
        {"problem": ["crossing.json"], "seed": 1, "runs": 2, "rank": None},
        {
            "problem": "zoo:lower-bound",
            "horizon": 2,
            "env_args": {"states": 4, "best": [[[0], [1]]]},
        },
    ]
    grid = {"format": "olive.grid/1", "blocks": blocks}
    path = write(json.dumps(grid, indent=1).replace("\n", "\r\n").encode("utf-16"), "study/g.json")
    assert sweep("--grid", path).record["statuses"] == {"returned": 6}
    assert [row["seed"] for row in table()] == list("012010")

    schema = json.loads((files("olive_verified") / "schemas" / "grid-1.json").read_text())
    Draft202012Validator(schema).validate(grid)
    assert set(schema["$defs"]["block"]["properties"]) == {
        *OPTIONS,
        *("problem", "env_args", "seed", "runs"),
    }


def test_python_takes_paths_ranges_and_fractions():
    block = {"problem": Path("crossing.json"), "rank": range(2, 4), "delta": Fraction(1, 3)}
    assert sweeps.sweep(block, "out.csv", jobs=1).added == 2
    rows = sweeps.read_sweep("out.csv")
    assert {(row["rank"], row["delta"]) for row in rows} == {(2, 1 / 3), (3, 1 / 3)}


MANY = ",".join(map(str, range(1, 1001)))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "PROBLEM: there is none"),
        ("zoo:lock", "Did you mean 'combination-lock'"),
        ("absent.json", "absent.json: cannot be read"),
        ("crossing.json --epsilon 0.1,2", "epsilon[1]: '2' is outside (0, 1)"),
        ("crossing.json --schedule paper,tihgt", "schedule[1]: 'tihgt' is not known"),
        ("crossing.json --theta 0.1", "no algorithm of the grid takes it"),
        ("crossing.json --runs 0", "runs: '0' is not allowed"),
        ("crossing.json --horizon 9", "crossing.json: horizon: the source has"),
        ("crossing.json --grid g.json", "the file is the whole grid"),
        ("crossing.json --scheduler x", "a cluster has its own workers"),
        (f"{LOCK} --env-arg stats=2,3", "has no argument 'stats'"),
        (f"{LOCK} --env-arg states=", "the list is empty"),
        (f"{LOCK} --env-arg states=NaN", "it has no JSON form"),
        ("gym:FrozenLake-v1 --horizon 2", "functions: the problem has none"),
        ("gym:FrozenLake-v1 --env-arg map_name=null --horizon 2", "random when built"),
        ("crossing.json --runs 1e30", "1e+30 runs are beyond the limit of 1,000,000"),
        pytest.param(
            f"crossing.json --n {MANY} --n-est {MANY} --n-eval {MANY} --rank {MANY}",
            "1e+12 cells are beyond the limit",
            id="absurd",
        ),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(sweep, folder, flags, cause):
    done = sweep(flags)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
    assert [path.name for path in folder.iterdir()] == ["crossing.json"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "olive.grid/2", "other": 1}', "This release reads 'olive.grid/1'"),
        ('{"blocks": []}', "the key 'format' is missing"),
        ('{"format": "olive.grid/1", "blocks": []}', "there are none"),
        ('{"format": "olive.grid/1", "blocks": [{"problem": "a", "epsilom": 1}]}', "'epsilon'"),
        ('{"format": "olive.grid/1", "blocks": [{"problem": "a", "n": {"a": 1}}]}', "blocks[0].n"),
        ('{"format": "olive.grid/1", "blocks": [{"problem": null}]}', "is not a name"),
        ('{"format": "olive.grid/1", "blo', "ends too soon"),
    ],
)
def test_a_bad_grid_file_is_refused(sweep, write, text, cause):
    done = sweep("--grid", write(text, "grid.json"))
    assert done.status == 2
    assert "grid.json: " in done.err
    assert cause in done.err


def test_an_endless_range_is_not_listed():
    with pytest.raises(InputError, match="beyond the limit"):
        cells_of({"problem": LOCK, "problem_seed": range(10**30)})


def test_a_bad_cell_is_recorded_and_the_others_run(sweep, table):
    flags = f"{LOCK} --horizon 2 --env-arg states=1,2 --algorithm olive,guess-m"
    done = sweep(flags, "--schedule", "paper,tight")
    assert (done.status, done.record["statuses"]) == (2, {"refused": 5, "returned": 3})
    assert "tight is proved only" in table()[-1]["message"]
    assert "is refused: " in done.err
    assert sweep(flags).record["added"] == 0


@pytest.mark.parametrize("error", [MemoryError(), UndecidedError("the solver gave up")])
def test_a_run_that_breaks_is_left_for_the_next_sweep(sweep, table, monkeypatch, error):
    def breaking(problem, *, seed, real=work.run, **options):
        if seed == 1:
            raise error
        return real(problem, seed=seed, **options)

    with monkeypatch.context() as patch:
        patch.setattr(work, "run", breaking)
        done = sweep("crossing.json --runs 4")
    assert (done.status, done.record["unfinished"]) == (3, 1)
    assert "is unfinished: " in done.err
    assert sweep("crossing.json --runs 4").status == 0
    assert [row["seed"] for row in table()] == list("0231")


@pytest.mark.parametrize(
    ("module", "line", "extra"),
    [
        ("joblib", "sweep crossing.json -o out.csv", "[sweep]"),
        ("distributed", "sweep crossing.json -o out.csv --scheduler unused://", "[cluster]"),
        ("matplotlib", "plot crossing.json -o out.png", "[plot]"),
    ],
)
def test_a_missing_library_names_its_extra(cli, monkeypatch, module, line, extra):
    monkeypatch.setitem(sys.modules, module, None)
    done = cli(*line.split())
    assert done.status == 2
    assert f"{module}: it is not installed" in done.err
    assert extra in done.err

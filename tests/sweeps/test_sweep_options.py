"""Options are declared once; old files outlive new ones; users sweep their own algorithms."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.functions import Tabulated
from olive_verified.sweeps import options, plot, read_sweep, rows, sweep

WITH_AN_ADDED_OPTION = """
import importlib.util, json, sys

spec = importlib.util.find_spec("olive_verified.options")
sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
beta = '    beta: Annotated[Setting, Option(non_negative, "Added.")] = None\\n'
exec(spec.loader.get_source(spec.name).replace("    theta: ", beta + "    theta: "), vars(module))

from olive_verified.cli import main
from olive_verified.sweeps import options, read_sweep

assert '"beta"' in options.schema_text()
assert {row["beta"] for row in read_sweep("sweep.csv")} == {None}
for command in json.loads(sys.argv[1]):
    try:
        main(command.split())
    except SystemExit as end:
        assert end.code == 0
print(json.dumps(read_sweep("sweep.csv")))
"""


@pytest.fixture
def released(root):
    for name in ("sweep.csv", "problem.json"):
        shutil.copy(root / "tests" / "compatibility" / "v0.1.0" / name, name)
    return read_sweep("sweep.csv")


def test_the_schema_has_every_option():
    stale = "Run: python -m olive_verified.sweeps.options"
    assert options.SCHEMA.read_text("utf-8") == options.schema_text(), stale


def test_the_columns_that_a_file_must_have_are_those_of_the_first_release(released):
    header = Path("sweep.csv").read_text("utf-8-sig").splitlines()[0]
    assert ",".join(rows.REQUIRED) == header


def test_one_added_line_makes_an_option_and_old_files_still_resume(released):
    with Path("sweep.csv").open("a") as file:
        file.write("olive.sweep/1,problem.json,sha")  # The old release was killed here.
    commands = [
        "run problem.json --algorithm oliver --beta 1 --json",
        "sweep problem.json --algorithm olive,oliver --beta 1,2 --runs 2 "
        "-o sweep.csv --jobs 1 --json",
    ]
    script = [sys.executable, "-c", WITH_AN_ADDED_OPTION, json.dumps(commands)]
    done = subprocess.run(script, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "no runs" not in done.stderr
    _, summary, after = map(json.loads, done.stdout.splitlines())
    assert (summary["resumed"], summary["added"]) == (2, 4)
    assert sorted(row["beta"] for row in after if row["beta"]) == [1, 1, 2, 2]
    assert [row for row in after if not row["beta"]] == [row | {"beta": None} for row in released]
    assert len(read_sweep("sweep.csv")) == len(after)  # Without the option, it opens too.


@dataclass(frozen=True)
class Constant:
    name: str = "constant"
    error_type = None
    action: int = 0

    def learn(self, task, source, record):
        f = Tabulated("constant", [np.full(count, self.action) for count in task.contexts], [])
        list(source.collect(7, f))
        record.add(f)
        return record.outcome("returned", f)


def test_a_users_algorithm_has_its_options_as_keys():
    grid = {"problem": "crossing.json", "algorithm": ["olive", Constant()], "schedule": "tight"}
    assert sweep(grid | {"action": [0, 1]}, "out.csv", jobs=1).added == 3
    assert sweep(grid | {"algorithm": [Constant(action=1), "olive"]}, "out.csv", jobs=1).added == 0
    found = {row["algorithm_options"]: row for row in read_sweep("out.csv")}
    assert set(found) == {None, '{"action": 0}', '{"action": 1}'}
    olive = found.pop(None)
    assert (olive["schedule"], olive["rounds"]) == ("tight", 3)
    assert olive["episodes_to_epsilon"] == olive["episodes"] - olive["used_n_eval"]  # In round 2.
    for row in found.values():
        assert [row[name] for name in ("class", "schedule", "used_n", "loss_bound")] == [None] * 4
        good = row["policy_value"] >= 0.5
        assert (row["failed"], row["episodes_to_epsilon"]) == ((0, 7) if good else (1, None))


@pytest.mark.slow
def test_a_users_algorithm_travels_to_workers_and_is_drawn(monkeypatch):
    # Workers cannot import this file. Without its module the class goes whole, like a script's.
    monkeypatch.delitem(sys.modules, __name__)
    grid = {"problem": "zoo:tree", "algorithm": ["olive", Constant()], "runs": 2}
    assert sweep(grid, "out.csv", jobs=2).statuses == {"returned": 4}
    plot("out.csv", "sweep.svg")
    assert "constant" in Path("sweep.svg").read_text("utf-8")
    plot(ov.run(ov.load("zoo:tree"), algorithm=Constant()), "run.svg")
    assert "value of the policy" in Path("run.svg").read_text("utf-8")


def test_a_built_in_value_is_the_same_run_as_its_name():
    grid = {"problem": "crossing.json", "algorithm": "oliver", "theta": "1/100"}
    assert sweep(grid, "out.csv", jobs=1).added == 1
    value = {"problem": "crossing.json", "algorithm": ov.Oliver(theta=0.01)}
    assert sweep(value, "out.csv", jobs=1).resumed == 1


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"algorithm": Constant(name="olive")}, "two algorithms have the name 'olive'"),
        ({"algorithm": Constant(), "rank": 2}, "rank: no algorithm of the grid takes it"),
        ({"algorithm": Constant(action=print)}, "action: it has no JSON form"),
        ({"algorithm": [3]}, r"algorithm\[0\]: 3 is no algorithm"),
    ],
)
def test_what_could_confuse_two_runs_is_refused(more, message):
    with pytest.raises(ov.InputError, match=message):
        sweep({"problem": "crossing.json", **more}, "out.csv", jobs=1)

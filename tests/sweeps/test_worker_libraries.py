"""A worker whose libraries could change a row writes none, so a later sweep runs it."""

from dataclasses import replace
from itertools import cycle

import gymnasium as gym
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv

from olive_verified.sweeps import work

LAKE = "gym:FrozenLake-v1 --horizon 6 --functions 2"


@pytest.mark.parametrize(
    ("line", "library", "matters"),
    [
        (LAKE, "gymnasium", True),
        ("crossing.json", "gymnasium", False),
        ("crossing.json", "NumPy with the draws", True),
        ("crossing.json", "release", True),
        ("crossing.json --class tabular", "scipy", True),
        ("crossing.json --class tabular", "highspy", True),
        ("crossing.json", "scipy", False),
    ],
)
def test_another_library_leaves_the_run_for_later(sweep, monkeypatch, line, library, matters):
    check = work._check_libraries
    with monkeypatch.context() as patch:
        patch.setattr(
            work,
            "_check_libraries",
            lambda task: check(replace(task, libraries=task.libraries | {library: "0"})),
        )
        done = sweep(line)
    assert (done.record["unfinished"], f"a worker has {library}" in done.err) == (matters, matters)
    assert sweep(line).record["statuses"] == {"returned": 1}


MINE = "gym:Mine-v0 --horizon 1 --functions 1"


@pytest.fixture
def register(monkeypatch):
    """Registers Mine-v0 in this process alone, as a script does."""

    def call(make):
        monkeypatch.setitem(gym.registry, "Mine-v0", gym.envs.registration.EnvSpec("Mine-v0", make))

    return call


def lake(row):
    return FrozenLakeEnv(desc=[row], is_slippery=False)


@pytest.mark.slow
def test_an_environment_that_workers_lack_is_left_for_later(cli, sweep, register):
    register(lambda: lake("SG"))
    done = cli("sweep", *MINE.split(), "-o", "out.csv", "--jobs", 2, "--json")
    assert (done.status, done.record["unfinished"], "--jobs 1" in done.err) == (3, 1, True)
    assert sweep(MINE).record["statuses"] == {"returned": 1}


def test_a_worker_with_another_table_writes_no_row(sweep, register, monkeypatch):
    register(lambda: lake("GS"))
    monkeypatch.setattr(work, "_check_libraries", lambda task: register(lambda: lake("HS")))
    assert sweep(MINE).record["unfinished"] == 1


def test_an_environment_that_is_registered_anew_is_built_anew(sweep, register, table):
    for row, value in (("SG", 1), ("SH", 0)):
        register(lambda row=row: lake(row))
        sweep(MINE, output=f"{row}.csv")
        assert [float(one["policy_value"]) for one in table(f"{row}.csv")] == [value]


def test_a_start_that_is_drawn_when_built_is_refused(sweep, register):
    rows = cycle(["SFG", "FSG"])
    register(lambda: lake(next(rows)))
    assert "random when built" in sweep("gym:Mine-v0 --horizon 2 --functions 1").err

"""A worker whose libraries could change a row writes none, so a later sweep runs it."""

from dataclasses import replace

import pytest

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

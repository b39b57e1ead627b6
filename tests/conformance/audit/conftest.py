import json

import pytest


@pytest.fixture
def by_hand():
    """Two rounds on one state, where the second action earns 1/2 on the second level.

    Function 0 expects 1 of the first action, so its self-errors are [0, 1]. On the uniform batch
    its estimate is 2 * (1/2) * 1 = 1, and that of function 1 is 0.
    """
    return [
        {
            "format": "olive.transcript/1",
            "op": "olive",
            "q": [[[[1, 0]], [[1, 0]]], [[[0.5, 0]], [[0, 0.5]]], [[[0.25, 0]], [[0, 0.25]]]],
            "epsilon": 0.1,
            "phi": 0.125,
            "n_est": 2,
            "n_eval": 3,
            "n": 4000,
        },
        {"op": "collect", "episodes": 2},
        {"op": "episodes", "episodes": [{"x": [0]}, {"x": [0]}]},
        {"op": "collect", "episodes": 3, "function": 0},
        {"op": "episodes", "episodes": [{"count": 3, "x": [0, 0], "a": [0, 0], "r": [0, 0]}]},
        {"op": "collect", "episodes": 4000, "function": 0, "uniform_level": 1},
        {
            "op": "episodes",
            "episodes": [
                {"count": 2000, "x": [0, 0], "a": [0, 0], "r": [0, 0]},
                {"count": 2000, "x": [0, 0], "a": [0, 1], "r": [0, 0.5]},
            ],
        },
        {"op": "collect", "episodes": 3, "function": 1},
        {"op": "episodes", "episodes": [{"count": 3, "x": [0, 0], "a": [0, 1], "r": [0, 0.5]}]},
        {"op": "return", "function": 1},
    ]


@pytest.fixture
def saved(write):
    """Write messages as JSON lines, and give the path."""
    return lambda messages: write("".join(json.dumps(m) + "\n" for m in messages), "run.jsonl")

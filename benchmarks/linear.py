"""How far the linear class reaches: whole runs on the slides' two models, for ε = 0.1."""

from functools import partial

import olive_verified as ov
from benchmarks.figures import Figure
from benchmarks.measuring import timed

TIME_LIMIT = 150

COMPLETE, SPARSE = "linear-complete", "sparse-linear"
DEFAULT_SIZES = [(COMPLETE, {}, 4), (SPARSE, {}, 4)]
"""The model, its arguments and its horizon."""
LARGER_SIZES = [
    (COMPLETE, {"scales": 12}, 4),
    (COMPLETE, {}, 6),
    (COMPLETE, {"dimension": 4}, 4),
    (SPARSE, {"dimension": 16}, 4),
    (SPARSE, {"sparsity": 3}, 4),
]


def _ending(problem, options):
    try:
        run = ov.run(problem, function_class="linear", time_limit=TIME_LIMIT, **options)
    except ov.UndecidedError:
        return None
    assert problem.optimal_value - run.policy_value <= 0.1
    return f"{len(run.rounds)} rounds"


def _figure(model, arguments, horizon, algorithm, **target):
    problem = ov.load(f"zoo:{model}", env_args=arguments, horizon=horizon)
    sparsity = arguments.get("sparsity", 2) if model == SPARSE else None
    options = {"algorithm": algorithm, "sparsity": sparsity}
    seconds, ending = timed(partial(_ending, problem, options))
    name = f"`{algorithm}` on `{model}`, (S, K, d, H) = {(*problem.features[0].shape, horizon)}"
    name += f", s = {sparsity}" if sparsity else ""
    if ending is None:
        return Figure(name, TIME_LIMIT, "s", detail="undecided at the time limit", **target)
    return Figure(name, seconds, "s", detail=ending, **target)


def measure(tiny=False):
    _figure(COMPLETE, {}, 1, "olive")  # Importing the solver is not timed.
    for sizes in [(COMPLETE, {}, 2)] if tiny else DEFAULT_SIZES:
        for algorithm in ("olive", "elimination"):
            yield _figure(*sizes, algorithm, at_most=120)
    for sizes in [] if tiny else LARGER_SIZES:
        yield _figure(*sizes, "olive")

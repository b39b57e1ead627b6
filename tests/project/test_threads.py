"""What belongs to the whole process, Arb's precision and the standard streams, survives threads."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import flint
import pytest

import olive_verified as ov
from olive_verified.geometry import mvee_of_points
from olive_verified.ledger.proving import prove, reals


def schedule(seed):
    sizes = ov.Sizes(horizon=5, actions=2, rank=3 + seed, functions=10, epsilon=0.1, delta=0.05)
    return ov.paper_schedule(sizes), ov.tight_schedule(sizes)


def tabular_run(seed):
    problem = ov.load("gym:FrozenLake-v1", horizon=2, env_args={"desc": ["SF", "HG"]})
    return ov.run(problem, function_class="tabular", seed=seed, progress=False).to_dict()


def volume(seed):
    return mvee_of_points([[2, 1], [seed, -1], [1, 3]]).ratio_upper


def proof(seed):
    x, y = reals("x y")
    return str(prove((x + y) ** 2 + seed >= 4 * x * y))


@pytest.mark.slow
@pytest.mark.parametrize("work", [schedule, tabular_run, volume, proof])
def test_two_threads_get_the_results_of_one(work):
    alone = list(map(work, range(8)))
    before, interval = (flint.ctx.prec, os.fstat(1).st_ino), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as pool:
            together = list(pool.map(work, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert together == alone
    assert (flint.ctx.prec, os.fstat(1).st_ino) == before

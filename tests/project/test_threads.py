"""What belongs to the whole process survives threads: precision, streams, warnings and styles."""

import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import flint
import matplotlib
import pytest

import olive_verified as ov
from olive_verified.figures.canvas import figure_in
from olive_verified.geometry import mvee_of_points
from olive_verified.ledger.proving import prove, reals
from olive_verified.sweeps import read_sweep, sweep, work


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
@pytest.mark.parametrize("task", [schedule, tabular_run, volume, proof])
def test_two_threads_get_the_results_of_one(task):
    alone = list(map(task, range(8)))
    before, interval = (flint.ctx.prec, os.fstat(1).st_ino), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as pool:
            together = list(pool.map(task, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert together == alone
    assert (flint.ctx.prec, os.fstat(1).st_ino) == before


@pytest.mark.parametrize("beside", [False, True])
def test_the_solver_keeps_off_stdout_unless_another_thread_may_write_there(beside):
    script = f"""
import os, threading
from olive_verified.functions.highs import stdout_to_stderr
began = threading.Event()
other = threading.Thread(target=lambda: (began.wait(), os.write(1, b"other")))
if {beside}:
    other.start()
with stdout_to_stderr():
    began.set()
    other.join() if {beside} else os.write(1, b"remark")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert (done.stdout, done.stderr) == ((b"other", b"") if beside else (b"", b"remark"))


def test_figures_keep_their_style_and_leave_the_users():
    first_began, second_began = threading.Event(), threading.Event()

    def first():
        with figure_in(None):
            first_began.set()
            second_began.wait(0.5)

    with matplotlib.rc_context({"font.size": 20}), ThreadPoolExecutor(1) as pool:
        other = pool.submit(first)
        assert first_began.wait(60)
        with figure_in(None):
            second_began.set()
            other.result()
            assert matplotlib.rcParams["font.size"] != 20
        assert matplotlib.rcParams["font.size"] == 20


def test_a_sweep_leaves_another_threads_warning_to_it(crossing, tmp_path, monkeypatch):
    def run_and_be_interrupted(*arguments, **options):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(warnings.warn, "of another thread", ov.OliveWarning).result()
        return ov.run(*arguments, **options)

    monkeypatch.setattr(work, "run", run_and_be_interrupted)
    with pytest.warns(ov.OliveWarning, match="of another thread"):
        sweep({"problem": str(crossing)}, tmp_path / "out.csv", jobs=1)
    assert [row["message"] or "" for row in read_sweep(tmp_path / "out.csv")] == [""]


@pytest.mark.parametrize(
    "task", [volume, lambda _: ov.analyze(ov.load("zoo:low-rank"), smallest_zeta=True)]
)
def test_a_solver_silences_no_other_warning(task, monkeypatch):
    """The filters belong to all threads, and two solvers at once can leave theirs for good."""
    import cvxpy

    def warn_and_solve(program, *arguments, **options):
        warnings.warn("of another thread", ov.OliveWarning, stacklevel=1)
        return solve(program, *arguments, **options)

    solve = cvxpy.Problem.solve
    monkeypatch.setattr(cvxpy.Problem, "solve", warn_and_solve)
    with pytest.warns(ov.OliveWarning, match="of another thread"):
        task(0)

"""Real processes, some of them killed: the rows are still those of a single worker."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from olive_verified import UndecidedError
from olive_verified.sweeps import cluster, cores, sweep
from olive_verified.sweeps.grid import cells_of
from olive_verified.sweeps.work import WorkItem

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="the signals are those of POSIX"),
]

# Batches this small make the rows depend on the seed.
FLAGS = "crossing.json --n 20,30 --n-eval 20 --runs 80 -o out.csv --jobs 2"
GRID = {"problem": "crossing.json", "n": [20, 30], "n_eval": 20, "runs": 80}
OUT = Path("out.csv")


def lines(path=OUT):
    return sorted(path.read_bytes().splitlines()) if path.exists() else []


@pytest.fixture(scope="module")
def expected(tmp_path_factory, crossing):
    path = tmp_path_factory.mktemp("alone") / "out.csv"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(crossing.parent)
        assert len(sweep(GRID, path, jobs=1).statuses) > 1
    return lines(path)


@pytest.fixture
def start():
    """Start Python, and see that nothing of it outlives the test."""
    started = []

    def popen(*arguments, **options):
        command = [sys.executable, "-m", *arguments]
        # A background job inherits an ignored SIGINT.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        started.append(subprocess.Popen(command, start_new_session=True, **options))
        return started[-1]

    yield popen
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_until(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def workers_of(pid):
    return [one for one in psutil.Process(pid).children() if "LokyProcess" in str(one.cmdline())]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_sweep_resumes(start, expected, ending):
    # So many runs are still underway when the signal comes.
    flags = FLAGS.replace("--runs 80", "--runs 50000").split()
    process = start("olive_verified", "sweep", *flags, stderr=subprocess.PIPE, text=True)
    wait_until(lambda: len(lines()) > 2)
    workers = workers_of(process.pid)
    assert len(workers) == 2
    (os.kill if ending == signal.SIGKILL else os.killpg)(process.pid, ending)
    wait_until(lambda: all(map(is_gone, workers)))
    errors = process.communicate()[1]
    if ending == signal.SIGINT:
        assert process.returncode == 130
        assert "Traceback" not in errors

    done = sweep(GRID, OUT, jobs=1)
    assert done.resumed >= 2
    assert done.added >= 80
    assert len(lines()) == len(expected) + done.other_rows == len(set(lines()))
    assert set(expected) <= set(lines())


def test_a_worker_ends_if_its_sweep_died_while_it_was_starting():
    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    worker = f"import time, olive_verified.sweeps.cores as c; c._serve({dead.pid}); time.sleep(5)"
    done = subprocess.run([sys.executable, "-c", worker], capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_lost_process_costs_no_row(expected):
    killed = []

    def kill_one(done, total):
        if done and not killed:
            killed.append(workers_of(os.getpid())[0])
            killed[0].kill()

    assert sweep(GRID, OUT, jobs=2, progress=kill_one).unfinished == 0
    assert is_gone(killed[0])
    assert lines() == expected


def test_only_the_task_that_kills_its_process_is_given_up(monkeypatch):
    def dying(task, real=cores.perform):
        return os._exit(1) if task.seeds == (1,) else real(task)

    monkeypatch.setattr(cores, "perform", dying)
    (cell,) = cells_of({"problem": "crossing.json"})
    answers = list(cores.on_cores((WorkItem(cell, (seed,)) for seed in range(3)), 2))
    assert sorted((a.task.seeds[0], len(a.rows), bool(a.trouble)) for a in answers) == [
        (0, 1, False),
        (1, 0, True),
        (2, 1, False),
    ]


@pytest.fixture
def scheduler():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **local) as running:
        yield running


def start_worker(start, scheduler, folder):
    flags = (
        "--host 127.0.0.1 --no-nanny --no-dashboard --dashboard-address 127.0.0.1:0 --nthreads 2"
    )
    folder.mkdir()
    address, quiet = scheduler.scheduler_address, subprocess.DEVNULL
    return start("dask", "worker", address, *flags.split(), cwd=folder, stderr=quiet)


def test_a_cluster_needs_no_files_and_may_lose_a_worker(scheduler, start, folder, expected):
    workers = [start_worker(start, scheduler, folder / name) for name in "ab"]
    wait_until(lambda: len(scheduler.scheduler.workers) == 2)
    seen = []

    def sabotage(done, total):
        if done and not seen:
            seen.append(done)
            # From here on nobody has the file but the cluster, and its holder is lost.
            Path("crossing.json").unlink()
            tasks = dict(scheduler.scheduler.tasks)
            (file,) = (task for key, task in tasks.items() if key.startswith("bytes"))
            holders = {state.pid for state in list(file.who_has)}
            next(worker for worker in workers if worker.pid in holders).kill()

    address = scheduler.scheduler_address
    assert sweep(GRID, OUT, scheduler=address, progress=sabotage).unfinished == 0
    assert seen[0] < 160
    assert len(scheduler.scheduler.workers) == 1
    assert lines() == expected

    def close(done, total):
        if done:
            scheduler.close()

    with pytest.raises(UndecidedError, match="the scheduler was lost"):
        sweep({"problem": "zoo:bandit", "runs": 50_000}, OUT, scheduler=address, progress=close)
    assert set(expected) < set(lines())


def test_an_absent_scheduler_is_undecided(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Reserved, and never listening.
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        done = cli("sweep", "crossing.json", "-o", OUT, "--scheduler", address)
    assert done.status == 3
    assert "no Dask scheduler answers" in done.err
    assert not OUT.exists()


@pytest.mark.parametrize("address", ["", "nonsense://"])
def test_a_malformed_address_is_refused(cli, address):
    assert cli("sweep", "crossing.json", "-o", OUT, "--scheduler", address).status == 2

"""Nothing in the user's project or shell changes a verdict, and nothing is left behind."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time

import pytest

from olive_verified.errors import UndecidedError
from olive_verified.ledger.catalogue import PACKAGE, built_in_root

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses process groups and file locks")

# The check's child holds a lock for as long as it lives.
HANGS = """
CHILD = "import fcntl, time; f = open({lock!r}, 'w'); fcntl.flock(f, fcntl.LOCK_EX)"
CHILD += "; print('held', file=f, flush=True); time.sleep(60)"
@proves("a")
def test_hangs():
    subprocess.run([sys.executable, "-c", CHILD])
"""

RECORDS_ITS_CASES = """
@samples("a")
@settings(max_examples=cases(3))
@given(st.integers())
def test_cases(n): nontrivial(f"{run_seed()} {n}", True)
"""


def wait_until(condition):
    deadline = time.monotonic() + 45
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_free(lock):
    import fcntl

    with lock.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def as_in_a_wheel(suite, site):
    """A copy of the package with the suite's claims and checks inside it."""
    package = site / "olive_verified"
    shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns("_checks"))
    shutil.copytree(suite.root, package / "_checks")
    # -E, since under PYTHONSAFEPATH the installed package would run in place of the copy.
    return [sys.executable, "-E", "-m", "olive_verified", "verify", "--jobs", "1", "--json"]


def test_the_users_project_and_shell_have_no_say(suite, tmp_path, monkeypatch):
    suite.claims("sound", "unsound")
    suite.write("proofs/helper.py", "def demand(truth): assert truth")
    suite.checks(
        "proofs/test_it.py",
        """
        import numpy
        from .helper import demand
        @proves("unsound")
        def test_unsound(): demand(False)
        @samples("sound")
        @given(st.integers())
        def test_sound(n): nontrivial("any", numpy.ones(1)[0])
        """,
    )
    project = tmp_path / "project"
    (project / "proofs").mkdir(parents=True)
    (project / "tmp").mkdir()
    for name in ("numpy.py", "conftest.py", "sitecustomize.py", "proofs/__init__.py"):
        (project / name).write_text("raise SystemExit('ours was imported')")
    (tmp_path / "conftest.py").write_text("raise SystemExit('the one above was imported')")
    for folder in (project, suite.root):
        (folder / "pytest.ini").write_text("[pytest]\naddopts = --no-such-flag")
    before, beside_checks = set(project.rglob("*")), set(suite.root.iterdir())
    monkeypatch.chdir(project)
    monkeypatch.setattr(sys, "path", ["", str(project), *sys.path])
    monkeypatch.setattr(tempfile, "tempdir", str(project / "tmp"))
    for name, value in {
        "PYTEST_ADDOPTS": "-k nothing",
        "PYTEST_PLUGINS": "absent",
        "PYTHONOPTIMIZE": "2",
        "PYTHONWARNINGS": "error",
        "PYTHONPATH": str(project),
        "HYPOTHESIS_STORAGE_DIRECTORY": str(project / "storage"),
        "HYPOTHESIS_PROFILE": "absent",
        "CI": "true",
    }.items():
        monkeypatch.setenv(name, value)

    ledger = suite.verify(jobs=1)

    assert (ledger["sound"].verdict, ledger["unsound"].verdict) == ("tested", "failed")
    assert ledger["sound"].checks[0].counts == {"any": (100, 100)}
    assert set(project.rglob("*")) == before
    assert set(suite.root.iterdir()) == beside_checks


def test_installed_plugins_and_hypothesis_variables_stay_out(suite, monkeypatch):
    points = "[hypothesis]\n_ = users_plugin\n[pytest11]\nmine = users_plugin"
    suite.write("users_plugin-1.dist-info/entry_points.txt", points)
    suite.write("users_plugin-1.dist-info/METADATA", "Name: users_plugin\nVersion: 1")
    suite.write("users_plugin.py", "")
    monkeypatch.setattr(sys, "path", [*sys.path, str(suite.root)])
    suite.claims("a")
    suite.checks(
        "proofs/test_it.py",
        """
        @proves("a")
        def test_it(pytestconfig):
            assert not pytestconfig.pluginmanager.list_plugin_distinfo()
            assert "HYPOTHESIS_NO_TRACEBACK_TRIM" not in os.environ
            assert "users_plugin" not in sys.modules
        """,
    )
    monkeypatch.setenv("HYPOTHESIS_NO_TRACEBACK_TRIM", "1")
    assert suite.verify(jobs=1).holds


def test_the_checks_are_found_in_either_layout(tmp_path):
    package = tmp_path / "olive_verified"
    package.mkdir()
    with pytest.raises(UndecidedError, match="missing"):
        built_in_root(package)
    (tmp_path / "suite.toml").touch()
    assert built_in_root(package) == tmp_path
    (package / "_checks").mkdir()
    (package / "_checks/suite.toml").touch()
    assert built_in_root(package) == package / "_checks"


@pytest.mark.slow
def test_a_copy_laid_out_like_a_wheel_checks_itself(suite, tmp_path):
    site = tmp_path / "site [ε] $HOME"
    suite.claims("a")
    suite.write("property_tests/oracles.py", f"SITE = {str(site)!r}")
    suite.checks(
        "property_tests/test_it.py",
        """
        import olive_verified
        from .oracles import SITE
        @proves("a")
        def test_it(): assert olive_verified.__file__.startswith(SITE)
        """,
    )
    done = subprocess.run(as_in_a_wheel(suite, site), cwd=site, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["claims"][0]["verdict"] == "proved"


@pytest.mark.slow
def test_seeds_and_profiles(suite):
    def drawn(**options):
        ledger = suite.verify(jobs=1, **options)
        return ledger.seed, [label.split() for label in ledger["a"].checks[-1].counts]

    suite.claims("a")
    suite.checks("property_tests/test_it.py", RECORDS_ITS_CASES)
    _, fixed = drawn()
    assert len(fixed) == 3
    assert drawn() == (None, fixed)
    seed, deep = drawn(profile="deep")
    assert len(deep) == 300
    assert deep[0][0] == str(seed)
    # Constants in other source files must not change the cases.
    suite.write("proofs/numbers_.py", f"NUMBERS = {list(range(1000, 1500))}")
    suite.write("proofs/test_other.py", "from .numbers_ import NUMBERS")
    assert drawn(profile="deep", seed=seed) == (seed, deep)
    assert [n for _, n in drawn(profile="deep")[1]] != [n for _, n in deep]


def test_two_workers_share_one_file_and_keep_its_fixtures(suite, tmp_path):
    suite.claims("a")
    suite.checks(
        "proofs/test_it.py",
        f"""
        from pathlib import Path
        MEETING = Path({str(tmp_path)!r})
        @pytest.fixture(scope="module")
        def arrived(): (MEETING / f"{{os.getpid()}}.pid").touch(exist_ok=False)
        @proves("a")
        @pytest.mark.parametrize("n", range(3))
        def test_meet(arrived, n):
            while len(list(MEETING.glob("*.pid"))) < 2: time.sleep(0.01)
        """,
    )
    assert suite.verify(jobs=2, time_limit=45).holds


@posix
@pytest.mark.slow
def test_a_check_past_the_limit_is_stopped_and_the_rest_still_run(suite, tmp_path):
    lock = tmp_path / "lock"
    suite.claims("a", "b")
    later = '@proves("b")\ndef test_later(): pass'
    suite.checks("proofs/test_it.py", HANGS.format(lock=str(lock)) + later)
    ledger = suite.verify(jobs=1, time_limit=2)
    assert (ledger["a"].verdict, ledger["b"].verdict) == ("undecided", "proved")
    assert ledger["a"].checks[0].outcome == "timed-out"
    wait_until(lambda: is_free(lock))


@pytest.mark.slow
def test_a_hang_inside_compiled_code_is_timed_out(suite):
    suite.claims("a")
    suite.checks(
        "test_it.py",
        """
        import flint, z3
        @proves("a")
        def test_pigeons():
            holes, solver = z3.BitVecs(list(map(str, range(33))), 5), z3.Solver()
            solver.check([a != b for i, a in enumerate(holes) for b in holes[:i]])
        @proves("a")
        def test_factors(): flint.fmpz((2**521 - 1) * (2**607 - 1)).factor()
        """,
    )
    checks = suite.verify(jobs=2, time_limit=2).checks
    assert [check.outcome for check in checks if "test_it" in check.file] == ["timed-out"] * 2


@posix
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_no_process_outlives_the_command(suite, tmp_path, name):
    lock, site, scratch = tmp_path / "lock", tmp_path / "site", tmp_path / "scratch"
    scratch.mkdir()
    suite.claims("a")
    suite.checks("proofs/test_it.py", HANGS.format(lock=str(lock)))
    with subprocess.Popen(
        as_in_a_wheel(suite, site),
        cwd=site,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        wait_until(lambda: lock.exists() and lock.read_text())
        command.send_signal(getattr(signal, name))
        assert b"Traceback" not in command.stderr.read()
    assert command.returncode not in (0, 1)
    wait_until(lambda: is_free(lock))
    assert name == "SIGKILL" or not list(scratch.iterdir())

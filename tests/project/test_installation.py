"""However it is installed, the command works from inside someone else's project."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv

import pytest

FOLDERS = ["claims", "proofs", "property_tests", "examples"]
SHIPPED = ["olive_verified", *FOLDERS, "suite.toml", "pyproject.toml", "README.md", "LICENSE"]


def call(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def checkout(root, tmp_path):
    copy = tmp_path / "checkout"
    copy.mkdir()
    for name in SHIPPED:
        if (root / name).is_dir():
            shutil.copytree(root / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(root / name, copy)
    return copy


def from_wheel(checkout):
    call(
        sys.executable, "-m", "build", "--no-isolation", checkout
    )  # The wheel comes from the sdist.
    return list((checkout / "dist").glob("*.whl"))


def from_git(checkout):
    if shutil.which("git") is None:
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]):
        call("git", *arguments, cwd=checkout)
    return [f"git+{checkout.as_uri()}"]


def editable(checkout):
    return ["--editable", checkout]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="the environment's layout is that of POSIX")
@pytest.mark.parametrize("requirement", [from_wheel, from_git, editable])
def test_verify_and_run_work_in_another_project(requirement, checkout, tmp_path):
    venv.create(tmp_path / "env")
    python = tmp_path / "env" / "bin" / "python"
    # The libraries are borrowed from this environment, so that nothing is downloaded.
    (packages,) = (tmp_path / "env" / "lib").glob("python*/site-packages")
    (packages / "zz_borrowed.pth").write_text("\n".join(site.getsitepackages()))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    call(python, "-m", "pip", "install", *offline, *requirement(checkout))
    assert not {*FOLDERS, "tests"} & {path.name for path in packages.iterdir()}

    project = tmp_path / "project"
    project.mkdir()
    (project / "conftest.py").write_text("raise SystemExit('the wrong conftest')")
    (project / "pytest.ini").write_text("[pytest]\naddopts = --no-such-flag")
    where = call(python, "-c", "import olive_verified as ov; print(ov.__file__)", cwd=project)
    assert where.startswith(str(checkout if requirement is editable else packages))

    command = python.with_name("olive-verified")
    call(command, "examples", tmp_path / "examples", cwd=project)
    crossing = tmp_path / "examples" / "crossing.json"
    assert json.loads(call(command, "run", crossing, "--json", cwd=project))["function"] == 3
    if shutil.which("coqc"):
        call(command, "run", crossing, "--transcript", tmp_path / "run.jsonl", cwd=project)
        audited = call(command, "audit", tmp_path / "run.jsonl", "--coq", "--json", cwd=project)
        assert json.loads(audited)["coq"] == "passed"
    ledger = json.loads(call(command, "verify", "fact-4", "--json", cwd=project))
    assert {claim["id"]: claim["verdict"] for claim in ledger["claims"]}["fact-4"] == "proved"
    call(command, "init", tmp_path / "mine", cwd=project)
    assert checkout.as_uri() in (tmp_path / "mine" / "tox.ini").read_text()
    assert {path.name for path in project.iterdir()} == {"conftest.py", "pytest.ini"}

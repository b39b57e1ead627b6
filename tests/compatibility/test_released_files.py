"""What a release stored still opens, and what it answered is still answered.

Each `v*` folder was written by that release, and is never edited. `answers.jsonl` has its commands
with their `--json` output.
"""

import csv
import json
import shutil
import sys
from pathlib import Path

import pytest

from olive_verified.conformance.vectors import vector_files
from olive_verified.sweeps import plot, read_sweep

RELEASES = sorted(Path(__file__).parent.glob("v*"))
ANSWERS = [
    pytest.param(folder, answer, id=answer["command"][:60])
    for folder in RELEASES
    for answer in map(json.loads, (folder / "answers.jsonl").read_text("utf-8").splitlines())
]
PROSE = {"explanation"}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(autouse=True)
def _in_a_copy(release, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "stored"))


def assert_kept(old, new, place="the record"):
    """Keys may be added and sentences reworded. Solvers may round otherwise."""
    if isinstance(old, dict):
        for key in old.keys() - PROSE:
            assert_kept(old[key], new[key], f"{place}.{key}")
    elif isinstance(old, list):
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{place}[{index}]")
    else:
        assert new == (pytest.approx(old, rel=1e-6) if isinstance(old, float) else old), place


@pytest.mark.slow
@pytest.mark.parametrize(("release", "answer"), ANSWERS)
def test_a_command_answers_as_it_did(cli, answer):
    done = cli(*answer["command"].split(), "--json")
    assert done.status == answer["status"], done.err
    assert_kept(answer["records"], done.records)


def test_a_sweep_opens_whole_and_grows(cli):
    with Path("sweep.csv").open(encoding="utf-8-sig") as file:
        stored = {row["run_id"]: int(row["episodes"]) for row in csv.DictReader(file)}
    before = read_sweep("sweep.csv")
    assert {row["run_id"]: row["episodes"] for row in before} == stored
    summary = cli("sweep", "problem.json", "--runs", 3, "-o", "sweep.csv", "--jobs", 1, "--json")
    assert (summary.record["resumed"], summary.record["added"]) == (2, 1)
    after = {row["run_id"]: row for row in read_sweep("sweep.csv")}
    assert_kept(before, [after[row["run_id"]] for row in before])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["run.json", "sweep.csv"])
def test_a_stored_result_is_drawn(name):
    plot(name, "figure.png")
    assert Path("figure.png").read_bytes().startswith(b"\x89PNG")


def test_vectors_keep_their_bytes():
    stored = json.loads(Path("vectors-manifest.json").read_text("utf-8"))
    assert json.loads(vector_files()["manifest.json"]) == stored


def test_an_adapter_passes_and_a_listed_failure_is_excused(cli):
    def check(adapter, *options):
        case = ("--case", "olive/elimination/positive-threshold", "--case", "params")
        return cli("check", *case, *options, "--", sys.executable, adapter).status

    Path("faulty.py").write_text(Path("adapter.py").read_text("utf-8").replace("K * ", ""), "utf-8")
    assert check("adapter.py") == 0
    assert check("faulty.py") == 1
    assert check("faulty.py", "--expected-failures", "expected-failures.json") == 0


@pytest.mark.slow
def test_claims_and_their_checks_make_a_suite(cli):
    Path("claims").mkdir()
    Path("claims.toml").rename("claims/means.toml")
    Path("means_checks.py").rename("test_means.py")
    Path("suite.toml").write_text('format = "olive.suite/1"\ntitle = "Means"\n')
    done = cli("verify", "--suite", ".", "--json", "--jobs", 1)
    assert done.status == 0, done.err
    verdicts = {claim["id"]: claim["verdict"] for claim in done.record["claims"]}
    assert verdicts == {"am-gm": "tested", "squares": "cited"}

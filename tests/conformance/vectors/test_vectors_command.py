"""The vectors' bytes, the command, and what the rest of the package makes of the vectors."""

import hashlib
import json
from fractions import Fraction

import pytest

import olive_verified as ov
from olive_verified.conformance.audit import audit
from olive_verified.conformance.vectors import export, vector_files
from olive_verified.geometry import mvee_of_points, mvee_of_slab

# A released version never changes. New bytes need a new version, and a new line here.
MANIFESTS = {1: "db07c21d10fec7babb1f218e897249bf04dceddfd319aacce2a4dbcd0d1843d3"}


def vectors(kind):
    return json.loads(vector_files()[f"{kind}.json"])["vectors"]


def test_a_version_has_the_same_bytes_for_ever(cli, tmp_path):
    folder = tmp_path / "new" / "my vectors"
    record = cli("vectors", folder, "--json").record
    assert sorted(record["files"]) == sorted(path.name for path in folder.iterdir())
    digest = hashlib.sha256((folder / "manifest.json").read_bytes()).hexdigest()
    assert digest == MANIFESTS[record["version"]]


def test_other_bytes_are_never_written_under_the_same_version(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_built", lambda: {"manifest.json": b"{}"})
    assert cli("vectors", tmp_path).status == 3
    assert list(tmp_path.iterdir()) == []


def test_a_users_file_is_replaced_only_by_force(cli, tmp_path):
    (tmp_path / "runs.json").write_text("mine")
    refused = cli("vectors", tmp_path)
    assert (refused.status, "runs.json" in refused.err) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert cli("vectors", tmp_path, "--force").status == 0
    assert (tmp_path / "runs.json").read_bytes() == vector_files()["runs.json"]
    assert cli("vectors", tmp_path).status == 0
    assert cli("vectors", tmp_path / "runs.json").status == 2


def test_the_reference_has_the_same_parameters():
    for vector in vectors("parameters"):
        schedule, answer = ov.paper_schedule(ov.Sizes(**vector["input"])), vector["answer"]
        assert float(schedule.phi) == pytest.approx(float(answer.pop("phi")), rel=1e-12)
        assert answer.items() <= schedule.to_dict().items()


def test_the_referee_permits_each_run_and_refuses_each_mistake():
    for vector in vectors("runs"):

        def audited(messages, task=vector["input"]):
            replies = [{"op": "episodes", "episodes": batch} for batch in task["batches"]]
            talk = [m for pair in zip(messages[:-1], replies, strict=False) for m in pair]
            return audit([{"format": "olive.transcript/1", **task}, *talk, messages[-1]])

        assert audited(vector["answer"]["messages"]).verdict == "passed"
        wrong = vector["exposes"]["answer"]["messages"]
        assert audited(wrong).line == 2 * len(wrong), vector["id"]


@pytest.mark.slow
def test_the_certified_ellipsoids_have_the_same_volumes():
    for vector in vectors("mvee"):
        given = vector["input"]
        found = mvee_of_points(given["points"]) if "points" in given else mvee_of_slab(**given)
        volume = Fraction(vector["answer"]["squared_volume"])
        assert Fraction(found.ratio_lower) ** 2 <= volume <= Fraction(found.ratio_upper) ** 2

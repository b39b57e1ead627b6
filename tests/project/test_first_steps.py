"""What a new user meets first: the help, the example files, and output piped into `head`."""

import sys

import pytest
import typer

from olive_verified.cli import output


def test_the_help_cuts_no_summary_short(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    summaries = cli("--help").out.split("Commands:\n")[1].splitlines()
    assert summaries
    assert [line for line in summaries if line.endswith("...")] == []


def test_the_examples_are_written_where_the_manual_expects_them(cli, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = cli("examples", "--json").record
    assert record["directory"] == "examples"
    assert {"adapters/adapter.js", "crossing.json", "suite/suite.toml"} < set(record["files"])
    for name in record["files"]:
        assert (tmp_path / "examples" / name).read_bytes() == (
            root / "examples" / name
        ).read_bytes()
    assert cli("examples").status == 0


def test_an_edited_example_is_kept(cli, tmp_path):
    mine = tmp_path / "pump.mdp"
    mine.write_text("mine")
    refused = cli("examples", tmp_path)
    assert refused.status == 2
    assert "--force" in refused.err
    assert list(tmp_path.iterdir()) == [mine]
    assert mine.read_text() == "mine"
    assert cli("examples", mine).status == 2
    assert cli("examples", tmp_path, "--force").status == 0
    assert mine.read_text() != "mine"


@pytest.fixture
def nobody_reads(monkeypatch):
    def leave(line):
        raise typer.Exit(output.Exit.CLOSED_PIPE)

    monkeypatch.setattr(output, "_print", leave)


@pytest.mark.usefixtures("nobody_reads")
def test_check_writes_its_reports_after_the_reader_has_left(cli, root, tmp_path):
    files = ["--report", tmp_path / "report.json", "--junit", tmp_path / "report.xml"]
    adapter = [sys.executable, root / "examples" / "adapters" / "adapter.py"]
    assert cli("check", "--case", "olive/termination", *files, "--", *adapter).status == 141
    assert {path.name for path in tmp_path.iterdir()} == {"report.json", "report.xml"}


@pytest.mark.usefixtures("nobody_reads")
def test_verify_writes_its_report_after_the_reader_has_left(cli, tmp_path, monkeypatch):
    from olive_verified import ledger
    from olive_verified.ledger import report, text_report

    written = []
    monkeypatch.setattr(ledger, "verify", lambda *_, **__: "the ledger")
    monkeypatch.setattr(text_report, "troubles", lambda _: ["a line"])
    monkeypatch.setattr(report, "write_report", lambda *given: written.append(given))
    assert cli("verify", "--report", tmp_path).status == 141
    assert written == [("the ledger", tmp_path)]

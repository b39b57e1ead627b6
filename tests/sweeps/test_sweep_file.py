"""The CSV file loses and doubles nothing, whatever happens to it between sweeps."""

import csv
import io
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified import OliveWarning, UndecidedError, sweeps
from olive_verified.sweeps import read_sweep, rows, store

OUT = Path("out.csv")
HUGE = 10**23 + 7


def test_a_file_cut_at_any_byte_of_a_row_is_mended(sweep, folder):
    (folder / "crossing.json").rename('né, "x".json')
    sweep("--runs 2", 'né, "x".json')
    whole = OUT.read_bytes()
    kept = whole[: whole.rindex(b"\n", 0, -1) + 1]
    for end in range(len(kept), len(whole) - 1):
        assert store._without_torn_line(whole[:end]) == kept
    half_a_letter = whole.rindex("é".encode()) + 1
    for end, added in [(half_a_letter, 1), (-2, 1), (-1, 0), (len(kept) + 3, 1), (0, 2)]:
        OUT.write_bytes(whole[:end])
        assert sweep("--runs 2", 'né, "x".json').record["added"] == added
        assert OUT.read_bytes() == whole


def test_a_changed_grid_adds_only_what_is_new(sweep):
    sweep("crossing.json --runs 2 --epsilon 0.1,0.2")
    before = OUT.read_bytes()
    done = sweep("crossing.json --runs 3 --epsilon 0.3,0.2").record
    assert (done["resumed"], done["added"], done["other_rows"]) == (2, 4, 2)
    assert OUT.read_bytes().startswith(before)


def test_a_changed_problem_runs_again_and_keeps_its_old_rows(sweep, document, write, table):
    sweep("crossing.json")
    text = Path("crossing.json").read_text()
    write(text.replace("\n", "\r\n").encode("utf-8-sig"), "crossing.json")
    assert sweep("crossing.json").record["added"] == 0
    document["functions"].reverse()
    write(document, "crossing.json")
    assert "crossing.json has changed" in sweep("crossing.json").err
    old, new = table()
    assert old["digest"] != new["digest"]
    assert int(old["function"]) + int(new["function"]) == len(document["functions"]) - 1


def test_a_problem_that_changes_midway_is_not_mixed_in(document, write, table):
    def change(done, total):
        write(document | {"functions": document["functions"][:1]}, "crossing.json")

    with pytest.warns(OliveWarning, match="changed during the sweep"):
        done = sweeps.sweep(
            {"problem": "crossing.json", "problem_seed": [0, 1, 2]}, OUT, jobs=1, progress=change
        )
    assert done.unfinished >= 2
    assert all(row["function"] == "3" for row in table())


def test_a_second_sweep_is_refused_even_through_a_link(sweep, folder):
    (folder / "link.csv").symlink_to(OUT)
    with store.lock_store(OUT):
        done = sweep("crossing.json", output="link.csv")
    assert done.status == 2
    assert "another sweep is writing" in done.err
    assert sweep("crossing.json", output="link.csv").record["added"] == 1
    assert len(read_sweep(OUT)) == 1


def test_a_sweep_stops_if_its_file_is_saved_meanwhile():
    def save(done, total):
        if done:
            OUT.write_bytes(OUT.read_bytes().replace(b"\n", b"\r\n"))

    grid = {"problem": "crossing.json", "runs": 3}
    with pytest.raises(UndecidedError, match="another program changed it"):
        sweeps.sweep(grid, OUT, jobs=1, progress=save)
    assert sweeps.sweep(grid, OUT, jobs=1).added == 2


@pytest.mark.parametrize(
    "content", [b"name,age\nAda,36", b"o", b",,\n", b'"open', b"PK\3\4\x81\x8d", b"format,run_id\n"]
)
def test_a_foreign_file_is_left_alone(sweep, content):
    OUT.write_bytes(content)
    done = sweep("crossing.json")
    assert done.status == 2
    assert "error: out.csv" in done.err
    assert OUT.read_bytes() == content


@pytest.mark.parametrize("output", [".", "absent/out.csv", "crossing.json", "x" * 300])
def test_an_impossible_output_is_refused(sweep, output):
    assert sweep("crossing.json", output=output).status == 2


def test_a_later_format_is_left_alone(sweep):
    sweep("crossing.json")
    later = OUT.read_bytes().replace(b"olive.sweep/1", b"olive.sweep/2")
    OUT.write_bytes(later)
    assert "line 2: its format is 'olive.sweep/2'" in sweep("crossing.json --runs 2").err
    assert OUT.read_bytes() == later


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_a_spreadsheet_may_round_sort_and_annotate(sweep, table, folder, encoding, separator):
    (folder / "crossing.json").rename("né.json")
    flags = f"né.json --n {HUGE} --delta 1/3"
    sweep(flags, "--runs", 2)
    before = read_sweep(OUT)
    assert table()[0]["used_n"] == str(HUGE)

    def as_shown(cell):
        if re.fullmatch(r"[0-9]{12,}", cell):
            cell = f"{int(cell):.5E}"
        cell = cell.replace("0.3333333333333333", "0.333333333")
        if re.fullmatch(r"[0-9]{4,}", cell):
            return f"{int(cell):,}".replace(",", "." if separator == ";" else ",")
        is_number = re.fullmatch(r"[-+.0-9eE]+", cell)
        return cell.replace(".", ",") if is_number and separator == ";" else cell

    header, *lines = csv.reader(io.StringIO(OUT.read_text("utf-8")))
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(
        [["note", *header], *(["odd,\nbut fine", *map(as_shown, line)] for line in lines[::-1])]
    )
    assert "E+23" in saved.getvalue()
    OUT.write_bytes(saved.getvalue().rstrip().encode(encoding))
    assert read_sweep(OUT) == before

    done = sweep(flags, "--runs", 3).record
    assert (done["resumed"], done["added"]) == (2, 1)
    assert [(row["seed"], row["note"], row["n"]) for row in table()] == [
        ("1", "odd,\nbut fine", str(HUGE)),
        ("0", "odd,\nbut fine", str(HUGE)),
        ("2", "", str(HUGE)),
    ]
    assert read_sweep(OUT)[:2] == before


def resaved(change, *, above="", separator=","):
    """Save the file again, with `change(column, cell)` in each cell."""
    header, *lines = csv.reader(io.StringIO(OUT.read_text("utf-8")))
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(
        [header, *(map(change, header, line) for line in lines)]
    )
    OUT.write_text(above + saved.getvalue(), "utf-8", newline="")


@pytest.mark.parametrize("separator", ",;")
def test_decimal_commas_are_numbers_with_any_separator_and_labels_stay(sweep, separator):
    sweep("crossing.json --class chain --epsilon 0.1,0.25")
    before = read_sweep(OUT)
    resaved(lambda _, cell: re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell), separator=separator)
    assert "0,25" in OUT.read_text()
    assert read_sweep(OUT) == before
    assert {(row["epsilon"], row["function"]) for row in before} >= {(0.1, "parts 3, 3")}


@pytest.mark.parametrize(
    ("shown", "value"), [("60%", 0.6), ("1,234.5", 1234.5), ("1 234", 1234), ("'-0.5", -0.5)]
)
def test_a_formatted_number_is_a_number(sweep, shown, value):
    sweep("crossing.json")
    resaved(lambda column, cell: shown if column == "policy_value_original" else cell)
    assert read_sweep(OUT)[0]["policy_value_original"] == value


@pytest.mark.filterwarnings("error")
def test_what_r_and_pandas_write_back_reads_the_same(sweep):
    sweep("crossing.json")
    before = read_sweep(OUT)
    resaved(lambda column, cell: f"{cell}.0" if column == "function" else cell or "NA")
    assert read_sweep(OUT) == before


def test_a_users_column_does_not_replace_ours(sweep):
    sweep("crossing.json")
    before, (header, line) = read_sweep(OUT), OUT.read_text().splitlines()
    OUT.write_text(f"Loss,{header}\n7,{line}\n")
    assert read_sweep(OUT) == before
    OUT.write_text(f"{header},loss\n{line},7\n")
    with pytest.warns(OliveWarning, match="the column 'loss' is repeated"):
        assert read_sweep(OUT) == before


def test_a_repeated_or_half_written_row_is_mentioned(sweep):
    sweep("crossing.json")
    before, (header, line) = read_sweep(OUT), OUT.read_text().splitlines()
    for last, message in [(line, "1 row.* repeat a run"), (line[:-5], "last line is incomplete")]:
        OUT.write_bytes(f"{header}\n{line}\n{last}".encode())
        with pytest.warns(OliveWarning, match=message):
            assert read_sweep(OUT) == before


def test_a_spoilt_number_is_named(sweep):
    sweep("crossing.json")
    resaved(lambda column, cell: "####" if column == "loss" else cell)
    with pytest.warns(OliveWarning, match="loss is '####'"):
        assert read_sweep(OUT)[0]["loss"] is None


def test_a_declared_separator_and_a_title_may_stand_above_the_header(sweep):
    sweep("crossing.json")
    before = read_sweep(OUT)
    resaved(lambda _, cell: cell, above="sep=;\nMy runs, 2, and more\n\n", separator=";")
    OUT.write_text(OUT.read_text().replace("run_id", "Run_ID"))
    with pytest.warns(OliveWarning, match="1 line.* the first is line 2"):
        assert read_sweep(OUT) == before
    assert sweep("crossing.json --runs 2").record["resumed"] == 1
    assert "My runs, 2, and more" in OUT.read_text()


def test_a_line_of_the_users_own_is_kept(sweep):
    sweep("crossing.json")
    OUT.write_bytes(OUT.read_bytes() + b"total,1")
    assert "1 line(s) are no runs" in sweep("crossing.json --runs 2").err
    assert b"\ntotal,1," in OUT.read_bytes()


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "'x", "007", "a;=1"])
def test_names_stay_text(sweep, table, folder, name):
    (folder / "crossing.json").rename(name)
    assert sweeps.sweep({"problem": name}, OUT, jobs=1).added == 1
    assert table()[0]["problem"] == ("a;'=1" if ";" in name else f"'{name}")
    assert read_sweep(OUT)[0]["problem"] == name


def test_a_guard_that_a_spreadsheet_took_away_comes_back(sweep, folder):
    (folder / "crossing.json").rename("=1+1")
    sweep("=1+1")
    guarded = OUT.read_bytes()
    OUT.write_bytes(guarded.replace(b"'=", b"="))
    sweep("=1+1")
    assert OUT.read_bytes() == guarded


def round_trip(row):
    fields = dict(zip(rows.COLUMNS, rows.encoded(row), strict=True))
    return fields, rows.decoded(rows.mended(fields))


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.text("=+-@;'\" a1é,.{/\n\t\r", min_size=1))
def test_no_text_becomes_a_formula(text):
    fields, row = round_trip({"message": text})
    assert not any(part.lstrip().startswith(tuple("=+-@")) for part in fields["message"].split(";"))
    assert row["message"] == text.translate({9: r"\t", 10: r"\n", 13: r"\r"})


def test_counts_of_any_size_come_back():
    assert round_trip({"class_size": 7**9000})[1]["class_size"] == 7**9000

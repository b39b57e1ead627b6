"""The CSV file of a sweep: reading it however it was left, and appending to it safely."""

import codecs
import csv
import io
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import filelock

from olive_verified.errors import InputError, UndecidedError, short_repr, warn
from olive_verified.files import read_bytes, text_in, write_atomically
from olive_verified.sweeps import rows
from olive_verified.sweeps.rows import COLUMNS, FORMAT, LEADING, REQUIRED, RUN_ID, Row

MAX_BYTES = 2**30

_HEADER = ",".join(LEADING).encode()
_HEADER_LINE = re.compile(r"^.*\brun_id\b.*", re.MULTILINE | re.IGNORECASE)
_ROW_START = f"{FORMAT},".encode()


def read_sweep(path: str | os.PathLike[str]) -> list[Row]:
    """The rows of a sweep's file, in the order of their cells and seeds. Counts are exact."""
    return rows_in(read_bytes(path, max_bytes=MAX_BYTES), os.fspath(path))


def rows_in(data: bytes, place: str) -> list[Row]:
    """`read_sweep`, from the file's bytes."""
    runs, count = {}, 0
    for fields, _ in _Sheet(data, place):
        if _is_run(fields):
            runs[fields["run_id"]], count = fields, count + 1
    if count > len(runs):
        warn(f"{place}: {count - len(runs)} row(s) repeat a run, and only its last row is read")
    order = sorted(runs, key=lambda name: (name[-16:], len(name), name))
    return [rows.decoded(runs.pop(name)) for name in order]


def _is_run(fields: dict[str, str]) -> bool:
    return RUN_ID.fullmatch(fields["run_id"].strip()) is not None


class _Sheet:
    """The lines of a sweep's file, each as our fields and the cells that a user has added."""

    def __init__(self, data: bytes, place: str) -> None:
        self._place = place
        whole = _without_torn_line(data)
        if len(whole) < len(data.rstrip(b"\0")):
            warn(f"{place}: the last line is incomplete, and is left out")
        text = text_in(whole, place)
        found = _HEADER_LINE.search(text, endpos=100_000)
        self._delimiter = max(",;\t", key=(found[0] if found else "").count)
        self._reader = csv.reader(
            io.StringIO(text), delimiter=self._delimiter, strict=True, skipinitialspace=True
        )
        self._lines: Iterator[tuple[int, Sequence[str]]] = self._read()
        header = self._header() if found else [] if text.strip() else COLUMNS
        if missing := [name for name in REQUIRED if name not in header]:
            cause = f"it lacks a sweep's column {short_repr(missing[0])}"
            if "format" in missing or "run_id" in missing:
                cause = "it is not the file of a sweep"
            raise InputError(place, cause, "It was left as it is. Name another file.")
        self._ours = {name: header.index(name) for name in COLUMNS if name in header}
        self._others = sorted(set(range(len(header))) - set(self._ours.values()))
        self.added_columns = [header[index] for index in self._others]
        for name in sorted(self._ours.keys() & self.added_columns):
            warn(f"{place}: the column {short_repr(name)} is repeated, and the first is read")

    def _header(self) -> Sequence[str]:
        """Titles above it are kept, like any other line that is no run."""
        titles: list[tuple[int, Sequence[str]]] = []
        for number, line in self._lines:
            if "run_id" in (names := _columns(line)):
                self._lines = itertools.chain(titles, self._lines)
                return names
            if not line[0].lower().startswith("sep="):
                titles.append((number, line))
        return []

    def _read(self) -> Iterator[tuple[int, Sequence[str]]]:
        try:
            yield from ((self._reader.line_num, line) for line in self._reader if any(line))
        except csv.Error as error:
            place = f"{self._place}: line {self._reader.line_num}"
            raise InputError(
                place, f"this is not CSV ({error})", "Mend it, or name another file."
            ) from None

    def __iter__(self) -> Iterator[tuple[dict[str, str], list[str]]]:
        width, strays = len(self._ours) + len(self._others), []
        for number, line in self._lines:
            cells = [*line, *[""] * (width - len(line))]
            fields = dict.fromkeys(COLUMNS, "")
            fields |= {name: cells[index] for name, index in self._ours.items()}
            if _is_run(fields) and fields["format"] != FORMAT:
                raise InputError(
                    f"{self._place}: line {number}",
                    f"its format is {short_repr(fields['format'])}, "
                    f"and this release reads {FORMAT!r}",
                    "Upgrade, or name another file.",
                )
            if _is_run(fields):
                fields = rows.mended(fields)
            else:
                strays.append(number)
            yield fields, [cells[index] for index in self._others] + cells[width:]
        if strays:
            warn(f"{self._place}: {len(strays)} line(s) are no runs; the first is line {strays[0]}")


def _columns(headings: Sequence[str]) -> list[str]:
    """Our columns are known in any letter case, but `Loss` beside `loss` is the user's own."""
    names = [heading.strip() for heading in headings]
    absent = set(COLUMNS) - set(names)
    return [name.lower() if name.lower() in absent else name for name in names]


def _without_torn_line(data: bytes) -> bytes:
    """Drop what a killed sweep began to write, even half a character. A whole row may stay."""
    if not data.removeprefix(codecs.BOM_UTF8).startswith(_HEADER):  # Then no sweep wrote it last.
        return data
    whole, newline, last = data.rstrip(b"\0").rpartition(b"\n")
    ours = last.startswith(_ROW_START) or _ROW_START.startswith(last)
    torn = newline and ours and not RUN_ID.search(last.decode(errors="replace"))
    return whole + newline + (b"" if torn else last)


def _lines(table: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(table)
    return text.getvalue()


class Store:
    """A sweep's file, which this process alone may write."""

    def __init__(self, path: Path, place: str) -> None:
        self._path, self._place = path, place
        self.statuses: dict[str, str] = {}
        """Of each run in the file, by its id."""
        self.digests: set[tuple[str, str]] = set()
        """The problems in the file, each with its digest."""
        before = read_bytes(place, max_bytes=MAX_BYTES) if path.exists() else b""
        sheet = _Sheet(before, place)
        self._padding = [""] * len(sheet.added_columns)
        after = _lines(self._noted(sheet)).encode()
        if after != before:  # Whatever a kill or a spreadsheet left, rows can now be appended.
            write_atomically(path, after)
        self._stamp = _stamp(path.stat())

    def _noted(self, sheet: _Sheet) -> Iterator[Sequence[str]]:
        yield [*COLUMNS, *sheet.added_columns]
        for fields, added in sheet:
            if _is_run(fields):
                self.statuses[fields["run_id"]] = fields["status"]
                self.digests.add((fields["problem"].removeprefix("'"), fields["digest"]))
            yield [*fields.values(), *added]

    def append(self, finished: Iterable[Row]) -> None:
        """Add the rows that the file lacks, and wait until the disk has them."""
        new = {row["run_id"]: row for row in finished if row["run_id"] not in self.statuses}
        data = _lines(rows.encoded(row) + self._padding for row in new.values()).encode()
        try:
            if _stamp(self._path.stat()) != self._stamp:
                raise self._stopped("another program changed it")
            with self._path.open("ab") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                self._stamp = _stamp(os.fstat(file.fileno()))
        except OSError as error:
            raise self._stopped(f"it cannot be written ({error.strerror})") from None
        self.statuses |= {name: row["status"] for name, row in new.items()}

    def _stopped(self, cause: str) -> UndecidedError:
        return UndecidedError(f"{self._place}: {cause}. Repeat the sweep to go on.")


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_ino, status.st_size


@contextmanager
def lock_store(path: str | os.PathLike[str]) -> Iterator[Store]:
    """The file, locked against other sweeps. The system frees the lock of a killed process."""
    place = os.fspath(path)
    target = Path(os.path.realpath(path))
    lock = filelock.FileLock(target.parent / f".{target.name}.lock", timeout=0)
    try:
        try:
            if not target.parent.is_dir() or (target.exists() and not target.is_file()):
                hint = "Choose another path."
                raise InputError(place, "it is no file in an existing folder", hint)
            lock.acquire()
            store = Store(target, place)
        except filelock.Timeout:
            raise InputError(
                place, "another sweep is writing to it", "Wait for that one, or name another file."
            ) from None
        except OSError as error:
            cause = f"cannot be opened ({error.strerror})"
            raise InputError(place, cause, "Choose another path.") from None
        yield store
    finally:
        lock.release()

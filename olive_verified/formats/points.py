"""Points from a CSV file, as spreadsheets, pandas, R, NumPy and people write one."""

import csv
import os
import re
from dataclasses import dataclass
from fractions import Fraction

from olive_verified.errors import InputError, short_repr, warn
from olive_verified.files import read_text
from olive_verified.numbers import rational

MAX_BYTES = 16 * 2**20
MAX_CELLS = 600_000

_INDEX_NAMES = frozenset({"#", "id", "idx", "index", "label", "name", "no", "no.", "point", "row"})
_UNNAMED = re.compile(r"(unnamed: \d+)?")
_SIGNS = str.maketrans("−–⁄０１２３４５６７８９．－", "--/0123456789.-", "\u200b\ufeff")
# A number, or a spoilt one, which must not be passed over as a heading or a label.
_NUMERIC = re.compile(
    r"[-+]?(nan|inf|infinity|∞)|n/?a|null|none|##+|#[a-z/0]+[!?]?|"
    r"[-+(]?[.,]?\d[-+\d.,/e%'’\s)]*",
    re.IGNORECASE,
)
_NUMBERED_NAME = re.compile(r"[^\W\d]+[ _.:]*(\d+|\[\d+\])( ?[(\[]\D*)?")
_SPACED = re.compile(r"([-+]?\d+(,\d+)?([eE][-+]?\d+)?( +|$)){2,}")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,'’\s])\d{3}(\1\d{3})*(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'’\s])\d{3}(\1\d{3})*(,\d*)?"),
}


@dataclass
class _Row:
    line: int
    cells: list[str]


def read_points(path: str | os.PathLike[str]) -> list[tuple[Fraction, ...]]:
    """The rows of a table of numbers, exactly. `docs/geometry.md` lists the accepted forms."""
    text = read_text(path, max_bytes=MAX_BYTES)
    try:
        return _parse(text)
    except InputError as error:
        raise error.within(os.fspath(path)) from None


def _parse(text: str) -> list[tuple[Fraction, ...]]:
    lines = text.translate(_SIGNS).split("\n")
    declared = re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE)
    delimiter = declared[1] if declared else _delimiter(lines)
    if len(lines) + text.count(delimiter or "\n") > 2 * MAX_CELLS:
        raise InputError("the table", f"has more than {MAX_CELLS:,} cells", "Use fewer points.")
    rows = _split(lines, delimiter)
    first = next((i for i, row in enumerate(rows) if not _is_heading(row, rows[-1])), None)
    if first is None:
        raise InputError("the table", "holds no numbers", "Write one point a row, such as 1,0.5.")
    header = rows[first - 1] if first else None
    _warn_of_skipped_numbers(lines, rows[:first])
    # Files that were joined repeat their header.
    rows = [row for row in rows[first:] if header is None or row.cells != header.cells]
    _require_one_length(rows)
    names = _column_names(header, rows, delimiter)
    columns = _coordinate_columns(names, rows)
    if header is None:
        _warn_of_numbered_header(rows)
    _warn_of_counting_column(rows, columns)
    cells = [(row.line, column, row.cells[column]) for row in rows for column in columns]
    mark = _decimal_mark(cells, delimiter)
    numbers = [_number(line, column, cell, mark) for line, column, cell in cells]
    if not declared:
        _warn_of_doubtful_separators(rows, delimiter)
    width = len(columns)
    return [tuple(numbers[start : start + width]) for start in range(0, len(numbers), width)]


def _is_comment(line: str) -> bool:
    """`#` begins a comment, unless it is a cell or an error value; so does a code fence.

    A spreadsheet shows `####` for a number that is too wide for its column.
    """
    return re.match(r"\s*(```|#(?!#*[,;|\t]|[A-Z/0]+[!?]|N/A))", line) is not None


def _warn_of_skipped_numbers(lines: list[str], headings: list[_Row]) -> None:
    """Name each skipped line that may have been meant for a point."""
    skipped = [n for n, line in enumerate(lines, 1) if _is_comment(line) and _may_be_data(line)]
    skipped += [row.line for row in headings[:-1] if any(map(_may_be_data, row.cells))]
    skipped += [row.line for row in headings[-1:] if not _is_ordinary_header(row.cells)]
    if skipped:
        first, *others = sorted(skipped)
        more = f", and so are lines {short_repr(others).strip('[]')}" if others else ""
        warn(
            f"line {first} ({short_repr(lines[first - 1])}) is skipped as a heading or a "
            f"comment{more}. Write a point in plain numbers"
        )


def _may_be_data(text: str) -> bool:
    return re.search(r"[\d¼-¾⅐-⅞]|^\s*#{3,12}\s*$", text) is not None


def _is_ordinary_header(cells: list[str]) -> bool:
    """Whether its digits only number the columns, as in `x1,x2` or pandas' `,0,1`."""
    numbered = [cell for cell in cells if _may_be_data(cell)]
    if _UNNAMED.fullmatch(cells[0].lower()) and _counts_from(0, cells[1:]):
        return True
    names = map(_NUMBERED_NAME.fullmatch, numbered)
    counted = all(name and float(name[1].strip("[]")) <= len(cells) for name in names)
    return counted and len(set(numbered)) == len(numbered)


def _delimiter(lines: list[str]) -> str | None:
    """The separator that most lines of numbers have; None for runs of spaces."""
    sample = [line for line in lines[:1000] if re.search(r"\d", line) and not _is_comment(line)]
    spaced = 2 * sum(bool(_SPACED.fullmatch(line.strip())) for line in sample) > len(sample)
    if spaced and not any(map(_needs_commas, lines[:1000])):
        return None  # No line needs commas to separate it, so they mark decimals.
    bare = [
        re.sub(r"\s(?=[,;|])|(?<=[,;|])\s", "", re.sub('"[^"]*"', "q", line.strip()))
        for line in sample[-200:]
    ]
    for delimiter in ";\t|,":
        if bare and 2 * sum(delimiter in line for line in bare) >= len(bare):
            return delimiter
    return None


def _needs_commas(line: str) -> bool:
    """Whether its spaces cannot be what separates: there are none, or they group, as in `1 000`."""
    return "," in line and (" " not in line.strip() or bool(re.search(r"\d 0\d\d\b", line)))


def _split(lines: list[str], delimiter: str | None) -> list[_Row]:
    """The rows that are not blank, without their trailing empty cells."""
    kept = ("" if _is_comment(line) else line for line in lines)
    if delimiter is None:
        kept = (re.sub(r"[ \t]+", " ", line.strip()) for line in kept)
    source = (f"{line}\n" for line in kept)
    reader = csv.reader(source, delimiter=delimiter or " ", skipinitialspace=True)
    rows, line, total = [], 1, 0
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(_Row(line, cells))
            if (total := total + len(cells)) > MAX_CELLS:
                raise InputError(f"line {line}", f"is past the limit of {MAX_CELLS:,} cells")
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}", f"is not CSV ({error})", "Check its quotes.") from None
    return rows


def _is_heading(row: _Row, last: _Row) -> bool:
    """Whether a row is a title or names the columns, as pandas' `,0,1,2` does above an index."""
    first, *others = row.cells
    if others and last.cells[0] and _UNNAMED.fullmatch(first.lower()) and _counts_from(0, others):
        return True
    return not any(_NUMERIC.fullmatch(cell) for cell in row.cells)


def _counts_from(start: int, cells: list[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _require_one_length(rows: list[_Row]) -> None:
    width = len(rows[0].cells)
    for row in rows:
        if len(row.cells) != width:
            raise InputError(
                f"line {row.line}",
                f"has {len(row.cells)} values, but line {rows[0].line} has {width}",
                "Give every point the same number of coordinates, with one separator throughout.",
            )


def _column_names(header: _Row | None, rows: list[_Row], delimiter: str | None) -> list[str] | None:
    if header is None:
        return None
    names, width = [cell.lower() for cell in header.cells], len(rows[0].cells)
    if len(names) == width:
        return names
    if len(names) == width - 1 > 1 and _counts_from(1, [row.cells[0] for row in rows]):
        return ["", *names]  # R's write.table gives the row numbers no heading.
    split_decimals = (
        delimiter == ","
        and width == 2 * len(names)
        and all(cell.isdigit() for row in rows for cell in row.cells[1::2])
        and not any("." in cell for row in rows for cell in row.cells)
    )
    if (len(names) == 1 or delimiter is None) and not split_decimals:
        return None  # A title, or names with spaces in them.
    raise InputError(
        f"line {rows[0].line}",
        f"has {width} values, but the header on line {header.line} has {len(names)}",
        "Name every column. If commas mark decimals, write points instead.",
    )


def _coordinate_columns(names: list[str] | None, rows: list[_Row]) -> list[int]:
    """The columns that are neither empty, nor an index, nor labels."""
    columns: list[int] = []
    width = len(rows[0].cells)
    for column in range(width):
        cells = [row.cells[column] for row in rows]
        name = names[column] if names else None
        if not any(cells) and not name:
            continue
        leading = not columns and column < width - 1
        unnamed = leading and name is not None and _UNNAMED.fullmatch(name)
        if unnamed and (_counts_from(0, cells) or _counts_from(1, cells)):
            continue  # The index that pandas and R write.
        words = all(cell[:1].isalpha() and not _NUMERIC.fullmatch(cell) for cell in cells)
        if unnamed or (words and len(rows) > 1) or (name in _INDEX_NAMES and width > 1):
            warn(f"column {column + 1} is taken to label the points, and is left out")
        else:
            columns.append(column)
    if not columns:
        raise InputError("the table", "holds only labels", "Add the coordinates.")
    return columns


def _warn_of_numbered_header(rows: list[_Row]) -> None:
    first, *others = rows
    decimals = others and all("." in cell for row in others for cell in row.cells)
    if decimals and len(first.cells) > 1 and _counts_from(0, first.cells):
        warn(f"line {first.line} is read as a point; if it numbers the columns, delete it")


def _warn_of_counting_column(rows: list[_Row], columns: list[int]) -> None:
    cells = [row.cells[columns[0]] for row in rows]
    if len(rows) > 3 and len(columns) > 1 and (_counts_from(0, cells) or _counts_from(1, cells)):
        warn(f"column {columns[0] + 1} is read as a coordinate; if it numbers the rows, delete it")


def _warn_of_doubtful_separators(rows: list[_Row], delimiter: str | None) -> None:
    line, cells = rows[0].line, rows[0].cells
    if len(cells) == 1 and all(re.search(r"\d[, ]\d", row.cells[0]) for row in rows):
        warn(
            f"line {line} ({short_repr(cells[0])}) is read as one number; if it is several, "
            "delete the quotes around each row, or the separators after it"
        )
    elif delimiter is None:
        texts = [" ".join(row.cells) for row in rows]
        if all("," in text and re.search(r"\b\d{1,3} \d{3}\b", text) for text in texts):
            warn("commas are read as decimal marks, and spaces as the gaps between coordinates")


def _plain(cell: str, mark: str) -> str | None:
    """The cell with a decimal point and no grouping, or None if `mark` cannot be its mark."""
    if grouped := _GROUPED[mark].fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    return None if ("," if mark == "." else ".") in cell else cell.replace(",", ".")


def _decimal_mark(cells: list[tuple[int, int, str]], delimiter: str | None) -> str:
    """The one mark that all the numbers share."""
    with_comma = [entry for entry in cells if "," in entry[2]]
    if not with_comma:
        return "."
    needs_comma = next((entry for entry in with_comma if _plain(entry[2], ".") is None), None)
    needs_point = next((entry for entry in cells if _plain(entry[2], ",") is None), None)
    if needs_comma and needs_point:
        earlier, (line, column, cell) = sorted((needs_comma, needs_point))
        raise InputError(
            _place(line, column),
            f"{short_repr(cell)} has another decimal mark than {short_repr(earlier[2])} "
            f"on line {earlier[0]}",
            "Use one decimal mark throughout.",
        )
    if needs_point:
        return "."
    if needs_comma or (delimiter == ";" and not any("." in cell for _, _, cell in cells)):
        return ","
    line, column, cell = with_comma[0]
    raise InputError(
        _place(line, column),
        f"the comma in {short_repr(cell)} may mark decimals or thousands",
        "Write decimal points, and no separators of thousands.",
    )


def _number(line: int, column: int, cell: str, mark: str) -> Fraction:
    if not cell:
        raise InputError(_place(line, column), "is empty", "Fill it in, or delete the row.")
    return rational(_plain(cell, mark) or cell, _place(line, column))


def _place(line: int, column: int) -> str:
    return f"line {line}, column {column + 1}"

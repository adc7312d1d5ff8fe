"""Microphone positions from a CSV file. What could be read in two ways is refused."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sparseroom.errors import InputError
from sparseroom.setup.headings import MILLIMETRE, axis_columns, axis_of, scales, words
from sparseroom.setup.row_checks import check_no_total, check_order

NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
MOST_BYTES = 2**20
DECIMAL_COMMAS = "split by semicolons if you use decimal commas"


class Row(NamedTuple):
    """A line's number, and its cells."""

    line: int
    cells: list[str]

    @property
    def numeric(self) -> list[int]:
        """The columns that hold numbers."""
        return [column for column, cell in enumerate(self.cells) if NUMBER.fullmatch(cell)]

    def cell(self, column: int) -> str:
        """A cell, which is empty if the row stops short of it."""
        return self.cells[column] if column < len(self.cells) else ""


def read_positions(path: Path, name: str | None = None) -> list[list[float]]:
    """Rows of x, y, z in metres, one for each channel, in the file's order.

    Cells may be split by semicolons, tabs, commas or spaces, and may have decimal commas.
    A header may name the columns and their unit, as in ``X (cm)``. Labels, titles and empty
    rows are passed over. Messages call the file ``name``, if that is given.
    """
    name = name or path.name
    if not path.is_file():
        raise InputError(f"there is no positions file '{path}'; put it beside the setup file")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"'{name}' is over 1 MB, too large for a list of microphones")
    text = path.read_text("utf-8-sig", errors="replace")  # only labels can hold other letters
    if "\0" in text:
        raise InputError(f"'{name}' is UTF-16 or a workbook; save it as CSV UTF-8")
    try:
        splits = {mark: _split(text, mark) for mark in ";\t|, "}
        mark = max(splits, key=lambda mark: _rows_of_numbers(splits[mark]))
        return _positions(splits[mark], text.splitlines(), spaced=mark == " ").tolist()
    except (InputError, csv.Error) as error:
        raise InputError(f"{name}: {error}") from None


def _split(text: str, delimiter: str) -> list[Row]:
    """The rows that are not empty. In a comment, numbers are dropped but words count."""
    if delimiter == " ":
        text = re.sub(r" (?=[(\[])", "", text)  # "x (cm)" is one cell
    lines = text.replace("−", "-").splitlines()
    bare = (line.removeprefix("# ") for line in lines)
    reader = csv.reader(bare, delimiter=delimiter, skipinitialspace=True)
    rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    commented = {number for number, line in enumerate(lines, 1) if line.startswith("# ")}
    return [row for row in rows if any(row.cells) and not (row.line in commented and row.numeric)]


def _rows_of_numbers(rows: list[Row]) -> list[int]:
    """How many rows hold three numbers and, to settle a tie, how many hold two."""
    return [sum(len(row.numeric) >= least for row in rows) for least in (3, 2)]


def _positions(rows: list[Row], lines: list[str], spaced: bool) -> np.ndarray:
    if [axis_of(row.cells[0]) for row in rows if len(row.numeric) >= 2][-3:] == [*"xyz"]:
        raise InputError("x, y and z are rows; transpose the table, so that each row is a channel")
    header, table = _header_and_table(rows)
    if header:
        headings = _headings(header, table)
        columns = axis_columns(headings)
        table = [row for row in table if set(columns) & set(row.numeric)]  # not a footer
    else:
        columns = _guess_columns(table)
        headings = [""] * max(len(row.cells) for row in table)
        _check_title([row for row in rows if row.line < table[0].line], columns, spaced)
    if not table:
        raise InputError("no row holds a position; give numbers under x, y and z")
    labels = [
        (heading, [row.cell(column) for row in table])
        for column, heading in enumerate(headings)
        if column not in columns
    ]
    positions = np.array([[_number(row, column) for column in columns] for row in table])
    names = [row.cell(0) if 0 not in columns else row.cell(max(columns) + 1) for row in table]
    check_no_total([row.line for row in table], positions, names)
    check_order(labels)
    in_table = {row.line for row in table}
    remarks = [text.strip() for line, text in enumerate(lines, 1) if line not in in_table]
    remarks += [cell for _, cells in labels for cell in cells]
    metres = scales([headings[column] for column in columns], remarks)
    if max(metres) == MILLIMETRE:
        _check_thousands(table, columns)
    return positions * metres


def _header_and_table(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The row that names x, y and z, with any rows of text under it; and the rows of numbers."""
    headers = [row for row in rows if set(map(axis_of, row.cells)) >= {*"xyz"}]
    top = headers[0].line if headers else 0
    first = next((row.line for row in rows if row.line > top and len(row.numeric) >= 2), None)
    if first is None:
        raise InputError("no row holds a position; give x, y and z in three columns")
    table = [row for row in rows if row.line >= first and row.numeric]
    for header in headers:
        if first < header.line < table[-1].line:
            raise InputError(f"line {header.line} starts a second table; keep only one")
    top = max((header.line for header in headers if header.line < first), default=first)
    return [row for row in rows if top <= row.line < first], table


def _headings(header: list[Row], table: list[Row]) -> list[str]:
    """Each column's heading, joined to what stands under it, such as a unit."""
    width = len(header[0].cells)
    for row in table:
        if row.numeric[-1] >= width:
            raise InputError(
                f"line {row.line} has more numbers than the header has columns; {DECIMAL_COMMAS}"
            )
    for row in header[1:]:
        if row.numeric:
            raise InputError(f"line {row.line} has only one number; give x, y and z, or delete it")
    wide = [row for row in header if sum(map(bool, row.cells)) > 1]  # not a title
    return [" ".join(row.cell(column) for row in wide).strip() for column in range(width)]


def _guess_columns(table: list[Row]) -> list[int]:
    """Without a header: three columns of numbers, perhaps after one that counts the channels."""
    columns = sorted({column for row in table for column in row.numeric})
    firsts = {row.cell(columns[0]) for row in table}
    counts = any(firsts == {str(i + first) for i in range(len(table))} for first in (0, 1))
    if len(columns) != 3 and not (len(columns) == 4 and counts):
        raise InputError(
            f"line {table[0].line} has {len(columns)} coordinates, not 3; "
            f"give a row for each channel under the header x, y, z, and {DECIMAL_COMMAS}"
        )
    return columns[-3:]


def _check_title(titles: list[Row], columns: list[int], spaced: bool) -> None:
    """Refuse a header that was not understood: it may give another order, or other coordinates.

    Text over each coordinate is a header; except between spaces, where any title looks so.
    """
    for row in titles:
        axes = "".join(dict.fromkeys(w for w in words(" ".join(row.cells)) if w in {*"xyz"}))
        over_each = row is titles[-1] and all(row.cell(column) for column in columns)
        if (len(axes) > 1 and axes != "xyz") or (over_each and not spaced):
            raise InputError(
                f"line {row.line} looks like a header, but does not name three columns; "
                "head them x, y and z, split as the numbers are"
            )


def _check_thousands(table: list[Row], columns: list[int]) -> None:
    """In millimetres 1,700 may be 1700, unless another number shows the mark to be decimal."""
    cells = [(row.line, row.cell(column)) for row in table for column in columns]
    marked = [(line, cell) for line, cell in cells if {*".,"} & set(cell)]
    if marked and all(re.fullmatch(r"[+-]?[1-9][.,]\d{3}", cell) for _, cell in marked):
        line, cell = marked[0]
        raise InputError(
            f"line {line} has {cell!r} mm, which can be read in two ways; "
            "leave out thousands separators, or give a fourth decimal"
        )


def _number(row: Row, column: int) -> float:
    cell = row.cell(column)
    if not NUMBER.fullmatch(cell):
        raise InputError(f"line {row.line} has {cell!r} for a coordinate; give a plain number")
    return float(cell.replace(",", "."))

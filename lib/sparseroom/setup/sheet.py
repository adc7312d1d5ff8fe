"""Microphone positions from a CSV file, as people and their spreadsheets write them."""

import csv
import re
from pathlib import Path

from sparseroom.errors import InputError

Row = tuple[int, list[str]]  # the line's number, and its cells

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
HEADING = re.compile(r"(?:(?:mic|pos|position)[ _-]?)?([xyz])(?:[ _/(\[]+(?:in )?([a-z]+)[)\]]?)?")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
MOST_BYTES = 2**20


def read_positions(path: Path) -> list[list[float]]:
    """Rows of x, y, z in metres, one for each channel, in the file's order.

    Cells may be split by semicolons, tabs, commas or spaces, and may have decimal commas.
    A header may name the columns and their unit, as in ``X (cm)``. Labels, titles and empty
    rows are passed over.
    """
    if not path.is_file():
        raise InputError(f"there is no positions file '{path}'; put it beside the setup file")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"'{path.name}' is over 1 MB, too large for a list of microphones")
    text = path.read_text("utf-8-sig", errors="replace")  # only labels can hold other letters
    if "\0" in text:
        raise InputError(f"'{path.name}' is UTF-16 or a workbook; save it as CSV UTF-8")
    try:
        rows = max((_split(text, mark) for mark in ";\t|, "), key=_rows_of_numbers)
        return _positions(rows)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path.name}: {error}") from None


def _split(text: str, delimiter: str) -> list[Row]:
    lines = text.replace("−", "-").splitlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]


def _numeric(cells: list[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if NUMBER.fullmatch(cell)]


def _rows_of_numbers(rows: list[Row]) -> int:
    return sum(len(_numeric(cells)) >= 2 for _, cells in rows)


def _positions(rows: list[Row]) -> list[list[float]]:
    if len(_headings([cells[0] for _, cells in rows])) == 3:
        raise InputError("x, y and z are rows; transpose the table, so that each row is a channel")
    header = next((i for i, (_, cells) in enumerate(rows) if len(_headings(cells)) == 3), None)
    if header is None:
        start = next((i for i, (_, cells) in enumerate(rows) if len(_numeric(cells)) >= 2), None)
        if start is None:
            raise InputError("no row holds a position; give x, y and z in three columns")
        rows = rows[start:]
        columns = [(column, 1.0) for column in _guess_columns(rows)]
    else:
        columns = [_headings(rows[header][1])[axis] for axis in "xyz"]
        width, rows = len(rows[header][1]), rows[header + 1 :]
        _check_widths(rows, width)
    wanted = {column for column, _ in columns}
    rows = [row for row in rows if wanted & set(_numeric(row[1]))]  # not a footer
    _check_order([cells[0] for _, cells in rows if 0 not in wanted])
    return [[scale * _number(row, column) for column, scale in columns] for row in rows]


def _headings(cells: list[str]) -> dict[str, tuple[int, float]]:
    """For each axis that the cells name: its column, and the metres in its unit."""
    found = {}
    for column, cell in enumerate(cells):
        match = HEADING.fullmatch(cell.lower())
        if match:
            unit = (
                re.sub(r"met(re|er)s?$", "m", match[2] or "m")
                .replace("centi", "c")
                .replace("milli", "m")
            )
            if unit not in METRES:
                raise InputError(f"the heading {cell!r} has an unknown unit; use m, cm or mm")
            found[match[1]] = (column, METRES[unit])
    return found


def _guess_columns(rows: list[Row]) -> list[int]:
    """Without a header: three columns of numbers, perhaps after one that counts the channels."""
    rows = [row for row in rows if _numeric(row[1])]
    columns = sorted({column for _, cells in rows for column in _numeric(cells)})
    labels = [cells[columns[0]] for _, cells in rows]
    counts = any(labels == [str(i) for i in range(first, first + len(rows))] for first in (0, 1))
    if len(columns) != 3 + counts:
        raise InputError(
            f"line {rows[0][0]} has {len(columns) - counts} coordinates, not 3; "
            "give a row for each channel under the header x, y, z, "
            "and split by semicolons if you use decimal commas"
        )
    return columns[-3:]


def _check_widths(rows: list[Row], width: int) -> None:
    for line, cells in rows:
        if any(column >= width for column in _numeric(cells)):
            raise InputError(
                f"line {line} has more numbers than the header has columns; "
                "split by semicolons if you use decimal commas"
            )


def _check_order(labels: list[str]) -> None:
    """Rows are channels, so channel numbers in another order would leave two readings."""
    if labels and all(label.isdecimal() for label in labels) and labels != sorted(labels, key=int):
        raise InputError(f"the rows are numbered {', '.join(labels)}; sort them by channel")


def _number(row: Row, column: int) -> float:
    line, cells = row
    cell = cells[column] if column < len(cells) else ""
    if not NUMBER.fullmatch(cell):
        raise InputError(f"line {line} has {cell!r} for a coordinate; give a plain number")
    return float(cell.replace(",", "."))

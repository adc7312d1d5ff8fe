"""Refusals of a sheet whose rows are not simply its channels, in order."""

import re

import numpy as np

from sparseroom.errors import InputError
from sparseroom.setup.headings import words

CHANNEL_WORDS = {"channel", "chan", "ch", "track", "input"}
NUMBERING_WORDS = CHANNEL_WORDS | {
    *("mic", "microphone", "m", "capsule", "name", "label"),
    *("number", "no", "nr", "n", "id", "index"),
}
TOTAL_WORDS = {"total", "totals", "grand", "subtotal", "sum", "mean", "average", "avg", "centroid"}


def check_order(labels: list[tuple[str, list[str]]]) -> None:
    """Rows are channels, so numbers in another order would leave two readings.

    Args:
        labels: The heading and the cells of each column that is not a coordinate.
    """
    numberings = [column for column in labels if _is_numbering(*column)]
    channels = [column for column in numberings if CHANNEL_WORDS & set(words(column[0]))]
    for _, cells in channels or numberings:  # mic 3 may well be plugged into channel 1
        numbers = _numbers_in(cells)
        if numbers != sorted(set(numbers)):
            raise InputError(
                f"the rows are numbered {', '.join(map(str, numbers))}; "
                "sort them by channel, and number them so"
            )


def check_no_total(lines: list[int], positions: np.ndarray, labels: list[str]) -> None:
    """Refuse a row that sums up the others, whether its label or its numbers show it."""
    for line, label in zip(lines, labels, strict=True):
        if words(label) and set(words(label)) <= TOTAL_WORDS:
            raise InputError(f"line {line}, {label!r}, is not a microphone; delete that row")
    others, last = positions[:-1], positions[-1]
    # At a square's corner or a ring's centre a microphone is such a sum too, but through zeros.
    piled_up = len(others) > 2 and (others > 0).all(axis=0).any()
    if piled_up and np.allclose(others.sum(axis=0), last):
        raise InputError(f"line {lines[-1]} is the total of the rows above it; delete that row")


def _numbers_in(cells: list[str]) -> list[int]:
    """The first whole number in each cell that has one."""
    found = (re.match(r"\D*(\d{1,9})(?![.,]?\d)", cell) for cell in cells)
    return [int(match[1]) for match in found if match]


def _is_numbering(heading: str, cells: list[str]) -> bool:
    """Whether a column counts the rows, by its words or by its numbers. Gains do neither."""
    numbers = sorted(_numbers_in(cells))
    counts = any(numbers == list(range(first, first + len(cells))) for first in (0, 1))
    return bool(numbers) and (counts or set(words(" ".join([heading, *cells]))) <= NUMBERING_WORDS)

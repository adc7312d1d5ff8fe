"""Cut the time-frequency plane into batches that are small enough to stay in the cache."""

from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from sparseroom.solvers.structures import Frames, Structure

BATCH_SIZE = 2**17  # numbers in a batch's working arrays
MOST_TIMES = 128  # blocks along time in one batch


class Tile(NamedTuple):
    """Where a batch lies in the spectra."""

    bins: np.ndarray  # (groups, bins in a block)
    frames: slice
    length: int  # frames in a block


def tiles(structure: Structure, shape: tuple[int, ...], frames: int) -> Iterator[Tile]:
    """Cover the time-frequency plane with batches, each of blocks of one shape."""
    bins, mics, atoms = shape
    length = min(structure.size or frames, frames) if isinstance(structure, Frames) else 1
    whole, stride = frames - frames % length, length * MOST_TIMES
    spans = [
        (slice(start, min(start + stride, whole)), length) for start in range(0, whole, stride)
    ]
    if whole < frames:
        spans.append((slice(whole, frames), frames - whole))
    for groups, (span, length) in product(_groups_by_size(structure, bins), spans):
        times, width = (span.stop - span.start) // length, groups.shape[1]
        # One group needs γ and C or X at each time. Its φφᴴ are only read, so they count less.
        numbers = times * (atoms + width * mics * max(mics, length)) + width * mics**2 * atoms // 8
        at_once = max(1, BATCH_SIZE // numbers)
        for start in range(0, len(groups), at_once):
            yield Tile(groups[start : start + at_once], span, length)


def _groups_by_size(structure: Structure, bins: int) -> list[np.ndarray]:
    """The structure's groups of bins, stacked into one ``(groups, size)`` array for each size."""
    ordered = sorted(structure.groups(bins), key=len)
    return [np.array(list(same)) for _, same in groupby(ordered, key=len)]

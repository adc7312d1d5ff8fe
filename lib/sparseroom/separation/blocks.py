"""Work through a recording in overlapping blocks, so that its length does not matter."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from sparseroom.limits import FS
from sparseroom.parallel import in_threads
from sparseroom.separation.plan import Separator

BLOCK_SECONDS = 10.0
MARGIN_SECONDS = 0.5  # heard on each side of a block and then dropped; longer than most echoes
FADE_SECONDS = 0.05


def spans(length: int, fs: int) -> list[tuple[int, int]]:
    """Where blocks of equal length start and end, in samples."""
    count = int(np.ceil(length / fs / BLOCK_SECONDS))
    return list(pairwise(np.linspace(0, length, count + 1).round().astype(int).tolist()))


def in_blocks(
    process: Callable[[int, int], np.ndarray], length: int, fs: int
) -> Iterator[np.ndarray]:
    """Successive stretches of ``process(0, length)``, which takes a first sample and an end."""
    margin, fade = round(MARGIN_SECONDS * fs), round(FADE_SECONDS * fs)

    def one_block(edges: tuple[int, int]) -> np.ndarray:
        start, stop = edges
        first = max(start - margin, 0)
        return process(first, min(stop + margin, length))[:, start - first : stop + fade - first]

    edges = spans(length, fs)
    ramp, overhang = np.linspace(0, 1, fade, dtype=np.float32), None
    for (start, stop), block in zip(edges, in_threads(one_block, edges), strict=True):
        if overhang is not None:
            block = np.hstack([overhang + ramp * (block[:, :fade] - overhang), block[:, fade:]])
        overhang = block[:, stop - start :]
        yield block[:, : stop - start]


def in_one_go(separator: Separator, audio: np.ndarray) -> np.ndarray:
    """The sources in audio that is held in memory, at the working rate."""
    blocks = in_blocks(lambda a, b: separator(audio[:, a:b], a / FS), audio.shape[1], FS)
    return np.hstack([*blocks])

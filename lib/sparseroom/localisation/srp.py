"""Places worth testing round a wide array, by the steered response power (SRP-PHAT).

A wide array's focus is centimetres across, and no lattice that fine can be searched. So each pair's
cross-correlation is widened, by a running maximum, to the delays that one cell of a coarse lattice
spans. The best cell is then split, again and again.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy import fft, ndimage

from sparseroom.arrays import OpenArray
from sparseroom.geometry import unit
from sparseroom.limits import FS
from sparseroom.localisation.onsets import Onsets

REACH = np.array([3.0, 3.0, 1.5])  # metres beyond the microphones that are searched
LATTICE_POINTS = 60_000
MOST_SEGMENTS = 128
SEGMENT = 8  # frames, or 64 ms, in which one talker often leads
UPSAMPLING = 2  # of the correlations, for paths to the nearest centimetre


@dataclass(frozen=True, eq=False)
class SrpPhat:
    """The sum, over the pairs of microphones, of their GCC-PHAT at a place's delays.

    Attributes:
        array: The microphones.
        correlations: ``(pairs, lags, segments)``, with lag 0 in the middle.
    """

    array: OpenArray
    correlations: np.ndarray

    @classmethod
    def of(cls, onsets: Onsets, weights: np.ndarray) -> Self:
        """The correlations of the onsets, which count by ``weights`` ``(bins, onsets)``.

        Of a long recording, the segments with the most weight are kept.
        """
        array, spacing = onsets.array, onsets.frequencies[1] - onsets.frequencies[0]
        assert isinstance(array, OpenArray)
        phases = unit((onsets.colouring @ onsets.points)[..., None])[..., 0]
        weights = weights * onsets.points.any(axis=1)
        segments = onsets.frames // SEGMENT
        kept = np.argsort(-np.bincount(segments.ravel(), weights.ravel()))[:MOST_SEGMENTS]
        bins = np.rint(onsets.frequencies / spacing).astype(int)[:, None]
        size = round(UPSAMPLING * FS / spacing)
        reach = int(UPSAMPLING * FS * array.aperture / array.speed_of_sound) + 1

        def correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            cross = np.zeros((size // 2 + 1, segments.max() + 1), np.complex64)
            np.add.at(cross, (bins, segments), np.complex64(weights * first * second.conj()))
            return fft.irfft(cross[:, kept], axis=0).take(range(-reach, reach + 1), 0, mode="wrap")

        pairs = combinations(phases.swapaxes(0, 1), 2)
        return cls(array, np.stack([correlation(*pair) for pair in pairs]))

    def at(self, places: np.ndarray, cell: float = 0.0) -> Iterator[np.ndarray]:
        """Each pair's highest correlation ``(n, segments)`` within a cell round each place.

        Places are ``(n, segments, 3)``, or ``(n, 1, 3)`` if all segments share them.
        """
        lags_per_metre = UPSAMPLING * FS / self.array.speed_of_sound
        paths = self.array.paths(places.reshape(-1, 3)).reshape(-1, *places.shape[:-1])
        width = 2 * round(0.6 * cell * lags_per_metre) + 1
        for (first, second), values in zip(combinations(paths, 2), self.correlations, strict=True):
            lags = np.rint((first - second) * lags_per_metre).astype(int) + len(values) // 2
            widened = ndimage.maximum_filter1d(values, width, axis=0)
            yield (
                widened[lags[:, 0]] if lags.shape[1] == 1 else np.take_along_axis(widened, lags, 0)
            )

    def peaks(self, height: float | None) -> np.ndarray:
        """For each segment, the place with the highest power: ``(segments, 3)``."""
        places, cell = lattice(self.array, height)
        free = [True, True, height is None]
        best = places[np.argmax(sum(self.at(places[:, None], cell)), axis=0)]
        offsets = np.unique((np.indices((9, 9, 9)).reshape(3, -1).T - 4) * free, axis=0)
        while cell > 0.01:
            cell /= 1.6
            trials = best + cell * offsets[:, None]  # (offsets, segments, 3)
            best = trials[np.argmax(sum(self.at(trials, cell)), axis=0), np.arange(len(best))]
        return best


def lattice(array: OpenArray, height: float | None) -> tuple[np.ndarray, float]:
    """Places ``(n, 3)`` all round a wide array, and the metres from one to the next."""
    low, high = array.mics.min(axis=0) - REACH, array.mics.max(axis=0) + REACH
    free = np.array([True, True, height is None])
    cell = max((np.prod((high - low)[free]) / LATTICE_POINTS) ** (1 / free.sum()), 0.1)
    ticks = [np.arange(start, stop, cell) for start, stop in zip(low, high, strict=True)]
    ticks[2] = ticks[2] if height is None else np.array([height])
    return np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 3) - array.centre, cell

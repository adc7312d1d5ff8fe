"""The search with no geometry: a place is a delay and a gain for each channel.

No lattice of such places can be searched, so the recording proposes its own. In a tenth of a second
one talker often leads, and the peaks of that segment's relative impulse responses are their place.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft, sparse

from sparseroom.arrays import UnknownArray
from sparseroom.geometry import SPEED_OF_SOUND, unit
from sparseroom.limits import FS
from sparseroom.localisation.onsets import Onsets
from sparseroom.localisation.srp import MOST_SEGMENTS
from sparseroom.spatial.covariance import TINY, power

SEGMENT = 12  # frames, or 0.1 s
UPSAMPLING = 4  # of a response, whose peak is then placed between the taps by a parabola
PEAK_WIDTH = 8 * UPSAMPLING  # taps, or 0.5 ms, in which a peak's side lobes lie
ROUNDS = 2  # of regression on a beam, each of which is steered better than the last
# The last five were tuned on simulated meetings round rings, phones, lapels and coincident pairs.
RANGE = 0.7  # metres from a talker to the microphones, at which a path changes fastest in practice
EARLIER = 0.6  # of the highest peak, from which an earlier one is taken for the direct wave
AGREEING = 0.75  # of the pairs of channels, by weight, whose delays must agree
COINCIDENT = 0.01  # metres of path, under which only the gains can tell talkers apart
METRES_PER_GAIN = (0.25, 0.45)  # for spaced microphones, whose gains waver; and for coincident ones


@dataclass(frozen=True, eq=False)
class ByDelays:
    """The :class:`~sparseroom.localisation.search.Search` round an array of unknown geometry."""

    array: UnknownArray
    exhaustive = False

    def candidates(self, onsets: Onsets, weights: np.ndarray) -> np.ndarray:
        """A place for each of the segments with the most weight.

        The channels are regressed first on the segment's loudest one, and then on a beam.
        """
        weights = weights * onsets.points.any(axis=1)
        segments = onsets.frames // SEGMENT
        kept = np.argsort(-np.bincount(segments.ravel(), weights.ravel()))[:MOST_SEGMENTS]
        f, n = np.nonzero(np.isin(segments, kept) & (weights > 0))
        s = np.searchsorted(np.sort(kept), segments[f, n])
        cells, rows = (len(weights), len(kept)), np.arange(len(f))
        sums = sparse.csr_array(
            (np.float32(weights[f, n]), (f * len(kept) + s, rows)), (np.prod(cells), len(f))
        )

        def pooled(values: np.ndarray) -> np.ndarray:
            """From a row for each onset to ``(bins, channels, segments)``."""
            return (sums @ values).reshape(*cells, -1).mT

        x = unit((onsets.colouring @ onsets.points)[f, :, n])
        y = unit(x[rows, pooled(power(x)).sum(axis=0).argmax(axis=0)[s], None])
        first = direct_waves(pooled(x * y.conj()), onsets.frequencies)
        y = np.vecdot(onsets.waves(first)[f, s], onsets.points[f, :, n])[:, None]
        return direct_waves(pooled(x * y.conj()), onsets.frequencies)

    def climb(self, onsets: Onsets, place: np.ndarray, C: np.ndarray, step: float) -> np.ndarray:
        """The direct wave in the regression ``C a`` of the channels on a beam. No step is taken."""
        for _ in range(ROUNDS):
            a = onsets.waves(place[None]).mT
            scales = np.linalg.norm(onsets.colouring @ a, axis=1, keepdims=True) + TINY
            place = direct_waves(onsets.colouring @ (C @ a) / scales, onsets.frequencies)[0]
        return place

    def shift(self, first: np.ndarray, second: np.ndarray) -> float:
        return shift_between(first, second, self.array.spacings)


def direct_waves(responses: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """The delay and the height of each channel's first large peak, against the strongest one.

    Args:
        responses: Transfer functions, ``(bins, channels, n)``.
        frequencies: Of those bins, evenly spaced.

    Returns:
        Places, ``(n, 2 · channels)``.
    """
    spacing = frequencies[1] - frequencies[0]
    size = round(UPSAMPLING * FS / spacing)
    spectra = np.zeros((*responses.T.shape[:2], size // 2 + 1), np.complex64)
    spectra[..., np.rint(frequencies / spacing).astype(int)] = responses.T
    taps = fft.fftshift(fft.irfft(spectra), axes=-1)
    heights = abs(taps[..., 1:-1])
    first = np.argmax(heights >= EARLIER * heights.max(axis=-1, keepdims=True), axis=-1)
    near = (first[..., None] + np.arange(PEAK_WIDTH)).clip(max=heights.shape[-1] - 1)
    peaks = 1 + near[..., :1] + np.take_along_axis(heights, near, -1).argmax(-1, keepdims=True)
    before, gains, after = np.unstack(
        np.take_along_axis(taps, peaks + np.arange(-1, 2), -1), axis=-1
    )
    vertices = (before - after) / (2 * (before - 2 * gains + after) + TINY)
    delays = (peaks[..., 0] + vertices) / (UPSAMPLING * FS)
    strongest = np.arange(len(gains)), abs(gains).argmax(axis=1), None
    return np.hstack([delays - delays[strongest], gains / (gains[strongest] + TINY)])


def shift_between(first: np.ndarray, second: np.ndarray, spacings: np.ndarray) -> float:
    """How far, in metres, a talker at a table must move to sound as if at the second place.

    The pairs of channels that differ most are passed over: a faint channel's peak may be an echo.

    Args:
        first: A place, ``(2 · channels,)``.
        second: Another.
        spacings: The metres between the microphones, ``(channels, channels)``.
    """
    (delays, gains), (other_delays, other_gains) = np.split(first, 2), np.split(second, 2)
    change, heard = SPEED_OF_SOUND * (delays - other_delays), abs(gains * other_gains) ** 0.5 + TINY
    pairs = np.triu_indices(len(gains), 1)
    shifts = (abs(change[:, None] - change) / np.minimum(spacings / RANGE, 2))[pairs]
    weights = np.outer(heard, heard)[pairs]
    by_delay = np.quantile(shifts, AGREEING, weights=weights, method="inverted_cdf")
    coincidence = np.exp(-np.average(SPEED_OF_SOUND * abs(delays), weights=heard**4) / COINCIDENT)
    angle = np.arccos(min(abs(unit(gains) @ unit(other_gains)), 1))
    return float(max(by_delay, np.interp(coincidence, [0, 1], METRES_PER_GAIN) * angle))

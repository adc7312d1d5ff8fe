"""The onsets of sounds, where the direct path dominates, and their likelihood ratios."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from sparseroom.arrays import Array, OpenArray
from sparseroom.geometry import unit
from sparseroom.kernels import kernel
from sparseroom.limits import FS, MOST_MICS
from sparseroom.localisation.places import is_wide
from sparseroom.parallel import BAND_SIZE, in_threads
from sparseroom.spatial import diffuse_whitener, likelihood_ratio, relative_transfer_functions
from sparseroom.spatial.covariance import TINY
from sparseroom.spatial.transforms import analyse
from sparseroom.stft import Stft

HOP = 128  # samples from one frame to the next
BAND = (300.0, 7000.0)  # Hz: below, rooms hum; above, converters' filters differ
ONSET_SHARE = 0.25  # of each bin's frames, at most; this and the next bound the work
MOST_ONSETS = 500
NOISE_SWING = 3.0  # times its lowest tenth, by which steady noise hardly ever exceeds that
LEAST_RISE = 2.0  # an onset doubles the power, so the new sound is at least as strong as the old
PRIOR_ONSETS = 2  # that the direct wave counts for, in a transfer function
MOMENT = 640  # samples, or 40 ms


@dataclass(frozen=True, eq=False)
class Onsets:
    """The time-frequency points where the sound grows fastest, before its reflections arrive.

    Ears use the same fact, which is known as the precedence effect.

    Attributes:
        array: The microphones.
        frequencies: ``(bins,)``, in hertz.
        whitener: Makes diffuse sound white, ``(bins, channels, channels)``.
        points: Whitened, normalised observation vectors x̃, ``(bins, channels, onsets)``. Those
            that rise too little are zero, and come last.
        above_noise: The same, with all that are above the noise. They hold more echoes, which would
            upset a count, and more speech, which steadies a direction.
        frames: When each came, ``(bins, onsets)``.
        length: The number of frames in the recording.
        hop: Samples from one frame to the next.
    """

    array: Array
    frequencies: np.ndarray
    whitener: np.ndarray
    points: np.ndarray
    above_noise: np.ndarray
    frames: np.ndarray
    length: int
    hop: int

    @classmethod
    def find(cls, audio: np.ndarray, array: Array, *, hop: int = HOP) -> Self:
        """Pick the onsets of a recording.

        Args:
            audio: ``(channels, samples)`` at 16 kHz, with an RMS near 1.
            array: The microphones.
            hop: Samples from one frame to the next, 128 or 256.

        Returns:
            The onsets from 300 Hz to 7 kHz.
        """
        # A window has to be several times as long as sound takes to cross the array.
        size = 512 if array.aperture < 2 else 1024
        stft = Stft(size, size // hop)
        frequencies = stft.frequencies(FS)
        band = (frequencies > BAND[0]) & (frequencies < BAND[1])
        spectra, frequencies = analyse(stft, audio, band), frequencies[band]
        levels = np.sqrt(np.vecdot(spectra, spectra).real + TINY)  # (bins, channels)
        if isinstance(array, OpenArray):  # its microphones should be equally loud
            spectra /= levels.mean(axis=0)[:, None]
        filled = levels.mean(axis=1) >= 1e-4 * levels.mean(axis=1).max()  # not cut by a resampler

        rise = rises(np.vecdot(spectra.mT, spectra.mT).real, array.channels) * filled[:, None]
        length = rise.shape[1]
        frames = np.argsort(-rise, axis=1)[
            :, : min(int(np.ceil(ONSET_SHARE * length)), MOST_ONSETS)
        ]
        rise = np.take_along_axis(rise, frames, axis=1)[:, None]
        points = np.take_along_axis(spectra, frames[:, None], axis=2) * (rise > 0)
        del spectra
        if isinstance(array, OpenArray) and is_wide(
            array
        ):  # the nearest microphone would drown the others
            points = unit(points[..., None])[..., 0]
        W = diffuse_whitener(array.diffuse_covariance(frequencies))
        above_noise = unit(W @ points, axis=1)
        points = above_noise * (rise > LEAST_RISE)
        return cls(array, frequencies, W, points, above_noise, frames, length, hop)

    def trimmed(self) -> Self:
        """The same onsets, without the zeros that come last in every bin."""
        kept = np.s_[..., : max(self.counts.max(), 1)]
        points, above_noise = np.ascontiguousarray(self.points[kept]), self.above_noise[kept]
        return replace(self, points=points, above_noise=above_noise, frames=self.frames[kept])

    @cached_property
    def counts(self) -> np.ndarray:
        """How many onsets each bin has."""
        return self.points.any(axis=1).sum(axis=1)

    @cached_property
    def colouring(self) -> np.ndarray:
        """The inverse of the whitener."""
        return np.linalg.inv(self.whitener)

    def waves(self, places: np.ndarray, bins: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The whitened unit steering vectors a of ``(places, 3)``, ``(bins, places, channels)``."""
        steering = self.array.steering(self.frequencies[bins], places)
        return unit(self.whitener[bins] @ steering, axis=1).mT

    def ratios(self, waves: np.ndarray) -> np.ndarray:
        """Each onset's likelihood ratio for each unit vector, ``(bins, waves, onsets)``."""
        return likelihood_ratio(waves.conj() @ self.points, self.array.channels)

    def log_likelihood_ratios(
        self, places: np.ndarray, background: np.ndarray | float = 1.0, *, most: float = 1e3
    ) -> np.ndarray:
        """Each frame's log-likelihood ratio for a source at each place, averaged over 40 ms.

        It is the sum of ``log((1 + LR / background) / 2)`` over the frame's onsets. Each has an
        even chance of belonging to the background, so none can count for less than -log 2.

        Args:
            places: ``(places, 3)``, in metres from the array's centre.
            background: Each onset's likelihood ratio ``(bins, onsets)`` under the null hypothesis.
                For diffuse sound it is 1.
            most: The most that one onset may add. No onset reaches the default.

        Returns:
            ``(frames, places)``.
        """
        scales = np.broadcast_to(np.float32(0.5) / background, self.frames.shape)[..., None]
        waves = self.waves(places).conj().mT
        step = max(BAND_SIZE // scales[0].size // len(places), 1)  # bins at a time

        def of_band(band: range) -> np.ndarray:
            total = np.zeros((self.length, len(places)), np.float32)
            for first in band[::step]:
                f = slice(first, min(first + step, band.stop))
                n = slice(self.counts[f].max())
                terms = likelihood_ratio(self.points[f, :, n].mT @ waves[f], self.array.channels)
                terms *= scales[f, n]
                terms += 0.5
                _add_to_frames(
                    total, np.log(terms, out=terms), self.frames[f], self.counts[f], most
                )
            return total

        middle = len(waves) // 2
        total = sum(in_threads(of_band, [range(middle), range(middle, len(waves))]))
        return ndimage.uniform_filter1d(total, MOMENT // self.hop, axis=0)

    def transfer_functions(self, place: np.ndarray, frames: np.ndarray) -> np.ndarray:
        """The whitened relative transfer function ``(bins, 1, channels)`` of a place's frames.

        The direct wave joins the onsets, and so decides in the bins that have next to none.
        """
        direct = self.waves(place[None])
        ratios = self.ratios(direct)
        weights = frames[self.frames][:, None] * ratios / (1 + ratios)
        return relative_transfer_functions(
            np.concatenate([self.points, direct.mT], axis=2),
            np.pad(weights, [(0, 0), (0, 0), (0, 1)], constant_values=PRIOR_ONSETS),
        )


@kernel
def _add_to_frames(
    total: np.ndarray, terms: np.ndarray, frames: np.ndarray, counts: np.ndarray, most: float
) -> None:
    """Add each onset's terms ``(bins, onsets, places)``, capped, to the row of its frame."""
    cap = np.float32(most)
    for f in range(len(terms)):
        for n in range(counts[f]):
            row, own = total[frames[f, n]], terms[f, n]
            for p in range(len(row)):
                row[p] += min(own[p], cap)


def rises(now: np.ndarray, channels: int = 1) -> np.ndarray:
    """Powers ``(bins, frames)`` over the mean of those just before; 0 if lost in noise."""
    before = np.zeros_like(now)
    for t in range(2, now.shape[1]):  # the frame before overlaps this one too much to count
        before[:, t] = 0.8 * before[:, t - 1] + 0.2 * now[:, t - 2]
    smooth = ndimage.uniform_filter(now, (5, 9))
    swing = NOISE_SWING * min(MOST_MICS / channels, 1)  # a large sphere's noise averages out
    noise = (1 + swing) * np.quantile(smooth, 0.1, axis=1, keepdims=True)
    return now / (before + noise + TINY) * (smooth > noise)

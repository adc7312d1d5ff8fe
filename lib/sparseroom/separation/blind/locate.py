"""Locate talkers by the onsets of their speech, which the direct wave has to itself."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
from scipy import ndimage

from sparseroom.geometry import unit
from sparseroom.parallel import in_threads
from sparseroom.separation.blind.direct import OpenArray, diffuse_whitener
from sparseroom.separation.blind.moments import TINY, analyse, power
from sparseroom.separation.blind.places import NEIGHBOURS, WIDE, fold
from sparseroom.separation.odds import odds
from sparseroom.separation.plan import FS
from sparseroom.stft import Stft

BAND = (300.0, 7000.0)  # Hz
ONSET_SHARE = 0.25  # of each bin's frames
ABOVE_NOISE = 4.0  # steady noise, once smoothed, hardly ever exceeds its lowest tenth by this much
MOMENT = 5  # frames, or 40 ms
CLEAR_WIN = 2.5  # times the evidence for every earlier talker


@dataclass(frozen=True, eq=False)
class Onsets:
    """The points where the sound grows fastest, and reflections have not yet caught up.

    Attributes:
        array: The microphones.
        frequencies: ``(bins,)``, in hertz.
        points: ``(bins, channels, onsets)``. Those lost in noise are zero, and come last.
        frames: When each came, ``(bins, onsets)``.
        length: The number of frames in the recording.
    """

    array: OpenArray
    frequencies: np.ndarray
    points: np.ndarray
    frames: np.ndarray
    length: int

    @classmethod
    def find(cls, audio: np.ndarray, array: OpenArray) -> Self:
        """Pick the onsets of ``(channels, samples)`` at 16 kHz, and even out the gains."""
        # A window has to be several times as long as sound takes to cross the array.
        stft = Stft(512, overlap=4) if array.aperture < 2 else Stft(1024, overlap=8)
        frequencies, spectra = stft.frequencies(FS), analyse(stft, audio)
        levels = np.sqrt(np.vecdot(spectra, spectra).real + TINY)  # (bins, channels)
        filled = levels.mean(axis=1) >= 1e-4 * levels.mean(axis=1).max()  # not cut by a resampler
        kept = (frequencies > BAND[0]) & (frequencies < BAND[1]) & filled
        kept[np.searchsorted(frequencies, BAND[0])] = True
        spectra = spectra[kept]
        spectra /= levels[kept].mean(axis=0)[:, None]

        now = power(spectra).sum(axis=1)  # (bins, frames)
        late = np.pad(now, [(0, 0), (2, 0)])[:, :-2]  # by two frames, which overlap this one
        before = np.array([*accumulate(late.T, lambda mean, new: 0.8 * mean + 0.2 * new)]).T
        smooth = ndimage.uniform_filter(now, (5, 9))
        noise = np.quantile(smooth, 0.1, axis=1, keepdims=True)
        rise = now / (before + ABOVE_NOISE * noise + TINY) * (smooth > ABOVE_NOISE * noise)
        frames = np.argsort(-rise, axis=1)[:, : int(np.ceil(ONSET_SHARE * now.shape[1]))]
        heard = np.take_along_axis(rise, frames, axis=1) > 0
        points = np.take_along_axis(spectra, frames[:, None], axis=2) * heard[:, None]
        if array.aperture >= WIDE:  # the nearest microphone would drown the others
            points = unit(points[..., None])[..., 0]
        return cls(array, frequencies[kept], points, frames, now.shape[1])

    @cached_property
    def whitened(self) -> tuple[np.ndarray, np.ndarray]:
        """The matrices that whiten diffuse sound, and the points as unit vectors after them."""
        W = diffuse_whitener(self.array.diffuse_covariance(self.frequencies))
        return W, unit(W @ self.points, axis=1)

    def evidence(self, places: np.ndarray) -> np.ndarray:
        """The log odds ``(frames, places)`` that a place is heard, summed over 40 ms of onsets.

        Each onset has an even chance of being diffuse, which bounds what one can say against.
        """
        (W, points), heard = self.whitened, self.points.any(axis=1).sum(axis=1)

        def of_band(bins: np.ndarray) -> np.ndarray:
            steering = self.array.steering(self.frequencies[bins], places)
            total = np.zeros((self.length, len(places)), np.float32)
            for f, atoms in zip(bins, unit(W[bins] @ steering, axis=1).conj(), strict=True):
                ratios = odds(points[f, :, : heard[f]].T @ atoms, len(atoms))
                total[self.frames[f, : heard[f]]] += np.log(0.5 + 0.5 * ratios)
            return total

        total = np.zeros((self.length, len(places)), np.float32)
        for part in in_threads(of_band, np.array_split(np.arange(len(W)), 4)):
            total += part
        return ndimage.uniform_filter1d(total, MOMENT, axis=0)


def rank(evidence: np.ndarray, count: int) -> list[int]:
    """Pick in turn, from ``(frames, places)``, the place that gains most by its clear wins."""
    chosen: list[int] = []
    rival = np.zeros(len(evidence), np.float32)
    for _ in range(count):
        gains = np.maximum(evidence - CLEAR_WIN * rival[:, None], 0).sum(axis=0)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        rival = np.maximum(rival, evidence[:, chosen[-1]])
    return chosen


def refine(onsets: Onsets, places: np.ndarray, height: float | None = None) -> np.ndarray:
    """Move each of ``(talkers, 3)`` off the grid, to where its own frames are likeliest."""
    wide = onsets.array.aperture >= WIDE
    level = wide and height is not None
    each = np.arange(len(places))
    for step in (0.02, 0.01, 0.005) if wide else (0.1, 0.1, 0.05, 0.025):  # metres
        trials = places[:, None] + step * NEIGHBOURS * [1, 1, not level]
        trials = trials if level else fold(onsets.array, trials)
        evidence = onsets.evidence(trials.reshape(-1, 3)).reshape(onsets.length, len(places), -1)
        own = owners(evidence[:, :, len(NEIGHBOURS) // 2])
        totals = np.einsum("tk,tkn->kn", own, evidence)
        totals[:, len(NEIGHBOURS) // 2] += 1e-3  # with no evidence, stay
        places = trials[each, totals.argmax(axis=1)]
    return places


def owners(evidence: np.ndarray) -> np.ndarray:
    """Whether a talker has the most evidence in a frame, and any: ``(frames, talkers)``."""
    return (evidence == evidence.max(axis=1, keepdims=True)) & (evidence > 0)

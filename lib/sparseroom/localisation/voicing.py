"""Tell speech from other sound by its harmonicity, the auditory structure of Asaei et al.

A vowel's spectrum ripples, with a crest at each multiple of the pitch, and the pitch glides. Noise
and knocks have no such ripple. A hum has one, and so has a strong echo, but theirs stands still.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from sparseroom.geometry import unit
from sparseroom.limits import FS
from sparseroom.spatial.covariance import TINY, power
from sparseroom.stft import Stft

STFT = Stft(1024, overlap=4)  # long enough to part the harmonics of a deep voice
FRAME_SECONDS = STFT.hop / FS
FREQUENCIES = STFT.frequencies(FS)[:128]  # up to 2 kHz, where harmonics are strong and move slowly
PITCHES = np.geomspace(70, 420, 155)  # Hz, 1.2 % apart
HARMONICS = np.float32(FREQUENCIES / PITCHES[:, None])  # each bin's harmonic number, for each pitch
TAPERS = np.clip(2 - HARMONICS / 10, 0, 1) * (
    HARMONICS > 0.6
)  # a glide smears those past the tenth
COMBS = TAPERS * np.cos(2 * np.pi * HARMONICS)
WIDEST = 27  # bins between the harmonics of the highest pitch
GLIDE = 4  # steps of pitch from one frame to the next
VOWEL = 9  # frames, or 0.14 s
VOICED = 0.37  # tuned on separated voices, fans, knocks and recorded noises


@dataclass(frozen=True, eq=False)
class Voicing:
    """When a sound is voiced, and at what pitch.

    Attributes:
        spectrogram: Its power in the harmonics' band, ``(bins, frames)``.
        scores: Its :func:`harmonicity`, ``(frames, pitches)``.
    """

    spectrogram: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, signal: np.ndarray) -> Self:
        """The voicing of ``(samples,)`` at 16 kHz."""
        spectrogram = spectrogram_of(signal)
        return cls(spectrogram, harmonicity(spectrogram))

    @cached_property
    def voiced(self) -> np.ndarray:
        """Whether each frame is voiced."""
        return self.scores.max(axis=1) > VOICED

    def stronger_than(self, other: np.ndarray) -> np.ndarray:
        """The voiced frames in which the sound, on its harmonics, exceeds another spectrogram."""
        own = self.spectrogram
        teeth = COMBS[self.scores.argmax(axis=1)].T.clip(0) ** 2
        weights = teeth * np.sqrt(own / (own.mean(axis=1, keepdims=True) + TINY))
        return self.voiced & (np.sum(weights * (own - other) / (own + other + TINY), axis=0) > 0)

    def unlike(self, other: "Voicing") -> np.ndarray:
        """The frames whose pitch the other sound does not have, and has not just had."""
        lately = ndimage.maximum_filter(other.scores, (VOWEL, 5), origin=(VOWEL // 2 - 1, 0))
        at_pitch = np.take_along_axis(lately, self.scores.argmax(axis=1)[:, None], axis=1)[:, 0]
        return self.scores.max(axis=1) - at_pitch > VOICED / 2.5


def spectrogram_of(signal: np.ndarray) -> np.ndarray:
    """The power of ``(samples,)`` in the harmonics' band, ``(bins, frames)``."""
    return np.ascontiguousarray(power(STFT.forward(signal)[: len(FREQUENCIES)]))


def loudness(spectrogram: np.ndarray) -> np.ndarray:
    """Each frame's power above 150 Hz, below which rumble would outweigh speech."""
    return spectrogram[FREQUENCIES > 150].sum(axis=0)


def ripple(spectrogram: np.ndarray) -> np.ndarray:
    """What is left of the log spectrum without its steady noise, its envelope and its colouring."""
    quiet = np.quantile(ndimage.uniform_filter1d(spectrogram, 5), 0.2, axis=1, keepdims=True)
    floor = 3 * quiet.clip(0) + 1e-3 * spectrogram.mean(axis=1, keepdims=True) + TINY
    levels = np.log1p(spectrogram / floor)
    # The tanh keeps one strong tone from passing for many harmonics.
    ripples = np.tanh(levels - ndimage.uniform_filter1d(levels, WIDEST, axis=0))
    depths = ndimage.uniform_filter1d(abs(ripples), WIDEST, axis=0)
    colouring = np.vecdot(ripples, depths) / (np.vecdot(depths, depths) + VOWEL / 2)
    return ripples - colouring[:, None] * depths


def harmonicity(spectrogram: np.ndarray) -> np.ndarray:
    """The ripple's correlation with each pitch's comb, along the best glide: frames, pitches."""
    ripples = ripple(spectrogram).T
    lengths = np.sqrt((ripples**2 + 0.1) @ TAPERS.T**2)  # a shallow ripple scores little
    matches = ripples @ unit(COMBS).T / lengths
    before = after = matches
    for _ in range(VOWEL // 2):
        before = matches + _within_glide(np.pad(before, [(1, 0), (0, 0)])[:-1])
        after = matches + _within_glide(np.pad(after, [(0, 1), (0, 0)])[1:])
    return (before + after - matches) / VOWEL


def _within_glide(scores: np.ndarray) -> np.ndarray:
    return ndimage.maximum_filter1d(scores, 2 * GLIDE + 1, axis=1)

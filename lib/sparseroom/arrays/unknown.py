"""Microphones of which nothing is known but what they recorded."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from sparseroom.geometry import SPEED_OF_SOUND, unit
from sparseroom.limits import FS
from sparseroom.stft import Stft

STFT = Stft(1024)
FALL = 0.5  # of the power 64 ms before, under which a point is taken for reverberation
REACH = 7  # bins on each side, or 110 Hz, over which a diffuse field's coherence changes little
HALF_COHERENT = 0.3  # wavelengths apart, at which sin(kd) / kd has fallen to a half
SPEECH = slice(20, 220)  # the bins from 300 Hz to 3.4 kHz, which every recorder passes
LOWEST = 6  # the bin of 94 Hz, below which a phone records next to nothing


@dataclass(frozen=True, eq=False)
class UnknownArray:
    """An array with no geometry, whose diffuse field is learned from the recording.

    A *place* is here all that can be heard of one: the direct wave's delay at each channel, in
    seconds, and then its gain at each. Delays tell talkers apart on a small array; gains do so on
    coincident microphones. A negative gain is an inverted channel.

    Attributes:
        reverberation: Its covariance in the bins of ``STFT``, ``(bins, channels, channels)``.
    """

    reverberation: np.ndarray
    axes = np.eye(3)  # no two places sound alike

    @classmethod
    def fit(cls, audio: np.ndarray) -> Self:
        """Learn from the decays of ``(channels, samples)`` at 16 kHz, where no direct wave is left.

        A diffuse field's covariance is real and smooth in frequency, so only that part is kept.
        """
        spectra, falling = _decays(audio)
        decays, bins = unit(spectra, axis=1) * falling[:, None], np.arange(len(spectra))
        near = abs(bins[:, None] - bins) <= np.clip(bins[:, None] // 4, 1, REACH)
        C = np.tensordot(near, (decays @ decays.conj().mT).real.astype(float), 1)
        C += 1e-3 * np.eye(len(audio))  # a bin with no decay in it is taken to be incoherent
        return cls(C * len(audio) / np.trace(C, axis1=1, axis2=2)[:, None, None])

    @property
    def channels(self) -> int:
        """The number of microphones."""
        return self.reverberation.shape[1]

    @cached_property
    def spacings(self) -> np.ndarray:
        """Roughly how far apart the pairs are, up to 1.1 m, from where their coherence falls."""
        C, frequencies = self.reverberation[LOWEST:], STFT.frequencies(FS)[LOWEST:]
        levels = np.sqrt(np.diagonal(C, axis1=1, axis2=2))
        below = abs(C) < 0.5 * levels[:, :, None] * levels[:, None]
        below[-1] = True
        for_good = ndimage.minimum_filter1d(below, 5, axis=0, origin=-2, mode="nearest")
        return HALF_COHERENT * SPEED_OF_SOUND / frequencies[for_good.argmax(axis=0)]

    @property
    def aperture(self) -> float:
        """The greatest of the spacings. Many microphones too far apart to tell may span a hall."""
        widest = float(self.spacings.max())
        return np.inf if widest > 1 and self.channels > 4 else widest

    def steering(self, frequencies: np.ndarray, places: np.ndarray) -> np.ndarray:
        """g exp(-2πj f τ), as ``(bins, channels, places)``, from ``(places, 2 · channels)``."""
        delays, gains = np.split(places.T.astype(np.float32), 2)
        phases = np.multiply.outer(-2 * np.pi * frequencies.astype(np.float32), delays)
        return gains * (np.cos(phases) + 1j * np.sin(phases))

    def diffuse_covariance(self, frequencies: np.ndarray) -> np.ndarray:
        """That of the reverberation at the nearest bins, ``(bins, channels, channels)``."""
        return self.reverberation[np.rint(frequencies * STFT.size / FS).astype(int)]


def levelling_gains(audio: np.ndarray) -> np.ndarray:
    """Gains ``(channels, 1)`` that make reverberation as loud on every channel as on the loudest.

    In a room it is about equally loud everywhere, so what differs is the microphones' sensitivity.
    """
    spectra, falling = _decays(audio)
    logs = np.log(abs(spectra[SPEECH]) + 1e-10) * falling[SPEECH, None]
    levels = np.exp(logs.sum(axis=(0, 2), dtype=float) / max(falling[SPEECH].sum(), 1))
    return (levels.max() / levels).astype(np.float32)[:, None]


def _decays(audio: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The spectra, and which of their points ``(bins, frames)`` have lately lost much power."""
    spectra = np.ascontiguousarray(STFT.forward(audio.astype(np.float32)))
    powers = np.vecdot(spectra.mT, spectra.mT).real
    return spectra[..., 2:], powers[:, 2:] < FALL * powers[:, :-2]

"""Dereverberation by weighted prediction error (Nakatani et al., 2010).

Late reverberation is a filtered copy of what the microphones heard a little earlier, so it can be
predicted from the past and subtracted. A delay keeps the prediction away from the speech itself.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparseroom.parallel import in_bands
from sparseroom.separation.blind.moments import (
    TINY,
    analyse,
    loaded,
    power,
    synthesise,
    weighted_gram,
)
from sparseroom.stft import Stft

STFT = Stft(512, overlap=4)
DELAY = 3  # frames, or 24 ms
FRAMES_PER_UNKNOWN = 8  # with fewer, a filter learns to cancel the speech too


def with_past(x: np.ndarray, taps: int, delay: int) -> np.ndarray:
    """Stack x[t], x[t - delay], ..., x[t - delay - taps + 1] of ``(..., channels, frames)``."""
    *bins, channels, frames = x.shape
    stack = np.zeros((*bins, 1 + taps, channels, frames), x.dtype)
    for row, lag in enumerate([0, *range(delay, delay + taps)]):
        stack[..., row, :, lag:] = x[..., : max(frames - lag, 0)]
    return stack.reshape(*bins, -1, frames)


@in_bands
def filtered(spectra: np.ndarray, filters: np.ndarray, *, delay: int) -> np.ndarray:
    """Apply ``(bins, outputs, channels · (1 + taps))`` filters to each frame and its past."""
    return filters @ with_past(spectra, filters.shape[-1] // spectra.shape[1] - 1, delay)


def affordable_taps(spectra: np.ndarray, wanted: int) -> int:
    """As many of the wanted taps as the recording is long enough to fit."""
    _, channels, frames = spectra.shape
    return min(wanted, frames // (FRAMES_PER_UNKNOWN * channels))


@in_bands
def wpe_filters(
    spectra: np.ndarray, *, taps: int, delay: int = DELAY, iterations: int = 3, floor: float = 1e-4
) -> np.ndarray:
    """The filters [I, -P], for :func:`filtered`, that minimise ``Σₜ ‖x[t] - P u[t]‖² / γ[t]``.

    u is the past of x, and γ is the power of the result, so the two are estimated in turn. Quiet
    frames weigh most: they are where reverberation is heard alone.

    Args:
        spectra: ``(bins, channels, frames)``, single precision.
        taps: Past frames that the prediction uses.
        delay: Frames from the newest of them to the present.
        iterations: Estimates of γ.
        floor: Added to γ, as a share of its mean.
    """
    bins, M, _ = spectra.shape
    W = np.tile(np.eye(M, M * (1 + taps), dtype=np.complex64), (bins, 1, 1))
    stack = with_past(spectra, taps, delay)
    for done in range(iterations):
        variance = power(W @ stack if done else spectra).mean(axis=1)
        least = floor * variance.mean(axis=1, keepdims=True) + TINY
        R = weighted_gram(stack, 1 / (variance + least))
        W[..., M:] = -np.linalg.solve(loaded(R, 1e-6)[:, M:, M:], R[:, M:, :M]).conj().mT
    return W


@dataclass(frozen=True, eq=False)
class Dereverberator:
    """Filters learned once, which then take any stretch of the recording to a drier one."""

    filters: np.ndarray

    @classmethod
    def learn(cls, audio: np.ndarray) -> Self:
        """Learn from ``(channels, samples)`` at 16 kHz. Few channels need a longer past."""
        spectra = analyse(STFT, audio)
        taps = affordable_taps(spectra, int(np.clip(60 // len(audio), 3, 20)))
        return cls(wpe_filters(spectra, taps=taps, iterations=2))

    def __call__(self, audio: np.ndarray) -> np.ndarray:
        """The same channels, with less reverberation."""
        drier = filtered(analyse(STFT, audio), self.filters, delay=DELAY)
        return synthesise(STFT, drier, audio.shape[1])

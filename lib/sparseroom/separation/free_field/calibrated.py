"""Learn a real sphere's response from the recording itself, where the model of it is not enough.

Capsules differ, and the stand scatters. Close talkers' steering vectors are nearly parallel at low
frequencies, so even a small error in them lets one talker through as another.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from sparseroom.geometry import unit
from sparseroom.separation.free_field.span import Projection
from sparseroom.spatial.transforms import in_groups
from sparseroom.spatial.wiener import least_squares, wiener
from sparseroom.stft import Stft

STFT = Stft(2048, overlap=4)  # long, so that a steering vector hardly changes within a bin
NEIGHBOURS = 77  # bins, or 600 Hz, that have a say in whose a point is
SMOOTHING = 11  # bins over which a talker's power is averaged
FLOOR = 0.01  # of a talker's mean power in a bin, below which a frame gains no more weight


def responses(audio: np.ndarray, V: np.ndarray) -> np.ndarray:
    """The correlation of each channel with each rough voice, ``(bins, channels, 2 · talkers)``.

    However the model ``V`` muddles the voices, the first half spans their true steering vectors.
    The second, from the frame before, adds the way in which those turn within a bin.
    """
    rough = Projection.of(audio, V, STFT)
    s = least_squares(rough.R, rough.inside)
    both = np.concatenate([s, np.roll(s, 1, axis=2)], axis=1).conj().mT
    return np.concatenate([spectra @ both for _, spectra in in_groups(STFT, audio)], axis=1)


def relearn(x: np.ndarray, model: np.ndarray, *, rounds: int = 8) -> np.ndarray:
    """Steering vectors from the points of ``x`` that each talker owns, starting from the model's.

    A talker owns a point if it is loudest there, and in the bins round about. The neighbours keep
    the talkers in one order through the bins where the model would swap them.
    """
    V = model
    for _ in range(rounds):
        s = least_squares(V, x)
        share = _shares(abs(s) ** 2)
        claim = _shares(share * ndimage.uniform_filter1d(share, NEIGHBOURS, axis=0).clip(0))
        learned = x @ (_shares(claim**4) * claim**2 * s).conj().mT
        V = learned * _onto(model, learned)[:, None] + 1e-6 * model
    return V


def unmix(y: np.ndarray, s: np.ndarray, *, rounds: int = 5) -> np.ndarray:
    """Filters W ``(bins, talkers, components)`` that make rough voices s independent.

    Each round gives a talker the filter that is quietest where that talker is: w = C⁻¹a, with
    C = Σₜ y yᴴ / (the talker's power), and a the steering vector that the filters imply. That is
    the iterative projection of independent vector analysis. The data y must be white.
    """
    W = unit(s @ y.conj().mT)
    for _ in range(rounds):
        power = abs(s) ** 2
        power /= power.mean(axis=2, keepdims=True) + 1e-30
        power = ndimage.uniform_filter1d(power, SMOOTHING, axis=0)
        for k in range(s.shape[1]):
            C = _loaded((y / (power[:, k, None] + FLOOR)) @ y.conj().mT / y.shape[2])
            W[:, k] = unit(np.linalg.solve(C, _implied(W)[..., k, None])[..., 0]).conj()
        s = W @ y
    return W


@dataclass(frozen=True, eq=False)
class CalibratedSeparator:
    """Fixed filters ``(bins, talkers, channels)``, for a sphere that is unlike its model."""

    filters: np.ndarray

    @classmethod
    def fit(cls, audio: np.ndarray, V: np.ndarray, measured: np.ndarray) -> Self:
        """Learn the steering vectors, and from them the filters.

        Args:
            audio: ``(channels, samples)``.
            V: The model's steering vectors in the bins of ``STFT``. They fix the order and gain.
            measured: From :func:`responses`.
        """
        talkers, span = V.shape[2], np.concatenate([V, measured], axis=2)
        seen = Projection.of(audio, span, STFT)
        x, model = seen.inside, seen.R[..., :talkers]
        s = wiener(relearn(x, model), x, seen.noise, rounds=2)

        powers, axes = np.linalg.eigh(x @ x.conj().mT / x.shape[2])
        scales = np.sqrt(abs(powers) + 1e-7 * powers[:, -1:] + 1e-30)[:, None, -(talkers + 3) :]
        axes = axes[..., -(talkers + 3) :]
        W = unmix((axes / scales).conj().mT @ x, s)
        gains = 1 / (_onto(model, (axes * scales) @ _implied(W)) + 1e-30)
        return cls(gains[..., None] * W @ (np.linalg.qr(span).Q @ (axes / scales)).conj().mT)

    def __call__(self, block: np.ndarray, start: float = 0.0) -> np.ndarray:
        """The voices ``(talkers, samples)``."""
        parts = (self.filters[..., group] @ spectra for group, spectra in in_groups(STFT, block))
        return STFT.inverse(sum(parts, np.zeros((), np.complex64)), block.shape[1])


def _shares(values: np.ndarray) -> np.ndarray:
    return values / (values.sum(axis=1, keepdims=True) + 1e-30)


def _onto(model: np.ndarray, learned: np.ndarray) -> np.ndarray:
    """The factors ``(bins, talkers)`` that give learned vectors the model's length and phase."""
    phase = np.exp(1j * np.angle(np.sum(learned.conj() * model, axis=1)))
    return phase * np.linalg.norm(model, axis=1) / (np.linalg.norm(learned, axis=1) + 1e-20)


def _implied(W: np.ndarray) -> np.ndarray:
    """The steering vectors that filters on white data stand for: their pseudo-inverse."""
    return np.linalg.solve(_loaded(W @ W.conj().mT), W).conj().mT


def _loaded(matrices: np.ndarray) -> np.ndarray:
    return matrices + 1e-5 * np.eye(matrices.shape[-1], dtype=np.float32)

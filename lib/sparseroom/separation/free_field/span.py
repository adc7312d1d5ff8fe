"""A recording seen through the few dimensions that its talkers fill, and what lies outside them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from sparseroom.spatial.transforms import in_groups
from sparseroom.stft import Stft


@dataclass(frozen=True, eq=False)
class Projection:
    """Spectra x, split by the span of some vectors V = QR in each bin.

    Attributes:
        inside: Qᴴx, ``(bins, rank, frames)``. The model x = V s + n becomes Qᴴx = R s + n.
        R: ``(bins, rank, vectors)``.
        total: ‖x‖², ``(bins, frames)``.
        channels: The length of x.
    """

    inside: np.ndarray
    R: np.ndarray
    total: np.ndarray
    channels: int

    @classmethod
    def of(cls, audio: np.ndarray, V: np.ndarray, stft: Stft) -> Self:
        """Project ``(channels, samples)`` on to the span of ``(bins, channels, vectors)``."""
        Q, R = np.linalg.qr(V)
        inside = total = np.zeros((), np.float32)
        for group, spectra in in_groups(stft, audio):
            inside = inside + Q[:, group].conj().mT @ spectra
            total = total + np.sum(abs(spectra) ** 2, axis=1)
        return cls(inside, R, total, len(audio))

    @property
    def noise(self) -> np.ndarray:
        """The power in each dimension outside, lightly smoothed: σ², ``(bins, frames)``."""
        spare = self.channels - self.inside.shape[1]
        floor = 1e-5 * self.total.mean(axis=1, keepdims=True) / self.channels + 1e-15
        if not spare:  # nothing lies outside, so go by the quietest moments
            quiet = np.quantile(self.total, 0.1, axis=1, keepdims=True)
            return np.broadcast_to(floor + quiet / self.channels, self.total.shape)
        outside = self.total - np.sum(abs(self.inside) ** 2, axis=1)
        return floor + np.maximum(ndimage.uniform_filter(outside, 3), 0) / spare

    def leak(self, band: np.ndarray) -> float:
        """How much of the talkers' own sound misses the span: 0 for a true model, 1 for none.

        Noise is steady, whereas a model's error, and a room's echoes, rise and fall with the
        speech. So this is the slope of the power outside against the total, over a mask of bins.
        """
        if self.inside.shape[1] == self.channels:
            return 1.0  # every model fits, so there is no reason to trust this one
        total = ndimage.uniform_filter(self.total, 3)[band] / self.channels
        level = total.mean(axis=1, keepdims=True) + 1e-20
        swing = total / level - 1
        return float(np.sum(self.noise[band] / level * swing) / (np.sum(swing**2) + 1e-20))

"""A short-time transform that starts from the long FFT, and so can work on one band of it.

The STFT cuts a signal into overlapping frames, and transforms each into frequency. Here time and
frequency change places: the spectrum is cut into overlapping slices, and each is transformed into
time. Either way a coefficient tells what is heard near one frequency at one moment.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft

OVERLAP = 3  # the squares of Hann windows that lie three deep add up to a constant


@dataclass(frozen=True)
class Slices:
    """A tight frame Ψ, from spectra ``(talkers, bins · hop)`` to ``(talkers, bins + 2, frames)``.

    There is a slice for each bin, and one beyond each end. ``inverse`` is also the adjoint.

    Attributes:
        hop: The frequencies of the long FFT in each bin.
    """

    hop: int

    @cached_property
    def window(self) -> np.ndarray:
        """The Hann window, a row for each hop that it spans."""
        hann = np.sin(np.pi * (np.arange(OVERLAP * self.hop) + 0.5) / (OVERLAP * self.hop)) ** 2
        return (hann * np.sqrt(8 / 9)).astype(np.complex64).reshape(OVERLAP, self.hop)

    def forward(self, spectra: np.ndarray) -> np.ndarray:
        """Ψs: window each slice, and take it into time."""
        hops = spectra.reshape(len(spectra), -1, self.hop)
        talkers, bins, _ = hops.shape
        slices = np.zeros((talkers, bins + OVERLAP - 1, OVERLAP, self.hop), spectra.dtype)
        for part, weights in enumerate(self.window):
            np.multiply(hops, weights, out=slices[:, OVERLAP - 1 - part :, part][:, :bins])
        return fft.ifft(slices.reshape(*slices.shape[:2], -1), norm="ortho", overwrite_x=True)

    def inverse(self, points: np.ndarray) -> np.ndarray:
        """Ψᴴc: take each slice back into frequency, window it again, and add up the overlaps."""
        talkers, bins = len(points), points.shape[1] - OVERLAP + 1
        slices = fft.fft(points, norm="ortho").reshape(talkers, -1, OVERLAP, self.hop)
        slices *= self.window
        hops = np.zeros((talkers, bins, self.hop), points.dtype)
        for part in range(OVERLAP):
            hops += slices[:, OVERLAP - 1 - part :, part][:, :bins]
        return hops.reshape(talkers, -1)

    def by_bin(self, values: np.ndarray) -> np.ndarray:
        """From ``(..., bins · hop)`` to ``(..., bins, hop)``."""
        return values.reshape(*values.shape[:-1], -1, self.hop)

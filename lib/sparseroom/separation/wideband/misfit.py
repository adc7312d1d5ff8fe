"""The misfit x - Hs that the voices need not explain: the noise, and the model's own error."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from sparseroom.separation.wideband.noise import residual_power
from sparseroom.separation.wideband.slices import Slices

COHERENCE_BINS = 9  # so wide a band holds many of the room's modes
INCOHERENT = 0.003  # the share of the model's error that is each microphone's own


@dataclass(frozen=True, eq=False)
class Band:
    """A band of the recording.

    Attributes:
        x: ``(mics, frequencies)``, in the long FFT.
        floor: The noise power in each bin.
        frame: Ψ.
    """

    x: np.ndarray
    floor: np.ndarray
    frame: Slices

    @cached_property
    def power(self) -> np.ndarray:
        """The mean power in each bin."""
        return self.frame.by_bin(abs(self.x) ** 2).mean(axis=(0, 2)) + 1e-20

    @cached_property
    def coherence(self) -> np.ndarray:
        """``(bins, mics, mics)``. Sound that the model misses is about as coherent as the rest."""
        x = self.frame.by_bin(self.x).swapaxes(0, 1)
        covariance = x @ x.conj().mT / self.power[:, None, None]
        covariance = ndimage.uniform_filter1d(covariance, COHERENCE_BINS, axis=0)
        scale = np.sqrt(abs(np.diagonal(covariance, axis1=1, axis2=2))) + 1e-10
        return covariance / scale[:, None] / scale[..., None] + INCOHERENT * np.eye(len(self.x))

    def whitened(self, H: np.ndarray, error: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """H and x, transformed so that the misfit is white and has unit variance.

        ``error`` is the share of each bin's power that H gets wrong. If spare microphones
        show a larger misfit than that, the excess counts as noise.
        """
        wrong = error * self.power
        measured = self.frame.by_bin(residual_power(H, self.x)).mean(axis=-1)
        noise = np.maximum(self.floor, measured - wrong)
        covariance = (
            noise[:, None, None] * np.eye(len(self.x)) + wrong[:, None, None] * self.coherence
        )
        # Doubled, or γ would learn the misfit as speech.
        whitener = np.linalg.inv(np.linalg.cholesky(2 * covariance)).astype(self.x.dtype)
        both = self.frame.by_bin(np.concatenate([H, self.x[None]])).swapaxes(1, 2)
        both = (whitener @ both).swapaxes(1, 2).reshape(-1, *self.x.shape)
        return both[:-1], both[-1]

"""All that this route assumes about a room: one direct wave for each talker, in diffuse sound."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from sparseroom.geometry import SPEED_OF_SOUND, distances
from sparseroom.separation.blind.moments import loaded

SENSOR_NOISE = 0.1  # relative to the diffuse sound; it also covers errors in gain and position
THIN = 0.05  # an array has no extent along an axis with under this share of its longest


class Array(Protocol):
    """Microphones of any kind: an open array, a rigid sphere or an Ambisonic format."""

    def steering(self, frequencies: np.ndarray, places: np.ndarray, /) -> np.ndarray:
        """The direct wave from each of ``(places, 3)``, as ``(bins, channels, places)``."""

    def diffuse_covariance(self, frequencies: np.ndarray, /) -> np.ndarray:
        """The covariance of sound from all directions alike, ``(bins, channels, channels)``."""


@dataclass(frozen=True, eq=False)
class OpenArray:
    """Microphones at ``(channels, 3)``, in metres, with nothing between them."""

    mics: np.ndarray
    speed_of_sound: float = SPEED_OF_SOUND

    @property
    def centre(self) -> np.ndarray:
        """The centroid."""
        return self.mics.mean(axis=0)

    @property
    def aperture(self) -> float:
        """The greatest distance between two microphones."""
        return float(distances(self.mics, self.mics).max())

    @cached_property
    def axes(self) -> np.ndarray:
        """Orthonormal rows along which the array extends: one for a line, two if it is flat."""
        _, extents, axes = np.linalg.svd(self.mics - self.centre, full_matrices=False)
        return axes[extents > THIN * extents[0]]

    def steering(self, frequencies: np.ndarray, places: np.ndarray) -> np.ndarray:
        """exp(-2πj f τ), with the delays τ counted from the wave's first arrival at the array.

        Levels are left out, since gains, heads and furniture change them more than distance does.
        """
        paths = distances(self.mics, places)
        delays = ((paths - paths.min(axis=0)) / self.speed_of_sound).astype(np.float32)
        phases = np.multiply.outer(-2 * np.pi * frequencies.astype(np.float32), delays)
        return np.cos(phases) + 1j * np.sin(phases)

    def diffuse_covariance(self, frequencies: np.ndarray) -> np.ndarray:
        """sin(kd) / kd for microphones d apart."""
        delays = distances(self.mics, self.mics) / self.speed_of_sound
        return np.sinc(2 * np.multiply.outer(frequencies, delays))


def diffuse_whitener(diffuse: np.ndarray) -> np.ndarray:
    """Matrices that turn diffuse sound of this covariance into white noise.

    A small array hears reverberation as nearly the same at every microphone, just as it hears a
    talker at broadside. Once whitened, reverberation favours no direction.
    """
    return np.linalg.inv(np.linalg.cholesky(loaded(diffuse, SENSOR_NOISE))).astype(np.complex64)

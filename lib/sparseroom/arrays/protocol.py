"""All that locating and separating need to know of an array."""

from typing import Protocol

import numpy as np


class Array(Protocol):
    """Microphones of any kind: an open array, a rigid sphere or an Ambisonic format.

    A *place* is a talker's offset from the array's centre, in metres.
    """

    @property
    def channels(self) -> int:
        """The number of channels."""

    @property
    def aperture(self) -> float:
        """The width, in metres, across which a wavefront's curve is modelled; 0 if it is plane."""

    @property
    def axes(self) -> np.ndarray:
        """Orthonormal rows along which it extends. With under three, places have mirror images."""

    def steering(self, frequencies: np.ndarray, places: np.ndarray, /) -> np.ndarray:
        """The direct wave from each of ``(places, 3)``, as ``(bins, channels, places)``."""

    def diffuse_covariance(self, frequencies: np.ndarray, /) -> np.ndarray:
        """The covariance of sound from all directions alike, ``(bins, channels, channels)``."""

"""A-format: the four cardioids of a tetrahedral microphone, and their conversion to B-format.

If the capsules were in one place, sums and differences would be exact. As they are not, each sum is
equalised. That cannot mend a pattern's shape, which bends as kr nears 1.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy  # its signal module is slow to load, and is loaded on first use
from scipy import fft

from sparseroom.geometry import SPEED_OF_SOUND, unit
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.layouts import fibonacci, tetrahedron

USUAL_RADIUS = 0.015  # metres; those of the listed devices run from 0.012 to 0.02
HALF_LENGTH = 0.002  # seconds of a filter on each side of its middle: many times a capsule's delay
HIGHEST_KR = 40.0  # 20 mm at 96 kHz is 35
TO_WYZX = np.vstack([np.full(4, 0.5), 1.5 * tetrahedron().T[[1, 2, 0]]])  # from cardioids


@dataclass(frozen=True)
class ConvertedAFormat(Ambisonics):
    """What :func:`to_ambix` gives: AmbiX whose steering vectors bend in the treble as it does."""

    order: int = 1
    radius: float = USUAL_RADIUS

    def steering(self, frequencies: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """The response to plane waves, in single precision, ``(bins, 4, directions)``."""
        kr = 2 * np.pi * frequencies * self.radius / SPEED_OF_SOUND
        return (_equalisers()(kr)[..., None] * _sums(kr, unit(directions))).astype(np.complex64)


def to_ambix_filters(radius: float, fs: int) -> np.ndarray:
    """The filters ``(4, 4, taps)`` from the capsules to W, Y, Z and X. The middle tap is time 0."""
    half = round(HALF_LENGTH * fs)
    kr = 2 * np.pi * fft.rfftfreq(8 * half, 1 / fs) * radius / SPEED_OF_SOUND
    responses = fft.irfft(_equalisers()(kr), axis=0)
    taps = responses[np.arange(-half, half + 1)].T * scipy.signal.windows.tukey(2 * half + 1)
    return TO_WYZX[:, :, None] * taps[:, None]


def to_ambix(capsules: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """First-order AmbiX ``(4, samples)`` from the capsules' ``(4, samples)``, with no delay."""
    half = filters.shape[-1] // 2
    ambix = scipy.signal.oaconvolve(capsules[None], filters, axes=-1).sum(axis=1)
    return ambix[:, half : half + capsules.shape[1]]


def _sums(kr: np.ndarray, rays: np.ndarray) -> np.ndarray:
    """W, Y, Z and X before they are equalised, for plane waves, ``(len(kr), 4, rays)``."""
    cosines = tetrahedron() @ rays.T
    phases = np.multiply.outer(kr, cosines, dtype=np.float32)
    return (TO_WYZX / 2) @ ((1 + cosines) * (np.cos(phases) + 1j * np.sin(phases)))


@cache
def _equalisers() -> scipy.interpolate.CubicSpline:
    """From kr to the gains that give each sum its right phase and power, over all directions."""
    kr, rays = np.linspace(0, HIGHEST_KR, 161), fibonacci(500)
    got, wanted = _sums(kr, rays), Ambisonics(1).gains(rays)
    gains = np.linalg.norm(wanted, axis=-1) / np.linalg.norm(got, axis=-1)
    return scipy.interpolate.CubicSpline(kr, gains * np.exp(1j * np.angle(np.vecdot(got, wanted))))

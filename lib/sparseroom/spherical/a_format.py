"""A-format: the four cardioids of a tetrahedral microphone, and their conversion to B-format."""

import numpy as np
from scipy import fft, signal

from sparseroom.geometry import SPEED_OF_SOUND
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.layouts import fibonacci, tetrahedron

USUAL_RADIUS = 0.015  # metres; those of the listed devices run from 0.012 to 0.02
HALF_LENGTH = (
    0.002  # seconds of a filter on each side of its middle: many times the capsules' delays
)


def to_ambix_filters(radius: float, fs: int) -> np.ndarray:
    """The filters ``(4, 4, taps)`` from the capsules to W, Y, Z and X. Their middle tap is time 0.

    If the capsules were in one place, sums and differences would be exact. As they are not, each
    sum is equalised: over all directions it gets the phase and the mean power of the pattern that
    it stands for. No filter can mend a pattern's shape, which bends as kr nears 1.
    """
    half = round(HALF_LENGTH * fs)
    rays = fibonacci(500)
    wanted = Ambisonics(1).gains(rays)
    cosines = tetrahedron() @ rays.T
    cardioids = (1 + cosines) / 2
    matrix = wanted @ np.linalg.pinv(cardioids)

    kr = 2 * np.pi * fft.rfftfreq(8 * half, 1 / fs) * radius / SPEED_OF_SOUND
    got = matrix @ (cardioids * np.exp(1j * kr[:, None, None] * cosines))  # (bins, 4, rays)
    gains = np.linalg.norm(wanted, axis=-1) / np.linalg.norm(got, axis=-1)
    equalisers = fft.irfft(gains * np.exp(1j * np.angle(np.vecdot(got, wanted))), axis=0)
    taps = equalisers[np.arange(-half, half + 1)].T * signal.windows.tukey(2 * half + 1)
    return matrix[:, :, None] * taps[:, None]


def to_ambix(capsules: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """First-order AmbiX ``(4, samples)`` from the capsules' ``(4, samples)``, with no delay."""
    half = filters.shape[-1] // 2
    ambix = signal.oaconvolve(capsules[None], filters, axes=-1).sum(axis=1)
    return ambix[:, half : half + capsules.shape[1]]

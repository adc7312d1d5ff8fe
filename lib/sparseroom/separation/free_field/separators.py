"""Separators that trust the direct waves, and the test of whether they may."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sparseroom.limits import FS
from sparseroom.separation.free_field import calibrated
from sparseroom.separation.free_field.focus import USUAL_DISTANCE, Focus
from sparseroom.separation.free_field.span import Projection
from sparseroom.separation.plan import Separator
from sparseroom.spatial import least_squares, wiener
from sparseroom.spherical.arrays import SphericalArray
from sparseroom.spherical.rigid import RigidSphere
from sparseroom.stft import Stft

STFT = Stft(512, overlap=4)
MOST_LEAK = 0.02  # a well-made sphere leaks under 0.01 in free field, and over 0.2 in a room


@dataclass(frozen=True, eq=False)
class WienerSeparator:
    """The multichannel Wiener filter, for steering vectors V in the bins of ``STFT``."""

    V: np.ndarray

    def __call__(self, block: np.ndarray, start: float = 0.0) -> np.ndarray:
        """The voices ``(talkers, samples)``."""
        seen = Projection.of(block, self.V, STFT)
        return STFT.inverse(wiener(seen.R, seen.inside, seen.noise), block.shape[1])


@dataclass(frozen=True, eq=False)
class LeastSquaresSeparator:
    """Lines 28 and 29 of Algorithm 1, with the mode strength kept in V rather than undone."""

    V: np.ndarray

    def __call__(self, block: np.ndarray, start: float = 0.0) -> np.ndarray:
        """The voices ``(talkers, samples)``."""
        seen = Projection.of(block, self.V, STFT)
        return STFT.inverse(least_squares(seen.R, seen.inside), block.shape[1])


def free_field_separator(
    audio: np.ndarray, array: SphericalArray, directions: np.ndarray
) -> Separator | None:
    """The separator that trusts the model as far as the recording bears it out.

    1. If little of the speech leaks out of the direct waves' span, the Wiener filter is best.
    2. If it fits some other span of one vector a talker, the model of the array is at fault.
    3. Otherwise there is a room, and the answer is None.
    """
    frequencies, long = STFT.frequencies(FS), calibrated.STFT
    if isinstance(array, RigidSphere):
        V = Focus.fit(audio, array, directions).steering(frequencies)
        # Tuning a faulty model makes it worse, so the fallback starts from the plain one.
        plain = partial(array.steering, distance=USUAL_DISTANCE)
    else:
        V, plain = array.steering(frequencies, directions), partial(array.steering)
    if _leak(audio, V, Stft(STFT.size)) < MOST_LEAK:  # the same bins from half the frames
        return WienerSeparator(V)
    model = plain(long.frequencies(FS), directions)
    measured = calibrated.responses(audio, model)
    if _leak(audio, measured[..., : len(directions)], long) < MOST_LEAK:
        return calibrated.CalibratedSeparator.fit(audio, model, measured)
    return None


def _leak(audio: np.ndarray, V: np.ndarray, stft: Stft) -> float:
    speech = (stft.frequencies(FS) > 400) & (stft.frequencies(FS) < 4000)
    return Projection.of(audio, V, stft).leak(speech)

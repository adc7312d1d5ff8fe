"""Where to look for talkers, and how to report what an array can and cannot tell."""

import numpy as np

from sparseroom.geometry import angles, direction, unit
from sparseroom.separation.blind.direct import THIN, OpenArray
from sparseroom.separation.plan import Talker
from sparseroom.spherical.layouts import fibonacci

WIDE = 0.5  # metres of aperture from which a wavefront's curvature has to be searched too
NOMINAL_RANGE = 2.0  # metres at which a compact array's talkers are taken to stand
DELAY_DOUBT = 0.035  # relative error in a line's delays, from its spacing and the air's temperature
NEIGHBOURS = np.indices((3, 3, 3)).reshape(3, -1).T - 1.0


def fold(array: OpenArray, points: np.ndarray) -> np.ndarray:
    """Of the places that sound alike to the array, the one that is reported.

    That is above a flat array, and level with a line. A compact array cannot tell distance.
    """
    offsets = points - array.centre
    if len(array.axes) < 3:
        along = offsets @ array.axes.T @ array.axes
        offsets = along + np.linalg.norm(offsets - along, axis=-1, keepdims=True) * _front(array)
    return array.centre + (offsets if array.aperture >= WIDE else NOMINAL_RANGE * unit(offsets))


def _front(array: OpenArray) -> np.ndarray:
    """The unit vector at right angles to a line or a flat array that is nearest to a preference."""
    preferred = np.eye(3)[[1, 0, 2] if len(array.axes) == 1 else [2, 1, 0]]
    across = preferred - preferred @ array.axes.T @ array.axes
    return unit(across[np.argmax(np.linalg.norm(across, axis=1) > 0.5)])


def directions_round(array: OpenArray) -> np.ndarray:
    """Places about 5° apart round a compact array, or 2° for a line, without mirror images."""
    if len(array.axes) == 1:
        rays = direction(np.arange(0, 181, 2))[:, :2] @ [array.axes[0], _front(array)]
    else:
        rays = fibonacci(1500)
        rays = rays[rays @ _front(array) > 0] if len(array.axes) == 2 else rays
    return array.centre + NOMINAL_RANGE * rays


def describe(array: OpenArray, place: np.ndarray) -> Talker:
    """The talker at a place, with a position only if the array is wide enough to tell it."""
    ray = place - array.centre
    if array.aperture >= max(WIDE, np.linalg.norm(ray) / 3) and len(array.mics) > 2:
        return Talker.at(place, array.mics)
    if len(array.axes) == 1:
        cosine = _expected_cosine(unit(ray) @ array.axes[0])
        ray = cosine * array.axes[0] + np.sqrt(1 - cosine**2) * _front(array)
    azimuth, elevation = angles(ray)
    return Talker(float(azimuth), float(elevation))


def _expected_cosine(measured: float) -> float:
    """The mean cosine of the angle to a line, given a measurement of it that is a little off.

    Near the line's end 3 % of delay is 14° of angle, and measurements pile up on the axis, where
    few talkers are. Directions spread evenly over a sphere have evenly spread cosines, so the
    posterior is a Gaussian cut off at ±1. Beyond 25° from the axis its mean is the measurement.
    """
    from scipy.stats import truncnorm  # slow to load, and only a line needs it

    low, high = (np.array([-1, 1]) - measured) / DELAY_DOUBT
    return float(truncnorm.mean(low, high, measured, DELAY_DOUBT))


def ambiguities(array: OpenArray, height: float | None) -> tuple[str, ...]:
    """What the array's shape hides, as notes for the user."""
    if len(array.axes) == 1:
        return (
            "the microphones lie on a line, which tells only a talker's angle to that line; "
            "each direction given is one of a cone of mirror images that fit equally well",
        )
    placed = array.aperture >= WIDE and height is not None  # no mirror image is at that height
    if len(array.axes) == 2 and not (placed and abs(_front(array)[2]) > THIN):
        return (
            "the microphones lie in a plane, which cannot tell a talker from the mirror image on "
            "its other side; each direction given is one of the two that fit",
        )
    if array.aperture >= WIDE and len(array.mics) == 4 and height is None:
        return ("two places can give four microphones the same delays; give the talkers' height",)
    return ()

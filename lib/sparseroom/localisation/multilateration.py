"""From a source's delays to its place, once the microphones' positions are given."""

import numpy as np

from sparseroom.arrays import OpenArray
from sparseroom.localisation.places import far_places, fold, is_wide, neighbours
from sparseroom.localisation.srp import lattice
from sparseroom.spatial.covariance import TINY

STEPS = 0.16 / 2.0 ** np.arange(9)  # metres or radians
MOST_MOVES = 30  # of each step
NEARNESS = 1e-4  # metres of error for each metre of range: of places that fit alike, the nearest


def multilaterate(
    array: OpenArray, heard: np.ndarray, height: float | None
) -> tuple[np.ndarray, float]:
    """The place whose path differences best match those that were heard, by least squares.

    Args:
        array: The microphones.
        heard: A delay and then a gain for each channel. A faint channel's delay counts for less.
        height: Of the talker's mouth, if it is known. Only a wide array can use it.

    Returns:
        The place ``(3,)``, from the array's centre; and the RMS error of its paths, in metres.
    """
    delays, gains = np.split(heard, 2)
    weights = abs(gains) + TINY
    weights /= weights.sum()

    def errors(places: np.ndarray) -> np.ndarray:
        residuals = array.paths(places) - array.speed_of_sound * delays[:, None]
        return np.sqrt(weights @ (residuals - weights @ residuals) ** 2)

    def best(places: np.ndarray) -> np.ndarray:
        return places[np.argmin(errors(places) + NEARNESS * np.linalg.norm(places, axis=1))]

    place = best(lattice(array, height)[0] if is_wide(array) else far_places(array))
    for step in STEPS:
        for _ in range(MOST_MOVES):
            before, place = place, best(neighbours(array, place, step, height is not None))
            if np.allclose(before, place):
                break
    return place if height is not None else fold(array, place), float(errors(place[None])[0])

"""A talker's track as a page shows it: how far it ranges, and its rows in few characters."""

import json
from collections.abc import Sequence

import numpy as np

from sparseroom.separation.plan import Talker

LEAST_MOVE = 15  # degrees of azimuth; leaning 25 cm aside, a metre from the array, is less


def rows_of(talker: Talker) -> np.ndarray:
    """Times, azimuths and elevations ``(3, rows)``. A talker with no track stays where they are."""
    return np.array(talker.track or [(0, *talker.angles)], float).T


def swept(azimuths: np.ndarray) -> tuple[float, float]:
    """The ends of the arc that the azimuths cover, anticlockwise, and at most 360° apart."""
    path = np.unwrap(azimuths, period=360)
    return path.min() % 360, path.min() % 360 + min(np.ptp(path), 360)


def moves(azimuths: np.ndarray) -> bool:
    """Whether the azimuths range further than those of somebody in a chair."""
    first, last = swept(azimuths)
    return last - first >= LEAST_MOVE


def movers(talkers: Sequence[Talker]) -> list[int]:
    """The numbers of the talkers who move, from 1."""
    return [n for n, talker in enumerate(talkers, 1) if talker.track and moves(rows_of(talker)[1])]


def packed(times: np.ndarray, azimuths: np.ndarray) -> str:
    """The steps from row to row, in tenths of a second and in degrees, the short way round.

    A row in the middle of a stay is left out. An hour of ceaseless walking takes some 160 kB.
    """
    rows = np.rint([10 * times, np.unwrap(azimuths, period=360)]).astype(int)
    changes = np.diff(rows[1], prepend=np.nan, append=np.nan) != 0
    steps = np.diff(rows[:, changes[:-1] | changes[1:]], prepend=0)
    return json.dumps(steps.tolist(), separators=(",", ":"))

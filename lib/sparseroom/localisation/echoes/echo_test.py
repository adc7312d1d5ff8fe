"""Is a talker really there, and is this really the room? Ask the echoes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sparseroom.acoustics.model import RoomModel
from sparseroom.localisation.echoes.observations import Observations, rises
from sparseroom.localisation.echoes.search import ORDER, mixture

# Metres by which the near and the far walls move, in three wrong rooms.
WRONG_WALLS = 0.01 * np.array(
    [[[13, 29, 19], [23, 17, 31]], [[37, 11, 27], [15, 41, 9]], [[21, 35, 43], [33, 25, 14]]]
)
SAME = 0.75  # atoms this alike are one talker, found again or in a mirror image


class Support(NamedTuple):
    """How much better the stated walls explain a talker's observations than wrong ones do."""

    gain: float  # in mean log likelihood
    sigmas: float  # the gain over its standard error


def support(
    heard: Observations, model: RoomModel, position: np.ndarray, others: np.ndarray
) -> Support:
    """Compare the talker in this room with the same talker in rooms whose walls have moved.

    The direct sound is the same in all of them. So a ghost that merely shares a talker's
    direction gains nothing, and neither does a real talker in a room that is not the model.
    """
    atoms = heard.atoms(model, np.vstack([position, others]), ORDER)
    likeness = np.mean(abs(atoms[..., :1].conj().mT @ atoms[..., 1:]) ** 2, axis=0)
    if np.any(likeness > SAME):
        return Support(0.0, 0.0)
    known = mixture(heard, model, others)

    def evidence(near: np.ndarray, far: np.ndarray) -> np.ndarray:
        room = replace(model.room, size=tuple(model.room.size + near + far))
        atoms = heard.atoms(
            replace(model, room=room, mics=model.mics + near), position[None] + near, ORDER
        )
        return rises(heard.likelihoods(atoms)[0], known).mean(axis=1)

    by_bin = evidence(*np.zeros((2, 3))) - np.mean(
        [evidence(*walls) for walls in WRONG_WALLS], axis=0
    )
    return Support(
        float(by_bin.mean()), float(by_bin.mean() / (by_bin.std() / np.sqrt(len(by_bin)) + 1e-9))
    )

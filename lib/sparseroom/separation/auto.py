"""The default method: the best route that the setup allows and the recording bears out."""

from dataclasses import replace

import numpy as np

from sparseroom.separation import notes
from sparseroom.separation.direct import DirectRoute
from sparseroom.separation.plan import Plan
from sparseroom.separation.room import plan_in_room
from sparseroom.setup import Setup


def auto(audio: np.ndarray, setup: Setup, talkers: int | None) -> Plan:
    """Use the room's echoes if they are where the image model says; otherwise remove them.

    Knowing the room must not lose a talker, so its plan has to hold as many as the direct sound.
    """
    if setup.room is None or not setup.array.is_open:
        return DirectRoute(audio, setup, talkers).plan()
    in_room, direct = plan_in_room(audio, setup, talkers), DirectRoute(audio, setup, talkers)
    # Direct sound cannot be counted on for more talkers than there are microphones.
    if in_room and (in_room.heard >= (talkers or len(audio) + 1) or in_room.heard >= direct.clear):
        return in_room
    plan = direct.plan()
    if in_room and in_room.heard >= plan.heard:
        return in_room
    return replace(plan, notes=(*plan.notes, notes.ROOM_UNUSED)) if plan.talkers else plan

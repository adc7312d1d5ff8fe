"""The default method: the best route that the setup allows and the recording bears out."""

from dataclasses import replace

import numpy as np

from sparseroom.separation import notes
from sparseroom.separation.direct import plan_direct
from sparseroom.separation.plan import Plan
from sparseroom.separation.room import plan_in_room
from sparseroom.setup import Setup


def auto(audio: np.ndarray, setup: Setup, talkers: int | None) -> Plan:
    """Use the room's echoes if they are where the image model says; otherwise remove them."""
    if setup.room is None or not setup.array.is_open:
        return plan_direct(audio, setup, talkers)
    if plan := plan_in_room(audio, setup, talkers):
        return plan
    plan = plan_direct(audio, setup, talkers)
    return replace(plan, notes=(*plan.notes, notes.ROOM_UNUSED)) if plan.talkers else plan

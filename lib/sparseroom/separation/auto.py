"""The default method: the best route that the setup allows and the recording bears out."""

from dataclasses import replace

import numpy as np

from sparseroom.separation.blind.method import plan_blind
from sparseroom.separation.modelled.method import plan_modelled
from sparseroom.separation.plan import Plan
from sparseroom.separation.sphere.plans import plan_sphere
from sparseroom.setup import Setup


def auto(audio: np.ndarray, setup: Setup, talkers: int | None) -> Plan:
    """Use the room's echoes if they are where the image model says; otherwise remove them."""
    if setup.array.baffle or setup.array.ambisonics:
        return plan_sphere(audio, setup, talkers)
    if setup.room is None:
        return plan_blind(audio, setup, talkers)
    if plan := plan_modelled(audio, setup, talkers):
        return plan
    plan = plan_blind(audio, setup, talkers)
    doubt = (
        "the echoes do not match [room], so only the direct sound was used; that is usual in a "
        "furnished room, but a wrong size or swapped channels have the same effect"
    )
    return replace(plan, notes=(doubt, *plan.notes)) if plan.talkers else plan

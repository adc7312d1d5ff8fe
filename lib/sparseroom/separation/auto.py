"""The default method: the best route that the setup allows and the recording bears out."""

from dataclasses import replace

import numpy as np

from sparseroom.localisation.track import Track
from sparseroom.separation import notes
from sparseroom.separation.direct import DirectRoute
from sparseroom.separation.fallback import is_spread, plan_blindly
from sparseroom.separation.plan import Plan
from sparseroom.separation.room import plan_in_room
from sparseroom.separation.wideband.recovery import WidebandSeparator
from sparseroom.setup import Setup


def auto(
    audio: np.ndarray,
    setup: Setup,
    talkers: int | None,
    walkers: tuple[Track, ...] = (),
    excerpted: bool = False,
) -> Plan:
    """Use the room's echoes if they are where the image model says; otherwise remove them."""
    if setup.room is None or not setup.array.is_open or walkers:
        return _without_room(
            DirectRoute(audio, setup, talkers, walkers=walkers, excerpted=excerpted)
        )
    in_room = plan_in_room(audio, setup, talkers)
    # The direct sound need only be searched for those whom the echoes missed.
    sure = in_room.talkers if in_room and not any(note.warns for note in in_room.notes) else ()
    known = tuple(np.array(talker.position) - setup.mics.mean(axis=0) for talker in sure)
    plan = _likelier(in_room, DirectRoute(audio, setup, talkers, known, excerpted=excerpted))
    # Without the room's responses, M microphones can cancel only M - 1 talkers.
    count = max(plan.heard, len(plan.talkers))
    if count >= len(audio) and not isinstance(plan.separator, WidebandSeparator):
        return replace(plan, notes=(notes.room_too_rough(count, len(audio)), *plan.notes))
    return plan


def _without_room(direct: DirectRoute) -> Plan:
    return plan_blindly(direct) if is_spread(direct) else direct.plan()


def _likelier(in_room: Plan | None, direct: DirectRoute) -> Plan:
    """Knowing the room must not lose a talker, so its plan has to hold as many as the other."""
    beyond_direct = len(direct.audio) + 1  # more than direct sound can be counted on for
    enough = min(direct.talkers or beyond_direct, beyond_direct)
    if in_room and (in_room.heard >= enough or in_room.heard >= direct.clear):
        return in_room
    plan = _without_room(direct)
    if in_room and in_room.heard >= plan.heard:
        return in_room
    return replace(plan, notes=(*plan.notes, notes.ROOM_UNUSED)) if plan.talkers else plan

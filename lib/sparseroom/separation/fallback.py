"""Separate without the stated geometry, and then use it only to say where the talkers are.

Spread microphones always do better so, since they hear each talker at very different levels. Other
arrays do when their geometry is wrong.
"""

from dataclasses import replace

import numpy as np

from sparseroom.arrays import OpenArray
from sparseroom.localisation.multilateration import multilaterate
from sparseroom.localisation.places import is_wide
from sparseroom.localisation.track import Track
from sparseroom.separation import notes, trust
from sparseroom.separation.direct import DirectRoute, ambiguities, describe, diagnose
from sparseroom.separation.plan import Plan

# Tuned on simulated and measured arrays whose positions were scaled, jittered or swapped.
DOUBTFUL_FIT = 0.5  # above it, a wrong geometry that left no speech over did the voices no harm
FIT_GAIN = 0.12  # by which the fit may rise without a geometry that is right
PATH_SHARE = 0.08  # of the aperture, by which a path may be out
LARGEST_PATH_ERROR = 0.04  # metres: what a tape measure and the air leave, at worst


def is_spread(direct: DirectRoute) -> bool:
    """Whether the microphones stand among the talkers, at stated positions."""
    return direct.setup.array.is_open and is_wide(direct.array)


def plan_blindly(direct: DirectRoute, fit: float = 1.0) -> Plan:
    """The plan that no setup would give, with the talkers placed if the positions explain them.

    They do not if ``fit``, which was reached with them, is far below the blind plan's.
    """
    plan = replace(direct, setup=direct.setup.without_geometry(), known=(), walkers=()).plan()
    if not plan.talkers:
        return plan
    plausible = isinstance(direct.array, OpenArray) and plan.fit < fit + FIT_GAIN
    return (plausible and _placed(plan, direct)) or _unplaced(plan, direct)


def second_opinion(first: Plan, direct: DirectRoute, speech_left: bool) -> Plan | None:
    """A blind plan that is better than one made with the geometry, if there is cause to look.

    Two microphones always give cause: with a single delay to explain, a wrong spacing fits well.
    """
    if first.details or is_spread(direct):  # it has a model of the room, or is blind already
        return None
    if not (speech_left or first.fit < DOUBTFUL_FIT or len(direct.audio) == 2):
        return None
    blind = plan_blindly(direct, first.fit)
    if isinstance(direct.array, OpenArray):
        better = notes.MISFIT in blind.notes or (speech_left and blind.heard > first.heard)
    else:  # only an open array can place what the blind plan finds, so it must gain much
        better = blind.fit > first.fit + FIT_GAIN
    return blind if better and blind.heard else None


def _placed(plan: Plan, direct: DirectRoute) -> Plan | None:
    """The plan with directions and positions, unless no place fits half of the talkers' delays."""
    array, height = direct.array, direct.setup.search.height
    assert isinstance(array, OpenArray)
    places, errors = zip(*(multilaterate(array, t.place, height) for t in plan.tracks), strict=True)
    fits = np.less(errors, min(PATH_SHARE * array.aperture, LARGEST_PATH_ERROR))
    if fits.mean() <= 0.5:
        return None
    tracks = [
        Track.stationary(place, (), track.strength * fit)
        for place, track, fit in zip(places, plan.tracks, fits, strict=True)
    ]
    found = [describe(array, track, height is not None) for track in tracks]
    told = ambiguities(array, found, height is not None)
    return replace(plan, talkers=(*found,), notes=(*told, *plan.notes))


def _unplaced(plan: Plan, direct: DirectRoute) -> Plan:
    """The plan, with a warning and the likeliest mistake in the setup."""
    tracks, causes = direct.tracks, []
    if tracks:
        fit = trust.direct_fit(direct.onsets, np.vstack([track.landmarks for track in tracks]))
        causes = diagnose(direct.onsets, tracks, fit, direct.setup)
    return replace(plan, notes=(notes.MISFIT, *causes, *plan.notes))

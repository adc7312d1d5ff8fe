"""The route for any array in any room: locate by the direct sound, and learn the rest."""

from functools import cache

import numpy as np

from sparseroom.arrays import Array, OpenArray
from sparseroom.limits import MOST_MICS
from sparseroom.localisation import places
from sparseroom.localisation.onsets import Onsets
from sparseroom.localisation.sources import find_sources
from sparseroom.localisation.track import Track
from sparseroom.separation import notes, trust
from sparseroom.separation.free_field.separators import free_field_separator
from sparseroom.separation.guided import Dereverberator, GuidedSeparator
from sparseroom.separation.notes import Note
from sparseroom.separation.plan import Plan, Separator, Talker
from sparseroom.separation.policy import choose_talkers
from sparseroom.setup import Setup
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.arrays import SphericalArray

SURE_POSITION = 0.3  # metres


def plan_direct(audio: np.ndarray, setup: Setup, talkers: int | None) -> Plan:
    """Find and separate the talkers with no model of the room.

    Args:
        audio: ``(channels, samples)`` at 16 kHz, with the channels' faults mended.
        setup: Only the array, the speed of sound and the talkers' height are used.
        talkers: How many there are, or None to count them.
    """
    array, height = setup.array_model(len(audio)), setup.search.height
    level = height is not None and places.is_wide(array)

    @cache
    def dereverberated() -> tuple[np.ndarray, Dereverberator]:
        dereverberator = Dereverberator.fit(audio)
        return dereverberator(audio), dereverberator

    def learn(sources: list[int]) -> tuple[Separator, np.ndarray]:
        chosen = [tracks[n] for n in sources]
        if isinstance(array, SphericalArray):
            directions = np.array([track.place for track in chosen])
            if separator := free_field_separator(audio, array, directions):
                return separator, separator(audio)
        guided = GuidedSeparator.fit(*dereverberated(), array, chosen)
        return guided, guided.from_dry(dereverberated()[0])

    # Many channels tell an onset from an echo without help, and WPE would be slow on them.
    onsets = Onsets.find(dereverberated()[0] if len(audio) <= MOST_MICS else audio, array)
    tracks = find_sources(onsets, talkers or 0, height=height)
    choice = choose_talkers(learn, [track.strength for track in tracks], talkers)
    kept = [tracks[n] for n in choice.sources]
    if not kept:
        return choice.plan([], 0.0, [])
    found = [describe(array, track.place, level) for track in kept]
    fit = trust.direct_fit(onsets, np.vstack([track.places for track in kept]))
    told = diagnose(onsets, kept, fit, setup) + ambiguities(array, found, level)
    return choice.plan(found, fit, told)


def describe(array: Array, place: np.ndarray, level: bool) -> Talker:
    """The talker at a place, with a position only if the array can be sure of it."""
    if not (isinstance(array, OpenArray) and places.is_wide(array)):
        return Talker.towards(places.likeliest_ray(array, place))
    if places.position_error(array, place, level) < SURE_POSITION:
        return Talker.at(array.centre + place, array.mics)
    return Talker.towards(place)


def diagnose(onsets: Onsets, tracks: list[Track], fit: float, setup: Setup) -> list[Note]:
    """The likeliest mistake in the setup, if the recording shows one."""
    array = onsets.array
    if isinstance(array, Ambisonics) and (fitting := trust.likelier_conventions(onsets, array)):
        return [notes.other_convention(array.convention, fitting)]
    if isinstance(array, OpenArray) and (pairs := trust.likely_swaps(onsets, tracks)):
        return [notes.swapped(setup.recorded_channels[pairs], mended=False)]
    return [notes.poor_fit(fit)] if fit < trust.POOR_FIT else []


def ambiguities(array: Array, found: list[Talker], level: bool) -> list[Note]:
    """What the array's shape hides."""
    told = [notes.LINE if len(array.axes) == 1 else notes.PLANE]
    unplaced = places.is_wide(array) and not all(talker.position for talker in found)
    return told * places.has_mirror_images(array, level) + [notes.UNPLACED] * unplaced

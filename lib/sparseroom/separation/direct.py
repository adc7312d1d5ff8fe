"""The route for any array in any room: locate by the direct sound, and learn the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sparseroom.arrays import Array, OpenArray, UnknownArray
from sparseroom.arrays.unknown import levelling_gains
from sparseroom.limits import MOST_MICS
from sparseroom.localisation import places
from sparseroom.localisation.onsets import Onsets
from sparseroom.localisation.sources import CLEAR, find_sources
from sparseroom.localisation.track import Track
from sparseroom.separation import notes, trust
from sparseroom.separation.dereverberator import Dereverberator
from sparseroom.separation.free_field.separators import free_field_separator
from sparseroom.separation.guided import GuidedSeparator
from sparseroom.separation.notes import Note
from sparseroom.separation.plan import Plan, Separator, Talker
from sparseroom.separation.policy import choose_talkers
from sparseroom.separation.steering import STFT
from sparseroom.setup import Setup
from sparseroom.spatial.transforms import synthesise
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.arrays import SphericalArray

SURE_POSITION = 0.3  # metres
PLACED = 0.5  # a weaker source may be at a place that fits only some of its delays


@dataclass(frozen=True, eq=False)
class DirectRoute:
    """Finds and separates the talkers with no model of the room. Each step waits to be asked for.

    Attributes:
        audio: ``(channels, samples)`` at 16 kHz, with the channels' faults mended.
        setup: Only the array, the speed of sound and the talkers' height are used.
        talkers: How many there are, or None to count them.
        known: The places of those that have been found already.
        walkers: Those who have been heard to move.
        excerpted: Whether the audio is only excerpts of the recording.
    """

    audio: np.ndarray
    setup: Setup
    talkers: int | None = None
    known: tuple[np.ndarray, ...] = ()
    walkers: tuple[Track, ...] = ()
    excerpted: bool = False

    @cached_property
    def gains(self) -> np.ndarray | float:
        """What evens out microphones that nobody has matched."""
        return 1.0 if self.setup.array.has_geometry else levelling_gains(self.audio)

    @cached_property
    def array(self) -> Array:
        """The microphones."""
        if not self.setup.array.has_geometry:
            return UnknownArray.fit(self.gains * self.audio)
        return self.setup.array_model(len(self.audio))

    @cached_property
    def dereverberated(self) -> tuple[Dereverberator, np.ndarray]:
        """The filters of WPE, and the spectra that they leave."""
        return Dereverberator.fit(self.audio, self.gains)

    @cached_property
    def onsets(self) -> Onsets:
        """Many channels tell an onset from an echo without WPE, which would be slow on them."""
        if len(self.audio) > MOST_MICS:
            return Onsets.find(self.gains * self.audio, self.array)
        return Onsets.find(self.sound_of(self.dereverberated[1]), self.array)

    def sound_of(self, spectra: np.ndarray) -> np.ndarray:
        """Signals as long as the audio, from the spectra of guided separation."""
        return synthesise(STFT, spectra, self.audio.shape[1])

    @cached_property
    def tracks(self) -> list[Track]:
        """The sources of direct sound, be they people or not."""
        height = self.setup.search.height
        return find_sources(
            self.onsets, self.talkers or 0, height=height, known=self.known, walkers=self.walkers
        )

    @property
    def clear(self) -> int:
        """How many of the sources stand out."""
        return sum(track.strength > CLEAR for track in self.tracks)

    def separator(self, tracks: list[Track]) -> tuple[Separator, np.ndarray]:
        """The separator for some sources, and their sounds."""
        if isinstance(self.array, SphericalArray) and not any(track.path for track in tracks):
            directions = np.array([track.place for track in tracks])
            if separator := free_field_separator(self.audio, self.array, directions):
                return separator, separator(self.audio)
        dereverberator, spectra = self.dereverberated
        guided, voices = GuidedSeparator.fit(
            spectra, dereverberator, self.array, tracks, self.excerpted
        )
        return guided, self.sound_of(voices)

    def plan(self) -> Plan:
        """Keep the people among the sources, and judge the result."""
        choice = choose_talkers(self.separator, self.tracks, self.talkers)
        kept = choice.talkers
        if not kept:
            return choice.draft
        known_height = self.setup.search.height is not None
        found = [describe(self.array, track, known_height) for track in kept]
        known = np.vstack([track.landmarks for track in kept + choice.noises])
        fit = trust.direct_fit(self.onsets, known)
        told = diagnose(self.onsets, kept, fit, self.setup) + ambiguities(
            self.array, found, known_height
        )
        return choice.plan(found, fit, told)


def describe(array: Array, track: Track, known_height: bool) -> Talker:
    """The talker, with a position only if the array can be sure of it."""
    if isinstance(array, UnknownArray):
        return Talker()
    place = track.place
    if not (isinstance(array, OpenArray) and places.is_wide(array)):
        return Talker.towards(places.likeliest_ray(array, place))
    if (
        track.strength > PLACED
        and places.position_error(array, place, known_height) < SURE_POSITION
    ):
        return Talker.at(array.centre + place, array.mics)
    return Talker.towards(place)


def diagnose(onsets: Onsets, tracks: list[Track], fit: float, setup: Setup) -> list[Note]:
    """The likeliest mistake in the setup, or cost of having none, if the recording shows one."""
    array = onsets.array
    if isinstance(array, UnknownArray) and (count := trust.trail(array, tracks)):
        return [notes.walker(count)]
    if isinstance(array, Ambisonics) and (fitting := trust.likelier_conventions(onsets, array)):
        if setup.array.ambisonics == "a-format":
            return [notes.not_a_format()]
        return [notes.other_convention(array.convention, fitting)]
    if isinstance(array, OpenArray) and (pairs := trust.likely_swaps(onsets, tracks, fit)):
        return [notes.swapped(setup.recorded_channels[pairs], mended=False)]
    return []


def ambiguities(array: Array, found: list[Talker], known_height: bool) -> list[Note]:
    """What the array's shape hides."""
    if isinstance(array, UnknownArray):
        return []
    told = [notes.LINE if len(array.axes) == 1 else notes.PLANE]
    unplaced = places.is_wide(array) and not all(talker.position for talker in found)
    return told * places.has_mirror_images(array, known_height) + [notes.UNPLACED] * unplaced

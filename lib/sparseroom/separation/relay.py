"""Carry the talkers on from one stretch of a recording to the next, as recorders start and stop.

Each stretch is studied by itself. A source is a talker who is known already if its delays and gains
are that talker's, on the channels that both stretches have.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from sparseroom.arrays import UnknownArray
from sparseroom.audio import Recording
from sparseroom.errors import InputError
from sparseroom.limits import MOST_TALKERS
from sparseroom.localisation.delays import shift_between
from sparseroom.localisation.sources import SEAT
from sparseroom.separation.blocks import in_blocks
from sparseroom.separation.methods import Method, choose
from sparseroom.separation.plan import Talker
from sparseroom.separation.stretches import Stretch, running_times, stretches
from sparseroom.separation.study import Study
from sparseroom.setup import Setup

CONTEXT = 10  # seconds on each side of a stretch that are studied with it, if its channels run
SAME_TALKER = 2 * SEAT  # metres; each stretch has heard only some of a talker's postures
LEAST_FRAMES = 25  # or 0.2 s, for which a new talker must lead within the stretch itself


@dataclass(frozen=True, eq=False)
class Part:
    """How one stretch is separated.

    Attributes:
        stretch: Its time and channels.
        study: None, if it has too few channels.
        shares: From the study's voices to the recording's talkers, ``(MOST_TALKERS, voices)``; or
            None if they are the same.
    """

    stretch: Stretch
    study: Study | None
    shares: np.ndarray | None = None

    def voices(self, recording: Recording, talkers: int) -> Iterator[np.ndarray]:
        """Blocks ``(talkers, samples)`` of this stretch of the recording."""
        sound = self.stretch.of(recording)
        if not self.study:
            return in_blocks(lambda a, b: np.zeros((talkers, b - a)), sound.length, sound.fs)
        shares, blocks = self.shares, self.study.voices(sound)
        return blocks if shares is None else (shares[:talkers] @ block for block in blocks)

    @property
    def reference(self) -> int:
        """The channel that stands for the recording here."""
        return (*self.stretch.channels, 0)[self.study.inputs.reference if self.study else 0]


def relay(recording: Recording, setup: Setup, method: Method) -> tuple[Study, list[Part]]:
    """The study of the largest stretch, with everybody in its plan; and the parts, in order."""
    whole = Stretch(0, recording.length, (*range(recording.channels),))
    if not setup.array.has_geometry:
        times = running_times(recording)
        if (cuts := stretches(times, recording.fs)) != [whole]:
            return _in_stretches(recording, setup, method, times, cuts)
    study = Study.of(recording, setup, method)
    return study, [Part(whole, study)]


def _in_stretches(
    recording: Recording, setup: Setup, method: Method, times: np.ndarray, cuts: list[Stretch]
) -> tuple[Study, list[Part]]:
    largest, *others = sorted(cuts, key=lambda stretch: -stretch.size)
    if not largest.size:
        raise InputError("no two channels run at the same time; check that they belong together")

    def study_of(window: Stretch, method: Method) -> Study:
        own = setup.numbered(setup.recorded_channels[list(window.channels)])
        study = Study.of(window.of(recording), own, method)
        return replace(study, plan=replace(study.plan, voices=None))  # those are the window's

    def part(stretch: Stretch, window: Stretch, study: Study) -> Part:
        samples = window.start + study.survey.times * recording.fs
        within = (samples >= stretch.start) & (samples < stretch.stop)
        scale = study.survey.level / (main.survey.level or 1)
        return Part(stretch, study, scale * _shares(study, stretch, within, known))

    known: list[Known] = []
    main, counting = study_of(largest, method), choose("auto", setup, None, {})
    parts = {stretch: Part(stretch, None) for stretch in cuts}
    parts[largest] = part(largest, largest, main)
    for stretch in (stretch for stretch in others if stretch.size):
        window = _widened(stretch, times, CONTEXT * recording.fs)
        with suppress(InputError):  # too few of its channels work
            parts[stretch] = part(stretch, window, study_of(window, counting))
    everybody = replace(main.plan, talkers=(Talker(),) * len(known), tracks=())
    return replace(main, plan=everybody), [*parts.values()]


def _widened(stretch: Stretch, times: np.ndarray, by: int) -> Stretch:
    starts, stops = times[:, stretch.channels]
    start, stop = max(stretch.start - by, starts.max()), min(stretch.stop + by, stops.min())
    return replace(stretch, start=int(start), stop=int(stop))


@dataclass(frozen=True, eq=False)
class Known:
    """A talker's delays and gains ``(2, channels)``, on the channels that they were found on."""

    channels: np.ndarray
    wave: np.ndarray


def _shares(study: Study, stretch: Stretch, within: np.ndarray, known: list[Known]) -> np.ndarray:
    """Give each voice to the talker that it matches, at that talker's level, or to a new one."""
    channels = np.array(stretch.channels)[study.inputs.channels]
    spacings = UnknownArray.fit(study.inputs(study.survey.audio)).spacings
    shares, earlier = np.zeros((MOST_TALKERS, len(study.plan.tracks)), np.float32), [*known]
    for n, track in enumerate(study.plan.tracks):
        found = Known(channels, track.place.reshape(2, -1))
        matches = [_compare(found, talker, spacings) for talker in earlier]
        if matches and min(matches)[0] < SAME_TALKER:
            shares[matches.index(min(matches)), n] = min(matches)[1]
        elif len(known) < MOST_TALKERS and (
            within.all() or np.sum(track.heard[: len(within)] & within) >= LEAST_FRAMES
        ):
            shares[len(known), n] = 1
            known.append(found)
    return shares


def _compare(found: Known, talker: Known, spacings: np.ndarray) -> tuple[float, float]:
    """The shift between two waves, and the gain that brings the first's voice to the second's."""
    _, own, theirs = np.intersect1d(found.channels, talker.channels, return_indices=True)
    first, second = found.wave[:, own], talker.wave[:, theirs]
    if len(own) < 2:  # there is no delay to compare, but both may be nearest to that microphone
        return SEAT if len(own) and first[1] == second[1] == 1 else np.inf, 1.0
    shift = shift_between(first.ravel(), second.ravel(), spacings[np.ix_(own, own)])
    return shift, float(np.linalg.norm(first[1]) / np.linalg.norm(second[1]))

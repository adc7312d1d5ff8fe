"""Carry a plan out on the whole recording: the voices, their turns, and what is left."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from sparseroom.audio import Recording
from sparseroom.separation import notes
from sparseroom.separation.joining import merged
from sparseroom.separation.notes import Note
from sparseroom.separation.relay import Part
from sparseroom.separation.rest import speech_in, subtract
from sparseroom.separation.roster import Roster, roster
from sparseroom.separation.study import Study
from sparseroom.separation.turns import Turns


@dataclass(frozen=True, eq=False)
class Outcome:
    """The separated recording, with its level divided out.

    Attributes:
        roster: The talkers and their voices.
        rest: What a microphone heard that is in no voice.
        speech_left: When somebody who was not found speaks in that.
        unseparated: When somebody speaks while only one channel runs.
    """

    roster: Roster
    rest: Recording
    speech_left: Turns
    unseparated: Turns

    @property
    def notes(self) -> list[Note]:
        """What was done to reach the user's number of talkers, and whose speech has no file."""
        told = [*self.roster.notes]
        if unfiled := merged([self.roster.unfiled, self.speech_left]):
            told.append(notes.speech_left(unfiled))
        if self.unseparated:
            told.append(notes.alone(self.unseparated))
        return told


def carry_out(
    study: Study,
    parts: list[Part],
    recording: Recording,
    mics: np.ndarray,
    wanted: int | None,
    begin: Callable[[str, float], None],
) -> Outcome:
    """Separate the parts in turn. The voices go to a file, so memory stays bounded.

    Args:
        study: Its plan names all the talkers.
        parts: The recording's stretches, in order.
        recording: Its microphones.
        mics: Their positions, those left out included.
        wanted: The user's number of talkers, if any.
        begin: Is told of each step, and how many times that reads the recording.
    """
    count, fs = len(study.plan.talkers), recording.fs
    energies = np.zeros(count)

    def measured(block: np.ndarray) -> np.ndarray:
        energies[:] += np.einsum("nt,nt->n", block, block)
        return block

    def heard(part: Part, sound: Recording) -> tuple[Recording, Recording]:
        """Some sound in a part, and the microphone that stands for the recording there."""
        microphone = recording.select([part.reference], 1 / (study.survey.level or 1))
        edges = part.stretch.start, part.stretch.stop
        return sound.excerpt(*edges), microphone.excerpt(*edges)

    def speech(separated: bool) -> Iterator[tuple[float, float]]:
        for part in (part for part in parts if bool(part.study) == separated):
            late = part.stretch.start / fs
            yield from ((a + late, b + late) for a, b in speech_in(*heard(part, rest)))

    begin("Separating", 1.1)  # the blocks overlap
    blocks = chain.from_iterable(part.voices(recording, count) for part in parts)
    sources = Recording.spooled(map(measured, blocks), count, fs)
    begin("Checking", 3.1)
    found = roster(study.plan, sources, energies, mics, wanted)
    blocks = chain.from_iterable(subtract(*heard(part, found.sources)) for part in parts)
    rest = Recording.spooled(blocks, 1, fs)
    return Outcome(found, rest, (*speech(True),), (*speech(False),))

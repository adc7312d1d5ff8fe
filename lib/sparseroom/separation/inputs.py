"""Which channels a method is given: the working ones, each the right way up."""

from dataclasses import dataclass

import numpy as np

from sparseroom.arrays import OpenArray
from sparseroom.errors import InputError
from sparseroom.geometry import spread_out
from sparseroom.limits import MOST_MICS
from sparseroom.separation import notes, trust
from sparseroom.separation.channels import check_channels
from sparseroom.separation.notes import Note
from sparseroom.separation.refusals import check_scale
from sparseroom.separation.survey import Survey
from sparseroom.setup import Setup


@dataclass(frozen=True, eq=False)
class Inputs:
    """The channels that are used.

    Attributes:
        channels: Their numbers in the recording, from 0.
        signs: -1 for each that is inverted, and 1 for the others.
        reference: The first that is not faint, which stands for the recording: W, in Ambisonics.
        setup: The setup of these channels alone.
        notes: What was wrong with them, or with their positions.
    """

    channels: np.ndarray
    signs: np.ndarray
    reference: int
    setup: Setup
    notes: tuple[Note, ...]

    def __call__(self, audio: np.ndarray) -> np.ndarray:
        """From all the recording's channels to these."""
        chosen = audio[self.channels]
        chosen *= self.signs[:, None]
        return chosen


def choose_inputs(studied: Survey, setup: Setup, *, thinned: bool) -> Inputs:
    """Leave out the faulty channels, and if ``thinned``, all but a few of a large open array."""
    audio = studied.audio
    faults = check_channels(
        audio, None if setup.array.ambisonics else setup.mics, setup.search.height
    )
    kept, told = np.setdiff1d(np.arange(len(audio)), faults.dropped), faults.notes
    if faults.dropped and (setup.array.ambisonics or len(kept) < (4 if setup.array.baffle else 2)):
        cause = "; ".join(faults.losses)
        raise InputError(f"{cause}, and the rest is not enough; check the cables and the export")
    if thinned and setup.array.is_open:
        kept = kept[spread_out(setup.mics[kept], MOST_MICS)]
    if len(kept) < len(audio):
        setup = setup.with_channels(kept)
    signs = np.where(np.isin(kept, faults.inverted), -1, 1).astype(np.float32)
    if setup.array.is_open:
        array = OpenArray(setup.mics, setup.speed_of_sound)
        if trust.sounds_smaller(audio[kept] * signs[:, None], array):
            check_scale(array)
            told += (notes.TOO_LARGE,)
    levels = audio.std(axis=1)[kept]
    return Inputs(kept, signs, int(kept[np.argmax(levels >= levels.max() / 4)]), setup, told)

"""Which channels a method is given: the working ones, in order, each the right way up."""

from dataclasses import dataclass, replace

import numpy as np

from sparseroom.arrays import OpenArray
from sparseroom.errors import InputError
from sparseroom.geometry import spread_out
from sparseroom.limits import MOST_MICS
from sparseroom.separation import notes, trust
from sparseroom.separation.channels import check_channels
from sparseroom.separation.notes import Note
from sparseroom.separation.refusals import check_scale
from sparseroom.separation.spare_channels import likeliest_layouts
from sparseroom.separation.survey import Survey
from sparseroom.setup import Setup


@dataclass(frozen=True, eq=False)
class Inputs:
    """The channels that are used.

    Attributes:
        channels: Their rows in the recording of the microphones, from 0.
        signs: -1 for each that is inverted, and 1 for the others.
        reference: The first that is not faint, which stands for the recording: W, in Ambisonics.
        setup: The setup of these channels alone.
        notes: What was wrong with them, or with their positions.
        flips: The notes on inverted channels, which hold only if the positions do.
    """

    channels: np.ndarray
    signs: np.ndarray
    reference: int
    setup: Setup
    notes: tuple[Note, ...]
    flips: tuple[Note, ...]

    def __call__(self, audio: np.ndarray) -> np.ndarray:
        """From all the recording's channels to these."""
        chosen = audio[self.channels]
        chosen *= self.signs[:, None]
        return chosen


def choose_inputs(studied: Survey, setup: Setup, *, thinned: bool) -> Inputs:
    """Leave out the faulty channels, and if ``thinned``, all but a few of a large open array."""
    rows, setup = _microphone_rows(studied.audio, setup)
    audio = studied.audio if len(rows) == len(studied.audio) else studied.audio[rows]
    faults = check_channels(
        audio, None if setup.array.ambisonics else setup.mics, setup.search.height
    )
    named = faults.renumbered(setup.recorded_channels)
    kept = np.setdiff1d(np.arange(len(audio)), faults.dropped)
    flips = (*map(notes.inverted, named.inverted),)
    # Phones often write one microphone to both channels, and that does harm only to a geometry.
    faulty = named if setup.array.has_geometry else replace(named, duplicated=())
    told = (*map(notes.left_out, faulty.losses),)
    if faults.dropped and (setup.array.ambisonics or len(kept) < (4 if setup.array.baffle else 2)):
        cause = "; ".join(named.losses)
        raise InputError(f"{cause}, and the rest is not enough; check the cables and the export")
    signs = np.where(np.isin(np.arange(len(audio)), faults.inverted), -1, 1).astype(np.float32)
    order = np.arange(len(audio))  # which row of the audio each of the setup's microphones is
    if setup.array.is_open and not faults.dropped:  # a useless channel would favour wrong orders
        array = OpenArray(setup.mics, setup.speed_of_sound)
        orders, certain = trust.likely_rotations(audio * signs[:, None], array)
        if len(orders):
            told += (notes.rotated(setup.recorded_channels[orders], mended=certain),)
        if certain:
            order, setup = orders[0], setup.numbered(setup.recorded_channels[orders[0]])
    if thinned and setup.array.is_open:
        kept = kept[spread_out(setup.mics[kept], MOST_MICS)]
    elif not setup.array.has_geometry:  # neighbours in number tend to be neighbours in space
        kept = kept[np.linspace(0, len(kept) - 1, min(len(kept), MOST_MICS)).round().astype(int)]
    if len(kept) < len(audio):
        setup = setup.with_channels(kept)
    kept = order[kept]
    if setup.array.is_open:
        array = OpenArray(setup.mics, setup.speed_of_sound)
        if trust.sounds_smaller(audio[kept] * signs[kept, None], array):
            check_scale(array)
            told += (notes.TOO_LARGE,)
    levels = audio.std(axis=1)[kept]
    reference = kept[np.argmax(levels >= levels.max() / 4)]
    return Inputs(rows[kept], signs[kept], int(rows[reference]), setup, told, flips)


def _microphone_rows(audio: np.ndarray, setup: Setup) -> tuple[np.ndarray, Setup]:
    """The rows that ``microphones`` has not silenced, and a setup that has their numbers."""
    rows, usual = np.arange(len(audio)), setup.recorded_channels
    if len(audio) > len(usual):
        rows = likeliest_layouts(np.count_nonzero(audio, axis=1) > 0, usual)[0]
    elif not setup.array.device or setup.array.channels:
        return rows, setup
    return rows, setup.numbered(rows)

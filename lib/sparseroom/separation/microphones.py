"""From the channels that a recorder wrote to those that the setup describes."""

from dataclasses import dataclass, replace

import numpy as np

from sparseroom.audio import Recording
from sparseroom.audio.stores import Store
from sparseroom.errors import InputError
from sparseroom.separation import notes
from sparseroom.separation.channels import check_channels
from sparseroom.separation.notes import Note
from sparseroom.separation.refusals import check_finite
from sparseroom.separation.spare_channels import hears_the_room, likeliest_layouts
from sparseroom.separation.survey import prepare
from sparseroom.setup import Setup
from sparseroom.spherical.a_format import to_ambix, to_ambix_filters

GLIMPSES = 8  # half seconds, spread over a recording, in which its channels are compared


def microphones(recording: Recording, setup: Setup) -> tuple[Recording, tuple[Note, ...]]:
    """The microphones' channels, and what was amiss.

    Channels that the setup lists are picked out. A device's spare channels are only silenced, since
    where they lie tells ``choose_inputs`` how the user numbers the others.
    """
    array, told = setup.array, []
    if array.channels:
        rows = setup.recorded_channels
        store = Picked(recording.store, rows, recording.fs)
        recording = replace(recording, store=store, channels=len(rows))
    elif array.device and recording.channels > array.count:
        layouts = likeliest_layouts(hears_the_room(_glimpses(recording)), setup.recorded_channels)
        if not np.array_equal(layouts[0], setup.recorded_channels):
            told.append(notes.rotated(layouts, mended=len(layouts) == 1))
        recording = replace(recording, store=Silenced(recording.store, layouts[0]))
    if array.ambisonics == "a-format":
        _check_capsules(_glimpses(recording), setup)
        filters = to_ambix_filters(array.capsule_radius, recording.fs)
        recording = replace(recording, store=AsAmbix(recording, filters))
    return recording, (*told,)


@dataclass(frozen=True)
class Picked:
    """Some rows of a store. A NaN is refused here, where its channel's number is still known."""

    store: Store
    rows: np.ndarray
    fs: int

    def read(self, start: int, stop: int) -> np.ndarray:
        stretch = self.store.read(start, stop)[self.rows]
        check_finite(stretch, start, self.fs, self.rows)
        return stretch


@dataclass(frozen=True)
class Silenced:
    """A store with zeros in all its rows but some."""

    store: Store
    rows: np.ndarray

    def read(self, start: int, stop: int) -> np.ndarray:
        stretch = self.store.read(start, stop)
        kept = np.zeros_like(stretch)
        kept[self.rows] = stretch[self.rows]
        return kept


@dataclass(frozen=True)
class AsAmbix:
    """A tetrahedral microphone's recording, converted as it is read."""

    capsules: Recording
    filters: np.ndarray

    def read(self, start: int, stop: int) -> np.ndarray:
        margin = self.filters.shape[-1] // 2
        first = max(start - margin, 0)
        stretch = self.capsules.read(first, stop + margin)
        check_finite(stretch, first, self.capsules.fs)
        return to_ambix(stretch, self.filters)[:, start - first : stop - first]


def _glimpses(recording: Recording) -> np.ndarray:
    """A few seconds from all over the recording, at the working rate and with a peak of 1."""
    size = recording.fs // 2
    starts = np.linspace(0, recording.length - size, min(GLIMPSES, recording.length // size))
    audio = np.hstack([recording.read(start, start + size) for start in starts.astype(int)])
    audio = np.nan_to_num(audio.astype(float), posinf=0, neginf=0)
    return prepare(audio / (abs(audio).max() or 1), recording.fs)


def _check_capsules(audio: np.ndarray, setup: Setup) -> None:
    """Refuse a faulty capsule now, since the conversion would spread it over every channel."""
    faults = check_channels(audio, setup.mics).renumbered(setup.recorded_channels)
    if faults.dropped:
        raise InputError(
            f"{'; '.join(faults.losses)}, and A-format needs all four; check the cables, "
            "or leave the setup and the device out to use the others"
        )

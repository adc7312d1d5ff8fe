"""Bring a recording's channels to one clock, and say what its recorders did wrong."""

from dataclasses import replace

from sparseroom.audio import Recording
from sparseroom.recorders import without_drift
from sparseroom.separation import notes
from sparseroom.separation.notes import Note
from sparseroom.setup import Setup


def on_one_clock(recording: Recording, setup: Setup) -> tuple[Recording, list[Note]]:
    """The recording without drift. It keeps its recorders only if the setup uses two clocks."""
    told = [notes.truncated(recording.seconds, recording.truncated_files)] * recording.truncated
    merged = not recording.recorders
    if merged and not setup.array.device:  # a device has one clock
        recording = without_drift(recording)
    used = set(setup.recorded_channels.tolist())
    recorders = [one for one in recording.recorders if not used.isdisjoint(one.channels)]
    if len({(one.offset, one.drift_ppm) for one in recorders}) < 2:
        return replace(recording, recorders=()), told
    if merged:
        told += map(notes.drifted, recorders[1:])
    told += [notes.outside(one) for one in recorders if one.left_out >= 0.1 and not merged]
    told += [notes.jumped(one) for one in recorders if one.jumps]
    return replace(recording, recorders=(*recorders,)), told

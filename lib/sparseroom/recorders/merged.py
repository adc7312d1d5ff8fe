"""One recording whose channels came from several recorders, and were merged by hand."""

from dataclasses import replace

import numpy as np

from sparseroom.audio import Recorder, Recording
from sparseroom.recorders.alignment import match
from sparseroom.recorders.groups import in_step_with_first
from sparseroom.recorders.listening import LIVELY, glimpses, heard, liveliness, monitor
from sparseroom.recorders.resampling import blocks

MOST_GROUPS = 8  # that are looked into, which bounds the time spent on unrelated channels
TRIAL_SECONDS = 60  # from the middle, on which a group is tried before all of it is read


def without_drift(recording: Recording) -> Recording:
    """The recording with all its channels on one clock; or itself, if they already are.

    The clock is that of the first channel that hears speech. No level is changed.
    """
    if recording.recorders or recording.channels < 2:
        return recording
    first, *others = _groups(recording) or [[]]
    strays = [group for group in others if _has_own_clock(recording, first[0], group[0])]
    if not strays or not all(np.isfinite(block).all() for block in blocks(recording)):
        return recording
    reference = monitor(recording.select(first[:1]))
    matches = [(group, m) for group in strays if (m := match(reference, recording.select(group)))]
    if not matches:
        return recording

    moved = [channel for group, _ in matches for channel in group]
    kept = [channel for channel in range(recording.channels) if channel not in moved]
    parts = [recording.select(kept), *(found.aligned(recording, 1.0) for _, found in matches)]
    recorders = (
        Recorder(_named(kept), tuple(kept), seconds=recording.seconds),
        *(found.recorder(_named(group), tuple(group), recording, 1.0) for group, found in matches),
    )
    return replace(Recording.stacked(parts).select(np.argsort(kept + moved)), recorders=recorders)


def _groups(recording: Recording) -> list[list[int]]:
    """The channels that keep step with each other. Each group's first is lively."""
    lively = np.zeros(recording.channels, bool)
    for glimpse in glimpses(recording):
        if not lively.all():
            lively |= liveliness(heard(glimpse)) > LIVELY
    groups: list[list[int]] = []
    left = np.argsort(~lively, kind="stable")
    while len(left) and lively[left[0]] and len(groups) < MOST_GROUPS:
        in_step = in_step_with_first(recording.select(left))
        groups.append([int(left[0]), *sorted(left[in_step][1:].tolist())])
        left = left[~in_step]
    return groups


def _has_own_clock(recording: Recording, reference: int, channel: int) -> bool:
    start = max(recording.length - TRIAL_SECONDS * recording.fs, 0) // 2
    trial = recording.excerpt(start, recording.length - start)
    found = match(monitor(trial.select([reference])), trial.select([channel]))
    return found is not None and not found.in_step


def _named(channels: list[int]) -> str:
    """Such as "channel 2", "channels 3 and 4" or "channels 1 to 8", counting from 1."""
    *others, last = numbers = sorted(channel + 1 for channel in channels)
    if not others:
        return f"channel {last}"
    if len(numbers) > 2 and last - others[0] == len(others):
        return f"channels {others[0]} to {last}"
    return f"channels {', '.join(map(str, others))} and {last}"

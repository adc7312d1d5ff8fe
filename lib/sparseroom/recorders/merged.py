"""One recording whose channels came from several recorders, and were merged by hand."""

from dataclasses import replace

import numpy as np

from sparseroom.audio import Recorder, Recording
from sparseroom.limits import FS, LOWEST_RATE
from sparseroom.recorders.alignment import match
from sparseroom.recorders.clock import AGREEMENT
from sparseroom.recorders.groups import glimpsed_drift, in_step_with, negligible_drift
from sparseroom.recorders.listening import LIVELY, glimpses, heard, liveliness, monitor
from sparseroom.recorders.resampling import blocks

MOST_GROUPS = 8  # that are looked into, which bounds the time spent on unrelated channels
LATENCY = 0.25 * FS  # an offset with no drift may be one device's: a ReSpeaker's beam lags by 62 ms
TRIAL_SECONDS = 60  # from the middle, on which a group is tried before all of it is read


def without_drift(recording: Recording) -> Recording:
    """The recording with all its channels on one clock; or itself, if they already are.

    The clock is that of the first channel that hears speech. No level is changed.
    """
    if recording.recorders or recording.channels < 2 or recording.fs < LOWEST_RATE:
        return recording
    first, *others = _groups(recording) or [[]]
    strays = [group for group in others if _has_own_clock(recording, first[0], group[0])]
    if not strays or not all(np.isfinite(block).all() for block in blocks(recording)):
        return recording
    reference = monitor(recording.select(first[:1]))
    tried = [(group, match(reference, recording.select(group))) for group in strays]
    matches = [
        (group, found) for group, found in tried if found and not found.in_step(recording, LATENCY)
    ]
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
    left = np.argsort(~lively, kind="stable").tolist()
    while left and lively[left[0]] and len(groups) < MOST_GROUPS:
        groups.append([left[0], *sorted(in_step_with(recording, left[0], left[1:]))])
        left = [channel for channel in left if channel not in groups[-1]]
    return groups


def _has_own_clock(recording: Recording, reference: int, channel: int) -> bool:
    start = max(recording.length - TRIAL_SECONDS * recording.fs, 0) // 2
    trial = recording.excerpt(start, recording.length - start)
    found = match(monitor(trial.select([reference])), trial.select([channel]))
    if found is None or found.in_step(recording, LATENCY):
        return False
    if abs(found.clock.offset) > LATENCY:
        return True
    # A walker can feign a drift for a while, but undoing it leaves another in most glimpses.
    left = glimpsed_drift(Recording.stacked([trial.select([reference]), found.aligned(trial, 1.0)]))
    return left < max(abs(found.clock.drift) / AGREEMENT, negligible_drift(trial.seconds))


def _named(channels: list[int]) -> str:
    """Such as "channel 2", "channels 3 and 4" or "channels 1 to 8", counting from 1."""
    *others, last = numbers = sorted(channel + 1 for channel in channels)
    if not others:
        return f"channel {last}"
    if len(numbers) > 2 and last - others[0] == len(others):
        return f"channels {others[0]} to {last}"
    return f"channels {', '.join(map(str, others))} and {last}"

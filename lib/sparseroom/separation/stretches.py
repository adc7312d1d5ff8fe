"""Cut a recording where a recorder starts or stops, so that each stretch has steady channels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from sparseroom.audio import Recording

TOGETHER = 1.0  # seconds; no stretch is shorter
WORTH_STUDYING = 10.0  # seconds; a shorter stretch makes do with its neighbour's fewer channels


@dataclass(frozen=True)
class Stretch:
    """Some samples of a recording, and the channels that run throughout them."""

    start: int
    stop: int
    channels: tuple[int, ...]

    @property
    def size(self) -> int:
        """How much it has to separate with: nothing, on one channel."""
        return (self.stop - self.start) * (len(self.channels) - 1)

    def of(self, recording: Recording) -> Recording:
        """This part of the recording."""
        if self.stop - self.start == recording.length and len(self.channels) == recording.channels:
            return recording
        return recording.excerpt(self.start, self.stop).select(self.channels)


def running_times(recording: Recording) -> np.ndarray:
    """Each channel's start and stop ``(2, channels)``: where its digital silence ends and begins.

    A channel that is silent throughout counts as running, and is left to the channel checks.
    """
    starts, stops = _first_sounds(recording, False), _first_sounds(recording, True)
    edges = np.array([starts, stops])
    earliest = np.where(edges < recording.length, edges, np.inf).min(axis=1, keepdims=True)
    edges[(edges < earliest + TOGETHER * recording.fs) | (edges == recording.length)] = 0
    return np.array([edges[0], recording.length - edges[1]])


def stretches(times: np.ndarray, fs: int) -> list[Stretch]:
    """The stretches between the channels' starts and stops ``(2, channels)``, short ones merged."""
    found = [
        Stretch(a, b, tuple(np.flatnonzero((times[0] <= a) & (b <= times[1])).tolist()))
        for a, b in pairwise(np.unique(times).tolist())
    ]
    while mergers := [*_mergers(found, fs)]:
        _, n, merged = min(mergers, key=lambda merger: merger[0])
        found[n : n + 2] = [merged]
    return found


def _mergers(found: list[Stretch], fs: int) -> Iterator[tuple[int, int, Stretch]]:
    """Neighbours that may share their common channels, and how much that would lose."""
    largest = max(found, key=lambda stretch: stretch.size)
    for n, (first, second) in enumerate(pairwise(found)):
        common = tuple(channel for channel in first.channels if channel in second.channels)
        merged = replace(first, stop=second.stop, channels=common)
        losers = [stretch for stretch in (first, second) if stretch.channels != common]
        most = (WORTH_STUDYING if len(common) > 1 else TOGETHER) * fs
        if largest not in losers and all(lost.stop - lost.start < most for lost in losers):
            yield first.size + second.size - merged.size, n, merged


def _first_sounds(recording: Recording, backwards: bool) -> np.ndarray:
    """How many samples of digital silence each channel has at one end."""
    silent, size = np.full(recording.channels, recording.length), recording.fs
    for done in range(0, recording.length, size):
        start = recording.length - done - size if backwards else done
        sounding = recording.read(max(start, 0), start + size)[:, :: -1 if backwards else 1] != 0
        heard = sounding.any(axis=1)
        silent[heard] = np.minimum(silent, done + sounding.argmax(axis=1))[heard]
        if np.all(silent < recording.length):
            break
    return silent

"""Resample a recording of any length, a block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import soxr

from sparseroom.audio import Recording
from sparseroom.audio.stores import Spool, check_space

BLOCK = 2**18  # numbers that are read at once, over all the channels
FADE_SECONDS = 0.005  # so that a recorder starts and stops without a click


def resampled(recording: Recording, fs: int, drift: float = 0.0) -> Recording:
    """At the rate ``fs``, given that the recording's own is truly ``1 + drift`` times as stated."""
    if (recording.fs, drift) == (fs, 0):
        return recording
    check_space(recording.channels * recording.seconds * fs, "resampling a recorder")
    stream = soxr.ResampleStream(recording.fs * (1 + drift), fs, recording.channels)

    def converted() -> Iterator[np.ndarray]:
        for block in blocks(recording):
            yield stream.resample_chunk(np.ascontiguousarray(block.T, np.float32)).T
        yield stream.resample_chunk(np.zeros((0, recording.channels), np.float32), last=True).T

    spool = Spool(converted(), recording.channels)
    return replace(recording, store=spool, length=spool.length, fs=fs)


def blocks(recording: Recording) -> Iterator[np.ndarray]:
    """The whole recording, in stretches of a bounded size."""
    return recording.stretches(BLOCK // recording.channels)


@dataclass(frozen=True)
class Softened:
    """A recording less its mean and times a gain, with faded ends."""

    recording: Recording
    mean: np.ndarray
    gain: float

    def read(self, start: int, stop: int) -> np.ndarray:
        samples = self.gain * (self.recording.read(start, stop) - self.mean)
        length, fade = self.recording.length, round(FADE_SECONDS * self.recording.fs)
        ends = np.r_[start : min(fade, stop), max(length - fade, start) : stop]
        samples[:, ends - start] *= np.minimum(ends + 1, length - ends) / fade
        return samples


def softened(recording: Recording, gain: float = 1.0) -> Recording:
    """Times a gain, with no DC and no sudden start or stop: fit to lie between zeros."""
    sums = [block.sum(axis=1, keepdims=True) for block in blocks(recording)]
    mean = np.sum(sums, axis=0) / max(recording.length, 1)
    return replace(recording, store=Softened(recording, mean, gain))

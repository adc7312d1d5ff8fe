"""Resample a recording of any length, a block at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
import soxr

from sparseroom.audio import Recording

BLOCK = 2**20  # numbers that are read at once, over all the channels
FADE_SECONDS = 0.005  # so that a recorder starts and stops without a click


def resampled(recording: Recording, fs: int, drift: float = 0.0) -> Recording:
    """At the rate ``fs``, given that the recording's own is truly ``1 + drift`` times as stated."""
    if (recording.fs, drift) == (fs, 0):
        return recording
    stream = soxr.ResampleStream(recording.fs * (1 + drift), fs, recording.channels)

    def converted() -> Iterator[np.ndarray]:
        for block in blocks(recording):
            yield stream.resample_chunk(np.ascontiguousarray(block.T, np.float32)).T
        yield stream.resample_chunk(np.zeros((0, recording.channels), np.float32), last=True).T

    return Recording.spooled(converted(), recording.channels, fs)


def blocks(recording: Recording) -> Iterator[np.ndarray]:
    """The whole recording, in stretches of a bounded size."""
    return recording.stretches(BLOCK // recording.channels)


def softened(recording: Recording, gain: float = 1.0) -> Iterable[np.ndarray]:
    """The blocks times a gain, with no DC and with faded ends: fit to lie between zeros."""
    mean = sum(block.sum(axis=1, keepdims=True) for block in blocks(recording)) / recording.length
    start, fade = 0, FADE_SECONDS * recording.fs
    for block in blocks(recording):
        times = np.arange(start, start := start + block.shape[1])
        ramps = np.minimum(np.minimum(times + 1, recording.length - times) / fade, 1)
        yield (block - mean) * (gain * ramps)

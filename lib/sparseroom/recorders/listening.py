"""What the estimates are made from: a recording's channels at 16 kHz, as spectra."""

from itertools import chain

import numpy as np

from sparseroom.audio import Recording, resample
from sparseroom.limits import FS
from sparseroom.recorders.resampling import BLOCK, resampled
from sparseroom.stft import Stft

STFT = Stft(4096)  # 256 ms, which holds most of a room's response
FRAMES = 4  # in a segment
HOP = FRAMES * STFT.hop  # from one segment to the next: 0.5 s
PHRASE = 4  # segments from which one delay is read
PROMINENT = 7.0  # a correlation's peak over its RMS; between unrelated sounds it stayed under 6

GLIMPSE_SECONDS = 6  # two turns or so
GLIMPSES = (0.5, 0.1, 0.9, 0.3, 0.7)  # where they lie in a recording, in the order taken
HUGE = 1e12  # the power of a larger sample could overflow single precision
LIVELY = 1.5  # dB: the standard deviation of the level; hiss has 0.3 dB, and speech over 4


def glimpses(recording: Recording) -> list[Recording]:
    """A few short stretches, spread over the recording. A short recording is its only one."""
    size = min(GLIMPSE_SECONDS * recording.fs, recording.length)
    starts = dict.fromkeys(int(place * (recording.length - size)) for place in GLIMPSES)
    return [recording.excerpt(start, start + size) for start in starts]


def heard(stretch: Recording) -> np.ndarray:
    """A short recording at 16 kHz, in single precision. What is not a number becomes silence."""
    audio, size = (
        np.zeros((stretch.channels, stretch.length), np.float32),
        BLOCK // stretch.channels,
    )
    for start in range(0, stretch.length, size):
        block = stretch.read(start, start + size)
        np.copyto(audio[:, start : start + size], block, where=abs(block) < HUGE)
    return resample(audio, stretch.fs, FS)


def liveliness(audio: np.ndarray) -> np.ndarray:
    """How much each channel's level varies, in dB. It is near 0 for silence, hiss or hum."""
    frames = audio.shape[1] // (size := FS // 32)
    if not frames:
        return np.zeros(len(audio))
    powers = audio[:, : frames * size].reshape(len(audio), frames, size).var(axis=2)
    return np.std(10 * np.log10(powers + 1e-30), axis=1)


def liveliest(recording: Recording) -> Recording:
    """The one channel that hears the talkers best."""
    if recording.channels == 1:
        return recording
    scores = np.sum([liveliness(heard(glimpse)) for glimpse in glimpses(recording)], axis=0)
    return recording.select([scores.argmax()])


def is_lively(channel: Recording) -> bool:
    """Whether a channel holds anything but silence or steady noise."""
    size = GLIMPSE_SECONDS * channel.fs
    stretches = (channel.excerpt(n, n + size) for n in range(0, channel.length - size, size))
    return any(liveliness(heard(part))[0] > LIVELY for part in chain(glimpses(channel), stretches))


def monitor(recording: Recording) -> Recording:
    """The channel that stands for a recorder, at 16 kHz."""
    return resampled(liveliest(recording), FS)

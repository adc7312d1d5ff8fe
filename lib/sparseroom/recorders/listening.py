"""What the estimates are made from: a recording's channels at 16 kHz, as spectra."""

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
GLIMPSES = (0.5, 0.2, 0.8, 0.35, 0.65)  # where they lie in a recording, in the order taken
LIVELY = 1.5  # dB: the standard deviation of the level; hiss has 0.3 dB, and speech over 4


def glimpses(recording: Recording) -> list[Recording]:
    """A few short stretches, spread over the recording. A short one has fewer."""
    size = min(GLIMPSE_SECONDS * recording.fs, recording.length)
    places = GLIMPSES[: max(recording.length // max(size, 1), 1)]
    starts = [int(place * (recording.length - size)) for place in places]
    return [recording.excerpt(start, start + size) for start in starts]


def heard(stretch: Recording) -> np.ndarray:
    """A short recording at 16 kHz, in single precision. What is not a number becomes silence."""
    parts = [part.astype(np.float32) for part in stretch.stretches(BLOCK // stretch.channels)]
    audio = np.hstack([np.zeros((stretch.channels, 0), np.float32), *parts])
    audio[~np.isfinite(audio)] = 0
    return resample(audio, stretch.fs, FS)


def liveliness(audio: np.ndarray) -> np.ndarray:
    """How much each channel's level varies, in dB. It is near 0 for silence, hiss or hum."""
    frames = audio.shape[1] // (size := FS // 32)
    if not frames:
        return np.zeros(len(audio))
    powers = audio[:, : frames * size].reshape(len(audio), frames, size).var(axis=2, dtype=float)
    return np.std(10 * np.log10(powers + 1e-30), axis=1)


def liveliest(recording: Recording) -> Recording:
    """The one channel that hears the talkers best."""
    if recording.channels == 1:
        return recording
    scores = np.sum([liveliness(heard(glimpse)) for glimpse in glimpses(recording)], axis=0)
    return recording.select([scores.argmax()])


def is_lively(channel: Recording) -> bool:
    """Whether a channel holds anything but silence or steady noise."""
    return any(liveliness(heard(glimpse))[0] > LIVELY for glimpse in glimpses(channel))


def monitor(recording: Recording) -> Recording:
    """The channel that stands for a recorder, at 16 kHz."""
    return resampled(liveliest(recording), FS)

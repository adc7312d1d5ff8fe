"""Audio that is read a stretch at a time, whether it lies in memory or in a file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import soundfile
import soxr
from numpy.typing import ArrayLike

from sparseroom.errors import InputError


@dataclass(frozen=True)
class Recording:
    """Several channels of sound.

    Attributes:
        read: From a first sample and one past the last, to ``(channels, samples)``.
        truncated: Whether the file's header promises more than the file holds.
    """

    read: Callable[[int, int], np.ndarray]
    channels: int
    length: int
    fs: int
    truncated: bool = False

    @classmethod
    def of(cls, audio: ArrayLike, fs: float) -> Self:
        """The recording of an array ``(channels, samples)``."""
        samples = np.atleast_2d(np.asarray(audio))
        if samples.ndim != 2 or samples.dtype.kind not in "fiu":
            raise InputError("audio must be an array of real numbers, shaped (channels, samples)")
        if not np.isfinite(fs) or fs != int(fs):
            raise InputError(f"the sample rate is {fs}; give a whole number of hertz")
        return cls(
            lambda start, stop: samples[:, start:stop], len(samples), samples.shape[1], int(fs)
        )

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """The recording in a WAV, FLAC, OGG or other file that libsndfile reads."""
        path = Path(path)
        if not path.is_file():
            raise InputError(f"there is no recording '{path}'; check the name and the folder")
        unreadable = f"'{path.name}' is damaged, truncated or not audio; export it as WAV or FLAC"

        def read(start: int, stop: int) -> np.ndarray:
            try:
                frames = soundfile.read(path, start=start, stop=stop, always_2d=True)[0]
            except soundfile.SoundFileError as error:
                raise InputError(unreadable) from error
            if len(frames) < min(stop, info.frames) - start:
                raise InputError(unreadable)
            return frames.T

        try:
            info = soundfile.info(path)
        except (soundfile.SoundFileError, TypeError) as error:  # a .raw file gives the TypeError
            raise InputError(unreadable) from error
        truncated = re.search(r"^data : \d+ \(should be", info.extra_info, re.MULTILINE)
        return cls(read, info.channels, info.frames, info.samplerate, bool(truncated))

    @property
    def seconds(self) -> float:
        """The duration."""
        return self.length / self.fs

    def stretches(self, size: int) -> Iterator[np.ndarray]:
        """The whole recording, ``size`` samples at a time."""
        return (self.read(start, start + size) for start in range(0, self.length, size))


def faded(signals: np.ndarray, samples: float) -> np.ndarray:
    """Signals that rise from zero over their first ``samples``, and fall over their last."""
    from_start = np.arange(signals.shape[-1])
    ramps = np.minimum(np.minimum(from_start, from_start[::-1]) / samples, 1)
    return signals * ramps.astype(signals.dtype)


def resample(audio: np.ndarray, fs: int, new_fs: int, length: int | None = None) -> np.ndarray:
    """Signals ``(channels, samples)`` at another rate, cut or padded to ``length`` if given."""
    if fs != new_fs and len(audio):
        audio = np.ascontiguousarray(soxr.resample(audio.T, fs, new_fs).T)
    if length is None:
        return audio
    return np.pad(audio[:, :length], ((0, 0), (0, max(0, length - audio.shape[1]))))

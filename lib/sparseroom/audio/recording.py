"""Audio that is read a stretch at a time, whether it lies in memory or in a file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.arguments import as_array, as_count
from sparseroom.audio.stores import InMemory, Selection, Shifted, Spool, Stacked, Store
from sparseroom.errors import InputError


@dataclass(frozen=True)
class Recorder:
    """Some channels of a recording that had a clock of their own.

    Attributes:
        name: Its file's; or its channels' numbers, if they came in one file with the others.
        channels: Its channels in the recording, counting from 0.
        offset: The time, in seconds on the first recorder's clock, of its first sample.
        drift_ppm: The samples that it takes beyond each million of the first recorder's.
        seconds: Its whole length, on the first recorder's clock.
        left_out: The seconds of it that lie before the first recorder's start or after its end.
        gain_db: The gain that brought it to the first recorder's level.
        jumps: When it lost or gained samples, each as a time in the recording and the seconds lost.
    """

    name: str
    channels: tuple[int, ...]
    offset: float = 0.0
    drift_ppm: float = 0.0
    seconds: float = 0.0
    left_out: float = 0.0
    gain_db: float = 0.0
    jumps: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True, eq=False)
class Recording:
    """Several channels of sound. It can be pickled, and read from several threads at once.

    Attributes:
        store: Where the samples lie.
        truncated: Whether the file was cut short or damaged, so that this is only its start.
        fuma: Whether the file's header says that it is B-format in the FuMa convention.
        recorders: What was done to bring its channels to one clock. Empty, if they shared one.
        truncated_files: The names of the files that were cut short.
    """

    store: Store
    channels: int
    length: int
    fs: int
    truncated: bool = False
    fuma: bool = False
    recorders: tuple[Recorder, ...] = ()
    truncated_files: tuple[str, ...] = ()

    @classmethod
    def of(cls, audio: ArrayLike, fs: float) -> Self:
        """The recording of an array ``(channels, samples)``."""
        samples = np.atleast_2d(as_array("audio", audio, "iuf"))
        if samples.ndim != 2:
            raise InputError("audio must be an array of real numbers, shaped (channels, samples)")
        channels, length = samples.shape
        return cls(InMemory(samples), channels, length, as_count("the sample rate", fs))

    @classmethod
    def spooled(cls, blocks: Iterable[np.ndarray], channels: int, fs: int) -> Self:
        """Blocks ``(channels, samples)`` end to end, in a temporary file in single precision."""
        spool = Spool(blocks, channels)
        return cls(spool, channels, spool.length, fs)

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        """The channels of recordings that have one rate and length. Nothing is copied."""
        return replace(
            parts[0],
            store=Stacked(tuple(part.store for part in parts)),
            channels=sum(part.channels for part in parts),
            truncated=any(part.truncated for part in parts),
            truncated_files=tuple(dict.fromkeys(n for p in parts for n in p.truncated_files)),
        )

    @classmethod
    def open(cls, path: str | Path, name: str | None = None) -> Self:
        """The recording in an audio file such as WAV or M4A, which messages call ``name``."""
        from sparseroom.audio.files import open_audio  # FFmpeg is slow to load

        name = name or Path(path).name
        opened = open_audio(Path(path), name)
        return cls(*opened, truncated_files=(name,) * opened.truncated)

    @property
    def seconds(self) -> float:
        """The duration."""
        return self.length / self.fs

    def read(self, start: int, stop: int) -> np.ndarray:
        """The stretch ``[:, start:stop]``, shaped ``(channels, samples)``."""
        start, stop, _ = slice(start, stop).indices(self.length)
        return self.store.read(start, max(start, stop))

    def stretches(self, size: int) -> Iterator[np.ndarray]:
        """The whole recording, ``size`` samples at a time."""
        return (self.read(start, start + size) for start in range(0, self.length, size))

    def excerpt(self, start: int, stop: int) -> Self:
        """The stretch ``[:, start:stop]``, with zeros where it lies outside. Nothing is copied."""
        store = Shifted(self.store, self.channels, self.length, start)
        return replace(self, store=store, length=stop - start)

    def select(self, channels: ArrayLike, gain: float = 1.0) -> Self:
        """These channels, counted from 0, in this order and times ``gain``. Nothing is copied."""
        rows = np.asarray(channels, int)
        return replace(self, store=Selection(self.store, rows, gain), channels=len(rows))

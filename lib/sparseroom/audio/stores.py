"""The places where a recording's samples can lie."""

import shutil
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from tempfile import TemporaryFile, gettempdir
from threading import Lock
from typing import Protocol

import numpy as np

from sparseroom.errors import InputError


class Store(Protocol):
    """Gives ``(channels, stop - start)``, for a stretch that lies within the recording."""

    def read(self, start: int, stop: int) -> np.ndarray: ...


@dataclass(frozen=True)
class InMemory:
    """An array ``(channels, samples)``."""

    samples: np.ndarray

    def read(self, start: int, stop: int) -> np.ndarray:
        return self.samples[:, start:stop]


@dataclass(frozen=True)
class Selection:
    """Some rows of another store, times a gain."""

    store: Store
    rows: np.ndarray
    gain: float

    def read(self, start: int, stop: int) -> np.ndarray:
        return self.gain * self.store.read(start, stop)[self.rows]


@dataclass(frozen=True)
class Shifted:
    """Another store of some shape from sample ``first`` on, with zeros beyond both its ends."""

    store: Store
    channels: int
    length: int
    first: int

    def read(self, start: int, stop: int) -> np.ndarray:
        start, stop = start + self.first, stop + self.first
        low, high = max(start, 0), min(stop, self.length)
        if low >= high:
            return np.zeros((self.channels, stop - start))
        inside = self.store.read(low, high)
        margins = (low - start, stop - high)
        return np.pad(inside, ((0, 0), margins)) if any(margins) else inside


@dataclass(frozen=True)
class Stacked:
    """The rows of several stores, one under another."""

    stores: tuple[Store, ...]

    def read(self, start: int, stop: int) -> np.ndarray:
        return np.vstack([store.read(start, stop) for store in self.stores])


class Spool:
    """Blocks ``(channels, samples)`` in a temporary file, which lasts as long as this object."""

    def __init__(self, blocks: Iterable[np.ndarray], channels: int) -> None:
        self.channels, self.length = channels, 0
        self._file, self._lock = TemporaryFile(), Lock()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        for block in blocks:
            if len(block) != channels:
                raise ValueError(f"a block has {len(block)} channels, not {channels}")
            self._file.write(np.ascontiguousarray(block.T, np.float32).tobytes())
            self.length += block.shape[1]
        self._file.flush()

    def read(self, start: int, stop: int) -> np.ndarray:
        return self._frames(start, stop).T.astype(float, order="C")

    def _frames(self, start: int, stop: int) -> np.ndarray:
        frame_bytes = np.float32().itemsize * self.channels
        with self._lock:
            self._file.seek(start * frame_bytes)
            content = self._file.read((stop - start) * frame_bytes)
        return np.frombuffer(content, np.float32).reshape(stop - start, self.channels)

    def __reduce__(self) -> tuple:
        """A pickle carries the samples, since the file will not outlive this process."""
        return Spool, ([self._frames(0, self.length).T], self.channels)


def check_space(samples: float, job: str) -> None:
    """Refuse a job whose spool, of so many samples over all its channels, would fill the disk."""
    if (size := np.float32().itemsize * samples) > shutil.disk_usage(gettempdir()).free:
        raise InputError(
            f"{job} needs {size / 1e9:.2g} GB in '{gettempdir()}'; "
            "free that much, or set TMPDIR to a folder that has it"
        )

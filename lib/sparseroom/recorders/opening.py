"""Open several files as the channels of one recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sparseroom.audio import Recording
from sparseroom.audio.stores import Store
from sparseroom.errors import InputError


@dataclass(frozen=True)
class Stacked:
    """The rows of several stores, one under another."""

    stores: tuple[Store, ...]

    def read(self, start: int, stop: int) -> np.ndarray:
        return np.vstack([store.read(start, stop) for store in self.stores])


def open_together(paths: Sequence[Path]) -> Recording:
    """The files' channels, in the order given."""
    files = [Recording.open(path) for path in paths]
    if len({(file.fs, file.length) for file in files}) > 1:
        raise InputError("the files differ in rate or length")
    store = Stacked(tuple(file.store for file in files))
    return replace(files[0], store=store, channels=sum(file.channels for file in files))

"""A progress bar that moves as the recording is read, since every long step reads it through."""

from collections.abc import Callable
from dataclasses import dataclass
from io import StringIO
from threading import RLock

import numpy as np
from tqdm import std
from tqdm.auto import tqdm

from sparseroom.audio.stores import Store

FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"

type Listener = Callable[[str, float | None], None]  # hears a step, and the share done if known


class ThreadLocked:
    """tqdm's own lock starts a process. A Jupyter kernel that has one is killed at shutdown."""

    _lock = RLock()


class DrawnBar(ThreadLocked, tqdm):
    """A bar that draws itself."""


def new_bar(shown: bool) -> tqdm:
    """A bar for a terminal or a notebook, which is cleared when the work ends."""
    return DrawnBar(desc="Listening", total=1, leave=False, disable=not shown, bar_format=FORMAT)


class RelayedBar(ThreadLocked, std.tqdm):
    """A bar that tells a listener, a few times a second, what another would draw."""

    def __init__(self, tell: Listener) -> None:
        self.tell = tell
        super().__init__(desc="Listening", total=1, file=StringIO(), mininterval=0.25, miniters=1)

    def display(self, *_: object, **__: object) -> None:
        self.tell(self.desc, float(self.n / self.total))


@dataclass(frozen=True, eq=False)
class Watched:
    """A store whose reads move a bar."""

    store: Store
    length: int
    bar: tqdm

    def begin(self, step: str, passes: float) -> None:
        """Start the bar again, for a step that reads the recording so many times."""
        self.bar.set_description_str(step, refresh=False)
        self.bar.reset(passes * self.length)

    def read(self, start: int, stop: int) -> np.ndarray:
        self.bar.update(min(stop - start, self.bar.total - self.bar.n))
        return self.store.read(start, stop)

"""A progress bar that moves as the recording is read, since every long step reads it through."""

from dataclasses import dataclass

import numpy as np
from tqdm.auto import tqdm

from sparseroom.audio.stores import Store

FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


def new_bar(shown: bool) -> tqdm:
    """A bar for a terminal or a notebook, which is cleared when the work ends."""
    return tqdm(desc="Listening", total=1, leave=False, disable=not shown, bar_format=FORMAT)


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

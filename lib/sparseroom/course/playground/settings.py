"""The playground's state: a room, who is in it, and how they are to be separated."""

from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any, Self

import numpy as np

from sparseroom.acoustics import Room, arrays
from sparseroom.experiments.scenes import CELL, CELLS, HEIGHT, PAPER_ROOM, RUNNING_CELLS
from sparseroom.geometry import distances
from sparseroom.metrics.localisation import assign
from sparseroom.solvers import SOLVERS


def centred(layout: str) -> list:
    """A named layout in the middle of the paper's room, to the nearest centimetre."""
    return arrays.layout(layout, PAPER_ROOM, HEIGHT).round(2).tolist()


def seated(count: int) -> list:
    """Where the first ``count`` talkers of the running scene are."""
    return CELLS[list(RUNNING_CELLS[:count])].tolist()


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that the playground's controls set.

    Attributes:
        length: Of the room, in metres; so are ``width`` and ``height``.
        rt60: The reverberation time, in seconds.
        mics: Positions, as ``[[x, y, z], ...]``; so are ``talkers``.
        snr: Of the white noise, in dB.
        mismatch: The method is told an absorption that is too high by this share.
        seed: Draws the noise, and where each talker's excerpt starts.
        method: ``"auto"``, or a single-pass solver. The rest are options of ``separate``.
    """

    length: float = 3.0
    width: float = 3.0
    height: float = 3.0
    rt60: float = 0.2
    mics: list = field(default_factory=lambda: centred("large"), hash=False)
    talkers: list = field(default_factory=lambda: seated(3), hash=False)
    snr: int = 60
    mismatch: float = 0.0
    seed: int = 0
    method: str = "l1l2"
    structure: str = "frames"
    block_size: int = 2
    sparsity: int = 2
    p: float = 0.8
    lam: float = 0.01

    @property
    def size(self) -> tuple[float, float, float]:
        """The room's sides."""
        return self.length, self.width, self.height

    @property
    def cells(self) -> np.ndarray:
        """Where a talker may stand. The walls' absorption has no say in that."""
        return Room(self.size, absorption=1.0).cells(CELL, HEIGHT)

    @property
    def options(self) -> dict[str, Any]:
        """Those of the options that this method takes."""
        if self.method not in SOLVERS:
            return {}
        names = ["structure"] if self.structure == "harmonic" else ["structure", "block_size"]
        names += [n for n in OWN_OPTIONS if n in signature(SOLVERS[self.method]).parameters]
        return {name: getattr(self, name) for name in names}

    def without_method(self) -> Self:
        """Only what decides the recording: the method and its options are at their defaults."""
        return replace(self, **{name: getattr(Settings, name) for name in ("method", *OPTIONS)})

    def changed(self, **changes: Any) -> Self:
        """With these changes. If the walls move, the layout stretches with them."""
        new = replace(self, **changes)
        if (new.length, new.width) == (self.length, self.width):
            return new
        stretch = np.array([new.length / self.length, new.width / self.width, 1])
        nearest = assign(distances(new.talkers * stretch, new.cells))  # a cell each
        mics = np.round(stretch * new.mics, 2)
        return replace(new, mics=mics.tolist(), talkers=new.cells[nearest].tolist())


OWN_OPTIONS = ("sparsity", "p", "lam")
OPTIONS = ("structure", "block_size", *OWN_OPTIONS)

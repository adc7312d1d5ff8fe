"""What a method hands back: who is where, and how to recover their voices."""

from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from sparseroom.geometry import angles
from sparseroom.localisation.track import Track
from sparseroom.separation.notes import Note


@dataclass(frozen=True)
class Talker:
    """Where a talker is, and when they speak.

    Attributes:
        azimuth: Degrees from +x towards +y, seen from the microphones' centroid. With no
            geometry this, the elevation and the position are None, and the track is empty.
        elevation: Degrees up from the horizontal.
        position: In metres, or None unless it can be trusted to about 30 cm.
        turns: When each stretch of their speech starts and stops, in seconds.
        level_db: How loud their voice is during those turns, against the loudest talker's.
        track: Rows of time, azimuth and elevation: ten a second while a walker speaks, and
            otherwise one at each end of a turn. The other attributes say where they spoke most.
    """

    azimuth: float | None = None
    elevation: float | None = None
    position: tuple[float, float, float] | None = None
    turns: tuple[tuple[float, float], ...] = ()
    level_db: float = 0.0
    track: tuple[tuple[float, float, float], ...] = field(default=(), repr=False)

    @property
    def angles(self) -> tuple[float, float]:
        """The azimuth and the elevation, or NaN if they are unknown."""
        if self.azimuth is None or self.elevation is None:
            return np.nan, np.nan
        return self.azimuth, self.elevation

    @classmethod
    def towards(cls, ray: np.ndarray) -> Self:
        """The talker in a direction."""
        return cls(*map(float, angles(ray)))  # type: ignore[arg-type]

    @classmethod
    def at(cls, position: np.ndarray, mics: np.ndarray) -> Self:
        """The talker at a position, as the microphones see it."""
        azimuth, elevation = angles(position - np.mean(mics, axis=0))
        x, y, z = map(float, position)
        return cls(float(azimuth), float(elevation), (x, y, z))


class Separator(Protocol):
    """Filters that have been fitted to a recording."""

    def __call__(self, block: np.ndarray, start: float = 0.0, /) -> np.ndarray:
        """From ``(channels, samples)``, ``start`` seconds in, to ``(sources, samples)``.

        The sources come always in the same order, and with the same gain.
        """


@dataclass(frozen=True, eq=False)
class Plan:
    """What a method has learned from a recording, or from excerpts of a long one.

    Attributes:
        talkers: Those whose voices are kept. There may be more than the user asked for, since two
            of them may turn out to be one person in two seats.
        separator: Recovers them, and any other sources that have to be cancelled.
        outputs: Which of the separator's sources each talker is.
        heard: How many people the method counted, whatever number it was asked for.
        fit: See :func:`sparseroom.separation.trust.fit`.
        notes: What the user should know.
        details: Fitted values, by name, for the report.
        voices: The talkers' voices in the audio that was studied, if the method has them already.
        tracks: For each talker, the places that they are heard from, if the method has them.
    """

    talkers: tuple[Talker, ...] = ()
    separator: Separator | None = None
    outputs: tuple[int, ...] = ()
    heard: int = 0
    fit: float = 0.0
    notes: tuple[Note, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)
    voices: np.ndarray | None = field(default=None, repr=False)
    tracks: tuple[Track, ...] = field(default=(), repr=False)

    def recover(self, block: np.ndarray, start: float = 0.0) -> np.ndarray:
        """The voices ``(talkers, samples)`` in a block that begins ``start`` seconds in."""
        return self.separator(block, start)[list(self.outputs)] if self.separator else block[:0]

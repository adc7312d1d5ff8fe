"""Bring one recorder to another's time, rate and length."""

from dataclasses import dataclass, replace

import numpy as np

from sparseroom.audio import Recorder, Recording
from sparseroom.limits import FS
from sparseroom.recorders.clock import ACOUSTIC, Clock, refined
from sparseroom.recorders.groups import is_drift
from sparseroom.recorders.jumps import Jump, find_clocks, jumps_between, spliced
from sparseroom.recorders.listening import monitor
from sparseroom.recorders.resampling import resampled, softened
from sparseroom.spatial.synchronisation import Estimate

# Two occasions can share a jingle or a phrase. One occasion shares this much of the overlap,
LEAST_SHARE = 0.2
AMPLE_SECONDS = 60  # or, if it is mostly silent, this much.


@dataclass(frozen=True, eq=False)
class Match:
    """A recorder with its jumps mended, and the clock that then fits it."""

    recording: Recording
    clock: Clock
    jumps: list[Jump]

    @property
    def offset(self) -> float:
        """When it starts, in the reference's seconds."""
        return self.clock.offset / FS

    @property
    def seconds(self) -> float:
        """Its length, in the reference's seconds."""
        return self.recording.seconds / (1 + self.clock.drift)

    @property
    def in_step(self) -> bool:
        """Whether it has the reference's own clock and start, as far as the sound can tell."""
        drifts = is_drift(Estimate(self.clock.drift, self.clock.error))
        return not (drifts or self.jumps or abs(self.clock.offset) > ACOUSTIC)

    def of(self, recording: Recording) -> Match:
        """The same for another file of this recorder."""
        return replace(self, recording=spliced(recording, self.jumps))

    def overlap(self, reference: Recording) -> float:
        """The seconds for which both ran."""
        return min(self.offset + self.seconds, reference.seconds) - max(self.offset, 0)

    def aligned(self, reference: Recording, gain: float) -> Recording:
        """In the reference's time, with zeros where this recorder was not running."""
        own = self.recording
        soft = Recording.spooled(softened(own, gain), own.channels, own.fs)
        start = -round(self.offset * reference.fs)
        steady = resampled(soft, reference.fs, self.clock.drift)
        placed = steady.excerpt(start, start + reference.length)
        return replace(own, store=placed.store, length=placed.length, fs=placed.fs)

    def recorder(
        self, name: str, channels: tuple[int, ...], reference: Recording, gain: float
    ) -> Recorder:
        """What the user is told of it."""
        return Recorder(
            name,
            channels,
            offset=float(self.offset),
            drift_ppm=float(1e6 * self.clock.drift),
            seconds=float(self.seconds),
            left_out=float(max(self.seconds - self.overlap(reference), 0)),
            gain_db=float(20 * np.log10(gain)),
            jumps=tuple((jump.time, jump.lost) for jump in self.jumps),
        )


def match(reference: Recording, other: Recording) -> Match | None:
    """How a recorder fits the reference's ``monitor``, or None if it heard another occasion."""
    clocks = find_clocks(reference, monitor(other))
    if not clocks:
        return None
    best, jumps = max(clocks, key=lambda each: each.shared), jumps_between(clocks)
    other = spliced(other, jumps)
    clock = refined(reference, monitor(other), clocks[0].offset, best.drift) if jumps else best
    if clock is None:
        return None
    found = Match(other, clock, jumps)
    shared = sum(each.shared for each in clocks) / FS
    return found if shared >= min(LEAST_SHARE * found.overlap(reference), AMPLE_SECONDS) else None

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

# Two occasions can share a jingle or a phrase. One occasion shares most of what both heard,
LEAST_SHARE = 0.6
AMPLE = 60 * FS  # or else a whole minute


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

    def in_step(self, reference: Recording, slack: float = ACOUSTIC) -> bool:
        """Whether it has the reference's clock, and its start to within ``slack`` samples."""
        drifts = is_drift(Estimate(self.clock.drift, self.clock.error), reference.seconds)
        return not (drifts or self.jumps or abs(self.clock.offset) > slack)

    def of(self, recording: Recording) -> Match:
        """The same for another file of this recorder."""
        return replace(self, recording=spliced(recording, self.jumps))

    def overlap(self, reference: Recording) -> float:
        """The seconds for which both ran."""
        return min(self.offset + self.seconds, reference.seconds) - max(self.offset, 0)

    def aligned(self, reference: Recording, gain: float) -> Recording:
        """In the reference's time, with zeros where this recorder was not running."""
        start = -round(self.offset * reference.fs)
        steady = resampled(softened(self.recording, gain), reference.fs, self.clock.drift)
        return steady.excerpt(start, start + reference.length)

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
    shared, busy = sum(each.shared for each in clocks), max(c.busy for c in [clock, *clocks])
    skipped = FS * sum(abs(jump.lost) for jump in jumps)
    is_same_occasion = shared >= LEAST_SHARE * (busy + skipped) or best.shared >= AMPLE
    return Match(other, clock, jumps) if is_same_occasion else None

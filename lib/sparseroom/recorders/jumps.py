"""Find where a recorder lost or gained samples, and splice it so that one clock fits it all."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sparseroom.audio import Recording
from sparseroom.audio.stores import Spool
from sparseroom.limits import FS
from sparseroom.recorders.clock import Clock, find_clock
from sparseroom.recorders.resampling import blocks, softened
from sparseroom.spatial.synchronisation import delays

LEAST_JUMP = 0.015 * FS  # a change of talker does as much between phones 2.6 m apart


class Jump(NamedTuple):
    """In seconds: when, by the reference and by the recorder itself, and how much was lost."""

    time: float
    own_time: float
    lost: float


def find_clocks(reference: Recording, other: Recording) -> list[Clock]:
    """The clock that matches best, and those of what lies before and after it, in order."""
    clock = find_clock(reference, other)
    if clock is None:
        return []
    start, stop = clock.span
    own_start, own_stop = (round(clock.other(sample)) for sample in clock.span)
    before = find_clocks(reference.excerpt(0, start), other.excerpt(0, own_start))
    after = find_clocks(
        reference.excerpt(stop, reference.length), other.excerpt(own_stop, other.length)
    )
    return [*before, clock, *(_later(each, stop, own_stop) for each in after)]


def _later(clock: Clock, start: int, own_start: int) -> Clock:
    """The clock of two whole recordings, from that of their excerpts which begin here."""
    offset = clock.offset + start - own_start / (1 + clock.drift)
    return replace(clock, offset=offset, span=(clock.span[0] + start, clock.span[1] + start))


def jumps_between(clocks: list[Clock]) -> list[Jump]:
    """Each jump is sized so that the talkers have the same delays after it as before."""
    jumps = []
    for before, after in pairwise(clocks):
        cut = (before.span[1] + after.span[0]) / 2
        (lag,), _ = delays(after.signature * before.signature.conj())
        lost = before.other(cut) - after.other(cut) - lag
        if abs(lost) >= LEAST_JUMP:
            own = (before.other(before.span[1]) + after.other(after.span[0])) / 2
            jumps.append(Jump(cut / FS, own / FS, float(lost) / FS))
    return jumps


def spliced(recording: Recording, jumps: list[Jump]) -> Recording:
    """With zeros in place of what was lost, and without what was gained."""
    if not jumps:
        return recording

    def parts() -> Iterator[np.ndarray]:
        start = 0
        for jump in jumps:
            cut, lost = round(jump.own_time * recording.fs), round(jump.lost * recording.fs)
            gained = max(-lost, 0)
            yield from blocks(softened(recording.excerpt(start, cut - gained // 2)))
            yield from blocks(recording.excerpt(-max(lost, 0), 0))
            start = cut - gained // 2 + gained
        yield from blocks(softened(recording.excerpt(start, recording.length)))

    spool = Spool(parts(), recording.channels)
    return replace(recording, store=spool, length=spool.length)

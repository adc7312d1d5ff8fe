"""From the separated sources to the talkers: who gets a file, and when and where each speaks."""

from dataclasses import dataclass, replace

import numpy as np

from sparseroom.audio import Recording
from sparseroom.geometry import angles
from sparseroom.localisation.track import Path
from sparseroom.localisation.tracklets import STEP
from sparseroom.separation import notes
from sparseroom.separation.gate import gated
from sparseroom.separation.guided import GuidedSeparator
from sparseroom.separation.joining import join, merged, seconds, summed
from sparseroom.separation.notes import Note
from sparseroom.separation.plan import Plan, Talker
from sparseroom.separation.turns import Turns, diarise
from sparseroom.spatial.covariance import TINY

SECTOR = 10  # degrees, of which a walker's usual one is found


@dataclass(frozen=True, eq=False)
class Roster:
    """The talkers, loudest first.

    Attributes:
        talkers: With their turns, levels and tracks.
        voices: A channel for each.
        sources: The same sound, with a channel for each seat of a talker who had several.
        unfiled: The turns of those who get no file.
        notes: What was done to reach the user's number.
    """

    talkers: tuple[Talker, ...]
    voices: Recording
    sources: Recording
    unfiled: Turns
    notes: tuple[Note, ...]


def roster(
    plan: Plan, sources: Recording, energies: np.ndarray, mics: np.ndarray, wanted: int | None
) -> Roster:
    """Find the sources' turns, and make talkers of them.

    Args:
        plan: Says where the sources are.
        sources: Their sounds, through the whole recording.
        energies: Of those sounds.
        mics: All the microphones, those left out included. Angles are from their centroid.
        wanted: The user's number of talkers, if any.
    """
    turns, powers = diarise(sources)
    groups = join(turns, wanted)
    kept = sorted(groups, key=lambda group: -energies[group].sum())[:wanted]
    told = [notes.joined(n, len(group)) for n, group in enumerate(kept) if len(group) > 1]
    if len(groups) > len(kept):
        told.append(notes.too_many(len(groups), len(kept)))

    def placed(n: int) -> Talker:
        talker, path = plan.talkers[n], plan.tracks[n].path if plan.tracks else None
        if path and turns[n]:
            return walking(path, turns[n])
        return seated(
            Talker.at(np.array(talker.position), mics) if talker.position else talker, turns[n]
        )

    talkers = [as_one([*map(placed, group)]) for group in kept]
    spoken = np.array([*map(seconds, turns)]) + TINY
    means = [np.average(powers[group], weights=spoken[group]) for group in kept]
    levels = 10 * np.log10(np.divide(means, max(means, default=1)))
    # A model that fits leaves too little crosstalk to risk a soft word for.
    quiet = gated(sources, turns) if isinstance(plan.separator, GuidedSeparator) else sources
    return Roster(
        tuple(replace(t, level_db=float(db)) for t, db in zip(talkers, levels, strict=True)),
        summed(quiet, kept),
        quiet.select([n for group in kept for n in group]),
        merged([turns[n] for group in groups if group not in kept for n in group]),
        tuple(told),
    )


def seated(talker: Talker, turns: Turns) -> Talker:
    """The talker with their turns, and a row of track at each end of each."""
    if talker.azimuth is None:
        return replace(talker, turns=turns)
    rows = [(time, *talker.angles) for turn in turns for time in turn]
    return replace(talker, turns=turns, track=_rounded(np.reshape(rows, (-1, 3))))


def walking(path: Path, turns: Turns) -> Talker:
    """A talker on a path, whose angles are those of the sector in which they spoke most."""
    times = np.hstack([np.linspace(a, b, int((b - a) / STEP) + 2) for a, b in turns])
    places = path.places[path.nearest(times)]
    azimuths, elevations = angles(places)
    sectors = (azimuths // SECTOR).astype(int)
    usual = Talker.towards(places[sectors == np.bincount(sectors).argmax()].mean(axis=0))
    return replace(usual, turns=turns, track=_rounded(np.c_[times, azimuths, elevations]))


def as_one(seats: list[Talker]) -> Talker:
    """One talker, who is described by the seat in which they spoke most."""
    usual = max(seats, key=lambda seat: seconds(seat.turns))
    track = tuple(sorted(row for seat in seats for row in seat.track))
    return replace(usual, turns=merged([seat.turns for seat in seats]), track=track)


def _rounded(rows: np.ndarray) -> tuple[tuple[float, float, float], ...]:
    return tuple((round(t, 3), round(az, 1), round(el, 1)) for t, az, el in rows.tolist())

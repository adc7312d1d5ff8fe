"""Add talkers one at a time, for as long as the room's echoes confirm them, and calibrate."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sparseroom.acoustics.model import RoomModel
from sparseroom.limits import MOST_TALKERS
from sparseroom.localisation.echoes.calibration import BANDS, Calibration, calibrate
from sparseroom.localisation.echoes.echo_test import echo_test
from sparseroom.localisation.echoes.observations import Observations, gains
from sparseroom.localisation.echoes.search import (
    ORDER,
    Candidate,
    Lattice,
    mixture_ratios,
    refine,
    thinned,
)

CRITICAL_VALUE = 6.5  # standard errors; the best of thousands of wrong places reaches about 5
MOVED = 0.008  # metres; if calibration moves nothing further, a second search would find no more
GUESSES = 3  # unconfirmed talkers to calibrate with; one who is not there does little harm
NOBODY = np.zeros((0, 3))


class Located(NamedTuple):
    """What the search found.

    Attributes:
        calibration: The room and the talkers' positions.
        gains: The :func:`gains` of each talker when added, or 0 if they failed the echo test.
    """

    calibration: Calibration
    gains: np.ndarray


def locate(
    audio: np.ndarray,
    stated: RoomModel,
    talkers: int | None,
    height: float | None,
    cells: np.ndarray | None = None,
) -> Located | None:
    """Find the talkers and calibrate the room in turn, since each helps the other.

    If the echoes confirm not even one talker, the room is not the model, and this is None.

    Args:
        audio: ``(mics, samples)`` at 16 kHz.
        stated: The room as the user gave it.
        talkers: The least to return. Any more that the echoes confirm are returned too, since
            a talker left out of the model would spoil the others' voices.
        height: Of their mouths, or None to search for it.
        cells: Places to try first. A talker who is at none of them is still found.
    """
    observed = Observations.of(audio)
    if len(observed.below(400).bins) < 16:  # the search starts in the bass
        return None
    # A short window would fade late echoes, just as absorption does.
    long = Observations.of(audio, size=8192, frames=24)
    search = Search(observed, stated, height, cells, talkers or MOST_TALKERS)
    first, confirmed = search.one_more(stated, NOBODY)
    if not confirmed:  # the setup may be too rough for the test, yet near enough for the bass
        rough = calibrate(long, stated, stated, search.guesses(), BANDS[:3]).model
        search = replace(search, rough=rough)
        first, confirmed = search.one_more(rough, NOBODY)
    if not confirmed:
        return None
    # One talker is enough to show a wrong gain or absorption, and the walls roughly.
    model, found, _ = calibrate(long, stated, first.model, first.position[None], BANDS[:3])
    found, added = search.extend(model, found)
    if not added:  # that fit may have bent the room to suit the others' voices
        model = first.model
        found, added = search.extend(model, first.position[None])
    fitted = calibrate(long, stated, model, found)
    if largest_move(search.rough, fitted.model) > MOVED or len(found) < (talkers or 0):
        search = replace(search, rough=fitted.model)
        found, more = search.extend(fitted.model, fitted.positions, talkers or 0)
        if more:
            fitted, added = calibrate(long, stated, fitted.model, found), added + more
    return Located(fitted, np.array([first.gain, *added]))


def largest_move(before: RoomModel, after: RoomModel) -> float:
    """How far a wall or a microphone has moved along any axis, in metres."""
    walls = np.subtract(after.room.size, before.room.size)
    return float(abs(np.vstack([walls, after.mics - before.mics])).max())


@dataclass(frozen=True)
class Search:
    """The search for talkers in one recording. Its lattice is drawn once, in the ``rough`` room."""

    observed: Observations
    rough: RoomModel
    height: float | None
    cells: np.ndarray | None
    enough: int  # with so many talkers, only the cells are tried for more

    @cached_property
    def lattice(self) -> Lattice:
        """The coarse grid."""
        return Lattice.over(self.observed, self.rough, self.height)

    def guesses(self) -> np.ndarray:
        """The likeliest places by the bass alone, with no test."""
        found = NOBODY
        for _ in range(GUESSES):
            found = np.vstack([found, self.lattice.peaks(self.rough, found)[0]])
        return found

    def extend(
        self, model: RoomModel, found: np.ndarray, least: int = 0
    ) -> tuple[np.ndarray, list[float]]:
        """The talkers found with all who can join them, and the newcomers' gains."""
        added = []
        while len(found) < MOST_TALKERS:
            candidate, confirmed = self.one_more(model, found)
            if not confirmed and len(found) >= least:
                break
            found = np.vstack([found, candidate.position])
            added.append(candidate.gain * confirmed)
        return found, added

    def one_more(self, model: RoomModel, found: np.ndarray) -> tuple[Candidate, bool]:
        """The best place for another talker, and whether the echoes confirm it."""
        axes, wide = 3 if self.height is None else 2, thinned(self.observed, 6000, 512)
        bass = thinned(self.observed, 1500, 512)  # in heavy noise, only this band holds any speech

        def judged(starts: np.ndarray, spacing: float) -> tuple[Candidate, bool]:
            best = refine(self.observed, starts, spacing, model, found, axes)
            tests = (echo_test(band, best.model, best.position, found) for band in (wide, bass))
            return best, any(test.statistic > CRITICAL_VALUE for test in tests)

        in_cell = self.cells is not None and judged(best_cell(wide, model, self.cells, found), 0.05)
        if in_cell and (in_cell[1] or len(found) >= self.enough):
            return in_cell
        anywhere = judged(self.lattice.peaks(model, found), self.lattice.spacing)
        return in_cell if in_cell and not anywhere[1] else anywhere


def best_cell(
    observed: Observations, model: RoomModel, cells: np.ndarray, found: np.ndarray
) -> np.ndarray:
    """The cell, ``(1, 3)``, that adds most to the likelihood of the talkers found."""
    background = mixture_ratios(observed, model, found)
    parts = np.array_split(cells, -(-len(cells) // 64))
    scores = [
        gains(observed.ratios(observed.atoms(model, part, ORDER)), background) for part in parts
    ]
    return cells[[np.concatenate(scores).argmax()]]

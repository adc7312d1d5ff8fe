"""Add talkers one at a time, for as long as the room's echoes confirm them."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from sparseroom.limits import MOST_TALKERS
from sparseroom.separation.modelled.calibrate import fit_absorption, fit_gains
from sparseroom.separation.modelled.echo_test import support
from sparseroom.separation.modelled.model import RoomModel
from sparseroom.separation.modelled.search import (
    ORDER,
    Candidate,
    Lattice,
    mixture,
    refine,
    thinned,
)
from sparseroom.separation.modelled.votes import Votes, gains

SURE = 6.5  # standard errors; the best of thousands of wrong places reaches about 5


class Located(NamedTuple):
    """Positions ``(talkers, 3)``, how many of them the echoes confirm, and the model so far."""

    positions: np.ndarray
    sure: int
    model: RoomModel


def locate(
    votes: Votes,
    model: RoomModel,
    talkers: int | None,
    height: float | None,
    cells: np.ndarray | None = None,
) -> Located:
    """Find the talkers, and count them if ``talkers`` is None.

    If the echoes confirm not even one, the room is not the model, and none are returned.

    Args:
        votes: The recording.
        model: The first guess at the room.
        talkers: The least to return. Any more that the echoes confirm are returned too, since
            a talker left out of the model would spoil the others' voices.
        height: Of their mouths, or None to search for it.
        cells: Places to try first. A talker who is at none of them is still found.
    """
    axes, jury = 3 if height is None else 2, thinned(votes, 6000, 512)
    bass = thinned(votes, 1500, 512)  # in heavy noise, only this band holds any speech
    lattice = cache(lambda: Lattice.over(votes, model, height))
    found, sure = np.zeros((0, 3)), 0

    def is_sure(candidate: Candidate) -> bool:
        tests = (support(band, candidate.model, candidate.position, found) for band in (jury, bass))
        return any(test.sigmas > SURE for test in tests)

    def one_more() -> tuple[Candidate, bool]:
        if cells is not None:
            candidate = refine(
                votes, best_cell(jury, model, cells, found), 0.05, model, found, axes
            )
            if is_sure(candidate):
                return candidate, True
            if talkers and len(found) >= talkers:
                return candidate, False
        anywhere = refine(
            votes, lattice().peaks(model, found), lattice().spacing, model, found, axes
        )
        if is_sure(anywhere):
            return anywhere, True
        return (anywhere if cells is None else candidate), False

    while len(found) < MOST_TALKERS:
        candidate, confirmed = one_more()
        if not confirmed and not (sure and len(found) < (talkers or 0)):
            break
        found, model, sure = (
            np.vstack([found, candidate.position]),
            candidate.model,
            sure + confirmed,
        )
        if len(found) == 1:  # one talker is enough to show a wrong gain or absorption
            rough = thinned(votes, 4000)
            fitted = fit_absorption(rough, fit_gains(rough, model, found), found)
            if np.any(np.sign(fitted.gains) != np.sign(model.gains)):
                lattice.cache_clear()
            # One talker's view of the gains is rough, so go only half way.
            model = replace(fitted, gains=np.sign(fitted.gains) * np.sqrt(np.abs(fitted.gains)))
    return Located(found, sure, model)


def best_cell(votes: Votes, model: RoomModel, cells: np.ndarray, found: np.ndarray) -> np.ndarray:
    """The cell, ``(1, 3)``, that adds most to the likelihood of the talkers found."""
    known = mixture(votes, model, found)
    parts = np.array_split(cells, -(-len(cells) // 64))
    scores = [gains(votes.likelihoods(votes.atoms(model, part, ORDER)), known) for part in parts]
    return cells[[np.concatenate(scores).argmax()]]

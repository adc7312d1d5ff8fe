"""The whole route: locate, fit the room, and recover the voices over the wide band."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sparseroom.geometry import distances, spread_out
from sparseroom.limits import MOST_MICS
from sparseroom.separation.blind.direct import OpenArray
from sparseroom.separation.blind.separator import learn_recover
from sparseroom.separation.modelled import calibrate
from sparseroom.separation.modelled.doubts import (
    POOR_FIT,
    explained,
    is_too_rough,
    mirror_notes,
    polarities,
    unswap,
    without_ghosts,
)
from sparseroom.separation.modelled.locate import Located, locate
from sparseroom.separation.modelled.model import RoomModel
from sparseroom.separation.modelled.search import polish, thinned
from sparseroom.separation.modelled.votes import Votes
from sparseroom.separation.modelled.wideband import narrowband, wideband
from sparseroom.separation.plan import FS, Plan, Talker
from sparseroom.setup import Setup

ON_CELL = 0.015  # metres; a talker found this near a cell's centre may be at the centre


def plan_modelled(audio: np.ndarray, setup: Setup, talkers: int | None) -> Plan | None:
    """The plan that trusts the image model, or None if the recording does not bear it out."""
    used, height, cell = spread_out(setup.mics, MOST_MICS), setup.search.height, setup.search.cell
    stated = RoomModel(setup.shoebox(), setup.mics[used])
    cells = stated.room.cells(cell, height) if cell and height else None
    votes = Votes.of(audio[used])
    if len(votes.below(1000).bins) < 32:  # a hum or a whistle, not speech
        return None
    search = partial(locate, votes, talkers=talkers, height=height, cells=cells)
    located = next((found for found in map(search, polarities(stated)) if found.sure), None)
    if located is None:
        return None
    located, notes = unswap(votes, stated, located, search)
    notes += mirror_notes(stated, height)
    model, positions = settle(audio[used], located, stated, height, cells)

    positions = without_ghosts(audio[used], model, positions, talkers or 1)

    fit = explained(votes, model, positions)
    recover: Callable = partial(wideband, model=model, positions=positions)
    if is_too_rough(audio[used, : 10 * FS], model, positions, fit):
        recover = _learned_filters(audio[used], model, positions)
        notes.append("[room] fits well enough to locate, but not to undo its echoes exactly")
    wanted = np.arange(len(positions))
    if talkers and talkers < len(positions):
        wanted = np.argsort(-narrowband(audio[used], model, positions).std(axis=1))[:talkers]
        notes.append(f"the echoes show {len(positions)} talkers; these are the loudest {talkers}")
    elif located.sure < len(positions):
        notes.append(
            f"the echoes confirm only {located.sure} of the {talkers} talkers; "
            "check the count, and the setup's positions"
        )
    if fit < POOR_FIT:
        notes.append(
            "the fit is poor, through noise or a wrong setup; talkers may be misplaced or missing"
        )
    return Plan(
        talkers=tuple(Talker.at(position, setup.mics) for position in positions[wanted]),
        recover=lambda block: recover(block[used])[wanted],
        fit=fit,
        notes=tuple(notes),
        details={
            "model": "room",
            "absorption": model.room.absorption,
            "speed_of_sound": float(model.room.speed_of_sound),
        },
        inverted=tuple(used[np.flatnonzero(np.less(model.gains, 0))]),
    )


def settle(
    audio: np.ndarray,
    located: Located,
    stated: RoomModel,
    height: float | None,
    cells: np.ndarray | None,
) -> tuple[RoomModel, np.ndarray]:
    """Fit the room to all the talkers, and their positions to the room.

    The window is longer here, since a short one fades late echoes just as absorption would.
    """
    votes, axes = Votes.of(audio, size=8192, frames=24), 3 if height is None else 2
    full, lower = thinned(votes, 7500, 1024), thinned(votes, 4000, 1024)
    positions, model = located.positions, located.model
    model = calibrate.fit_gains(lower, model, positions)
    model = calibrate.fit_absorption(lower, model, positions)
    for step in (0.004, 0.002):
        model = calibrate.fit_speed(full, model, positions, reach=step / 2)
        positions = polish(full, model, positions, axes, step)
    model = calibrate.keep_stated(model, stated.room)
    positions = polish(full, model, positions, axes, 0.002)
    if cells is not None:
        gaps = distances(positions, cells)
        positions = np.where(
            gaps.min(axis=1, keepdims=True) < ON_CELL, cells[gaps.argmin(axis=1)], positions
        )
    return calibrate.fit_lead(votes, model, positions), positions


def _learned_filters(audio: np.ndarray, model: RoomModel, positions: np.ndarray) -> Callable:
    """Recovery that takes only the direct paths from the model."""
    array, gains = (
        OpenArray(model.mics, model.room.speed_of_sound),
        np.float32(model.gains).reshape(-1, 1),
    )
    recover = learn_recover(audio / gains, array, positions)
    return lambda block: recover(block / gains)

"""The route for a room that the image model describes: locate by the echoes, and undo them."""

from dataclasses import replace
from typing import Any

import numpy as np

from sparseroom.acoustics.model import RoomModel
from sparseroom.localisation.echoes.calibration import Calibration
from sparseroom.localisation.echoes.locate import Located, locate
from sparseroom.localisation.echoes.observations import Observations
from sparseroom.localisation.echoes.search import thinned
from sparseroom.localisation.echoes.swap import likeliest_swap
from sparseroom.localisation.sources import CLEAR
from sparseroom.localisation.track import Track
from sparseroom.separation import notes, trust
from sparseroom.separation.blocks import in_one_go
from sparseroom.separation.notes import Note
from sparseroom.separation.plan import Plan, Separator, Talker
from sparseroom.separation.policy import choose_talkers
from sparseroom.separation.wideband.recovery import WidebandSeparator
from sparseroom.setup import Setup

# Of what the direct sound leaves unexplained. If the echoes explain less, and microphones are to
# spare, filters that know no room do better; tuned on simulated furniture and measured rooms.
LEAST_EXPLAINED = 0.25


def plan_in_room(audio: np.ndarray, setup: Setup, talkers: int | None) -> Plan | None:
    """The plan that starts from the image model, or None if the echoes do not bear it out."""
    height, cell = setup.search.height, setup.search.cell
    stated = RoomModel(setup.shoebox(), setup.mics)
    cells = stated.room.cells(cell, height) if cell and height else None
    located, told = locate(audio, stated, talkers, height, cells), []
    if located is None:
        return None
    heard = Observations.of(audio)
    if pair := likeliest_swap(thinned(heard, trust.HIGHEST), *located.calibration[:2]):
        mics = stated.mics.copy()
        mics[pair] = mics[pair[::-1]]
        swapped = locate(audio, replace(stated, mics=mics), talkers, height, cells)
        if swapped and _fit_of(heard, swapped) > _fit_of(heard, located):
            located, told = swapped, [notes.swapped(setup.recorded_channels[[pair]], mended=True)]
    model, positions, _ = located.calibration
    fit, direct = (room_fit(heard, model, positions, order) for order in (None, 0))
    if fit - direct < LEAST_EXPLAINED * (1 - direct) and len(positions) < len(model.mics):
        return None
    centre = model.mics.mean(axis=0)

    def inverted(tracks: list[Track]) -> tuple[Separator, np.ndarray]:
        separator = WidebandSeparator.of(model, np.array([where[track] for track in tracks]))
        return separator, in_one_go(separator, audio)

    # A source that the echoes confirm stands out, though one that adds little may be spurious.
    strengths = np.maximum(located.gains / located.gains.max(), 2 * CLEAR) * (located.gains > 0)
    where = {
        Track.stationary(p - centre, (), s): p for p, s in zip(positions, strengths, strict=True)
    }
    choice = choose_talkers(inverted, [*where], talkers)
    if not choice.talkers:
        return None
    return choice.plan(
        [Talker.at(where[track], setup.mics) for track in choice.talkers],
        room_fit(heard, model, np.array([where[t] for t in choice.talkers + choice.noises])),
        told + mirror_planes(stated, height),
        **described(located.calibration, setup),
    )


def described(calibration: Calibration, setup: Setup) -> dict[str, Any]:
    """What was fitted, in the user's units. Each ``_error`` is a standard error."""
    model, _, errors = calibration
    kept, speed = model.wall_reflections**2, model.room.speed_of_sound
    fitted = {
        "size": (model.room.size, errors.size),
        "wall_absorptions": (1 - kept, 2 * kept * errors.log_reflections),
        "speed_of_sound": (speed, speed * errors.log_speed[0]),
        "microphones": (model.mics, errors.mics),
        "gains_db": (20 * np.log10(model.gains), 20 / np.log(10) * errors.log_gains),
    }
    details: dict[str, Any] = {"model": "room", "absorption": model.room.absorption}
    for name, pair in fitted.items():
        details[name], details[f"{name}_error"] = np.array(pair, dtype=float).tolist()
    return details | {"channels": (setup.recorded_channels[: len(model.mics)] + 1).tolist()}


def room_fit(
    heard: Observations, model: RoomModel, positions: np.ndarray, order: int | None = None
) -> float:
    """:func:`~sparseroom.separation.trust.fit`, for the loudest points and the talkers' echoes."""
    band = thinned(heard, trust.HIGHEST)
    loudest = band.vectors[..., : -(-band.vectors.shape[-1] // 4)]
    return trust.fit(loudest, band.atoms(model, positions, order).mT)


def mirror_planes(model: RoomModel, height: float | None) -> list[Note]:
    """A flat array in one of the room's planes of symmetry hears both sides alike."""
    middle = np.array(model.room.size) / 2
    central = np.all(abs(model.mics - middle) < 0.005, axis=0)[: 2 if height else 3]
    return [notes.room_mirror("xyz"[axis], middle[axis]) for axis in np.flatnonzero(central)]


def _fit_of(heard: Observations, located: Located) -> float:
    return room_fit(heard, *located.calibration[:2])

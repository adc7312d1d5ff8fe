"""What could make the room model mislead: a poor fit, wrong wiring, and mirror images."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sparseroom.geometry import distances
from sparseroom.separation.modelled.calibrate import likeliest_swap
from sparseroom.separation.modelled.locate import Located
from sparseroom.separation.modelled.model import RoomModel
from sparseroom.separation.modelled.noise import noise_power
from sparseroom.separation.modelled.search import thinned
from sparseroom.separation.modelled.votes import Votes
from sparseroom.separation.modelled.wideband import SHORT, model_error

NEIGHBOUR = 0.3  # metres; closer than this, an inverted channel shows without any model
POOR_FIT = 0.6
MOST_ERROR = 0.1  # of the speech's power
NOTHING_LEFT = 0.002  # of the speech's power


def explained(votes: Votes, model: RoomModel, positions: np.ndarray) -> float:
    """How far, from chance (0) to perfection (1), the best talker matches the loudest votes."""
    band = thinned(votes, 4000)
    loud = replace(band, vectors=band.vectors[..., : -(-band.vectors.shape[-1] // 4)])
    best = np.mean(abs(loud.products(loud.atoms(model, positions))).max(axis=1, initial=0) ** 2)
    chance = 1 / len(model.mics)
    return float(np.clip((best - chance) / (1 - chance), 0, 1))


def is_too_rough(audio: np.ndarray, model: RoomModel, positions: np.ndarray, fit: float) -> bool:
    """Whether filters learned from the recording would do better than inverting this model.

    Spare microphones measure the model's error. Without them, the sign is a poor fit that
    there is too little noise to account for.
    """
    if len(positions) < len(model.mics):
        return model_error(audio, model, positions) > MOST_ERROR
    spectra = SHORT.forward(audio)
    return fit < POOR_FIT and noise_power(spectra).mean() < 0.1 * np.mean(abs(spectra) ** 2)


def polarities(model: RoomModel) -> list[RoomModel]:
    """The model, and then the same with each lone microphone inverted in turn."""
    lone = np.sum(distances(model.mics, model.mics) < NEIGHBOUR, axis=1) == 1
    flips = 1 - 2 * np.eye(len(lone))[lone] if len(lone) <= 6 else []  # more can outvote one
    return [model, *(replace(model, gains=flip) for flip in flips)]


def unswap(
    votes: Votes, stated: RoomModel, located: Located, search: Callable[[RoomModel], Located]
) -> tuple[Located, list[str]]:
    """Search again with two microphones exchanged, if that fits better, and say so."""
    pair = likeliest_swap(thinned(votes, 4000), located.model, located.positions)
    if not pair:
        return located, []
    mics = stated.mics.copy()
    mics[pair] = mics[pair[::-1]]
    swapped = search(replace(stated, mics=mics))
    before, after = (explained(votes, it.model, it.positions) for it in (located, swapped))
    if after <= before:
        return located, []
    first, second = ("({:.2f}, {:.2f}, {:.2f})".format(*mics[mic]) for mic in pair)
    return swapped, [
        f"the channels of the microphones at {first} and {second} seem swapped: the fit was "
        f"{before:.2f} as stated and {after:.2f} exchanged, so they were exchanged"
    ]


def without_ghosts(
    audio: np.ndarray, model: RoomModel, positions: np.ndarray, least: int
) -> np.ndarray:
    """The first few talkers, at least ``least``, if they alone explain nearly all of the sound.

    Talkers on an array's axis of symmetry lend some support to every other point on it.
    """
    for count in reversed(range(least, min(len(positions), len(model.mics)))):
        if model_error(audio, model, positions[:count], allowance=0) >= NOTHING_LEFT:
            break
        positions = positions[:count]
    return positions


def mirror_notes(model: RoomModel, height: float | None) -> list[str]:
    """A flat array in one of the room's planes of symmetry hears both sides alike."""
    central = np.all(abs(model.mics - np.array(model.room.size) / 2) < 0.005, axis=0)
    return [
        f"the array cannot tell a talker from its mirror image in the plane {name} = {side / 2:g} m"
        for name, side, hidden in zip(
            "xy" if height else "xyz", model.room.size, central, strict=False
        )
        if hidden
    ]

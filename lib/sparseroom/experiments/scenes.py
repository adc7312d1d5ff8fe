"""Simulated recordings with known answers, in the room of Asaei et al. and in others."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sparseroom import speech
from sparseroom.acoustics import (
    Room,
    RoomModel,
    add_noise,
    add_scatter,
    arrays,
    convolve,
    impulse_responses,
    record,
)
from sparseroom.errors import InputError
from sparseroom.geometry import distances
from sparseroom.setup import Setup

PAPER_ROOM = Room.from_rt60((3.0, 3.0, 3.0), 0.2)
HEIGHT = 1.4
CELL = 0.5
CELLS = PAPER_ROOM.cells(CELL, HEIGHT)

CLEAN: dict[str, Any] = {"snr": 60.0, "mismatch": 0.0}
NOISY: dict[str, Any] = {"snr": 10.0, "mismatch": 0.25}
CONDITIONS = {"clean": CLEAN, "noisy": NOISY}
FURNITURE = -15.0  # dB of scattered sound, against the echoes that images explain

RUNNING_TALKERS = ("f1_en_allison", "m3_en_librivox", "f2_fr_june", "m1_it_carlo", "f3_ru_ivrvoice")
RUNNING_CELLS = (7, 14, 17, 24, 28)


@dataclass(frozen=True)
class Scene:
    """A recording, what a method may be told about it, and the truth that it must not see.

    Attributes:
        audio: ``(mics, samples)``.
        setup: What a method may be told.
        dry: What each talker said, ``(talkers, samples)``.
        sources: Where each talker is, ``(talkers, 3)``.
        room: The room as it really is.
        fs: The sample rate.
        truth: The walls and microphones as they really are, if the setup has them wrong.
    """

    audio: np.ndarray
    setup: Setup
    dry: np.ndarray
    sources: np.ndarray
    room: Room
    fs: int = speech.FS
    truth: RoomModel | None = None

    @property
    def mics(self) -> np.ndarray:
        """Where the microphones are, ``(mics, 3)``."""
        return self.setup.mics

    @property
    def cells(self) -> np.ndarray:
        """The centres of the grid's cells, ``(cells, 3)``."""
        return self.room.cells(self.setup.search.cell or CELL, HEIGHT)

    @property
    def true_cells(self) -> np.ndarray:
        """The index of the cell in which each talker stands."""
        return distances(self.sources, self.cells).argmin(axis=1)


def simulate(
    dry: np.ndarray,
    sources: ArrayLike,
    layout: str | ArrayLike,
    rng: np.random.Generator,
    *,
    room: Room = PAPER_ROOM,
    snr: float = 60.0,
    mismatch: float = 0.0,
    cell: float | None = CELL,
) -> Scene:
    """Record the talkers by convolution in time, and add noise.

    Args:
        dry: ``(talkers, samples)`` at 16 kHz.
        sources: Their positions.
        layout: The name of a layout, or the microphones' positions.
        rng: Draws the noise.
        room: The room.
        snr: Of the white noise, in dB.
        mismatch: The setup overstates the absorption by this share.
        cell: The size of the cells that the setup states, or None for no grid.
    """
    sources, mics = np.array(sources, dtype=float), arrays.layout(layout, room, HEIGHT)
    stated = replace(room, absorption=min(room.absorption * (1 + mismatch), 1.0))
    setup = Setup(array={"positions": mics}, room=stated, search={"height": HEIGHT, "cell": cell})
    audio = add_noise(record(dry, room, sources, mics, speech.FS), snr, rng)
    return Scene(audio, setup, dry, sources, room)


def running_scene(
    talkers: int = 5, layout: str | ArrayLike = "large", *, seconds: float = 4.0, **conditions: Any
) -> Scene:
    """The scene that runs through the book: up to five talkers, always in the same cells.

    Args:
        talkers: How many speak, from 1 to 5.
        layout: The name of a layout, or the microphones' positions ``(mics, 3)``.
        seconds: The length of the recording.
        **conditions: The keywords of :func:`simulate`, such as ``room`` and ``snr``.
    """
    if not 1 <= talkers <= len(RUNNING_TALKERS):
        raise InputError(f"the running scene has 1 to 5 talkers, not {talkers}; try grid_scene")
    dry = speech.talkers(RUNNING_TALKERS[:talkers], seconds)
    return simulate(
        dry, CELLS[list(RUNNING_CELLS[:talkers])], layout, np.random.default_rng(0), **conditions
    )


def grid_scene(
    talkers: int,
    layout: str | ArrayLike,
    rng: np.random.Generator,
    *,
    seconds: float = 4.0,
    **conditions: Any,
) -> Scene:
    """Random talkers at the centres of random cells. ``conditions`` are as for :func:`simulate`."""
    sources = CELLS[rng.choice(len(CELLS), talkers, replace=False)]
    return simulate(speech.draw(talkers, seconds, rng), sources, layout, rng, **conditions)


def free_scene(
    talkers: int,
    layout: str | ArrayLike,
    rng: np.random.Generator,
    *,
    seconds: float = 4.0,
    room: Room = PAPER_ROOM,
    **conditions: Any,
) -> Scene:
    """Random talkers anywhere, 30 cm from the walls and 40 cm from each other and the array."""
    taken = mics = arrays.layout(layout, room, HEIGHT)
    for point in arrays.scattered(room, HEIGHT, rng, count=1000, margin=0.3):
        if len(taken) < len(mics) + talkers and distances([point], taken).min() > 0.4:
            taken = np.vstack([taken, point])
    if len(taken) < len(mics) + talkers:
        raise InputError(f"{talkers} talkers do not fit in this room; ask for fewer")
    dry = speech.draw(talkers, seconds, rng)
    return simulate(dry, taken[len(mics) :], mics, rng, room=room, cell=None, **conditions)


def by_tape(
    scene: Scene,
    rng: np.random.Generator,
    *,
    tape: float = 0.01,
    scatter: float = -np.inf,
    snr: float = 30.0,
) -> Scene:
    """The scene again, in a room that is known only by tape measure, and has no grid.

    Each wall absorbs from half to one and a half times what the setup says.

    Args:
        scene: Gives the talkers, the microphones and the room.
        rng: Draws the walls, the errors and the noise.
        tape: The standard deviation of the error in each coordinate of a microphone, in metres.
            That of the room's sides is twice as much.
        scatter: The level of sound that no image explains, in dB; ``FURNITURE`` is -15.
        snr: Of the white noise, in dB.
    """
    room, mics = scene.room, scene.mics
    walls = np.minimum(room.absorption * rng.uniform(0.5, 1.5, 6), 0.99)
    stated = replace(room, size=(*(room.size + 2 * tape * rng.standard_normal(3)),))
    positions = mics + tape * rng.standard_normal(mics.shape)
    setup = Setup(array={"positions": positions}, room=stated, search={"height": HEIGHT})
    responses = impulse_responses(room, scene.sources, mics, scene.fs, absorptions=walls)
    responses = add_scatter(responses, scatter, room.rt60, scene.fs, rng)
    audio = add_noise(convolve(responses, scene.dry), snr, rng)
    truth = RoomModel(room, mics, reflections=np.sqrt(1 - walls))
    return replace(scene, audio=audio, setup=setup, truth=truth)

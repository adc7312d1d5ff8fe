"""How a score of the transfer functions changes with the room, by the adjoint of the image sum."""

from typing import NamedTuple

import numpy as np
from scipy import fft
from scipy.spatial.distance import cdist

from sparseroom.acoustics.echogram import NEAREST, read_at
from sparseroom.acoustics.images import image_sources, mirrored_rooms, wall_hits
from sparseroom.acoustics.model import RoomModel
from sparseroom.acoustics.room import Room

OVERSAMPLING = 2


class Parameters(NamedTuple):
    """All that the image model depends on; or a slope, or a standard error, for each of those.

    Attributes:
        size: Of the room, ``(3,)``, in metres.
        log_reflections: Of the six walls' factors, ``(6,)``.
        log_speed: Of sound, ``(1,)``.
        log_gains: Of the channels, ``(mics,)``.
        mics: ``(mics, 3)``, in metres.
        points: The talkers, ``(talkers, 3)``, in metres.
    """

    size: np.ndarray
    log_reflections: np.ndarray
    log_speed: np.ndarray
    log_gains: np.ndarray
    mics: np.ndarray
    points: np.ndarray

    def flat(self) -> np.ndarray:
        """All the numbers in one vector."""
        return np.concatenate([np.ravel(part) for part in self])

    def shaped(self, vector: np.ndarray) -> Parameters:
        """The inverse of :meth:`flat`, for parameters of these shapes."""
        parts = np.split(vector, np.cumsum([part.size for part in self])[:-1])
        return Parameters(*(new.reshape(old.shape) for new, old in zip(parts, self, strict=True)))


def parameters_of(model: RoomModel, points: np.ndarray) -> Parameters:
    """The numbers of a model, with its talkers at ``points``."""
    return Parameters(
        np.array(model.room.size),
        np.log(model.wall_reflections),
        np.log([model.room.speed_of_sound]),
        np.log(model.gains * np.ones(len(model.mics))),
        model.mics,
        points,
    )


def model_of(parameters: Parameters) -> RoomModel:
    """The inverse of :func:`parameters_of`. The room's one absorption is the walls' mean."""
    reflections, areas = np.exp(parameters.log_reflections), np.repeat(1 / parameters.size, 2)
    absorption = max(1 - float(reflections**2 @ areas / areas.sum()), 0.01)
    room = Room((*parameters.size,), absorption, float(np.exp(parameters.log_speed[0])))
    return RoomModel(room, parameters.mics, np.exp(parameters.log_gains), reflections)


def backward(
    model: RoomModel, points: np.ndarray, slopes: np.ndarray, spacing: float, order: int
) -> Parameters:
    """The gradient of ``Re Σ conj(G) H``, where H is ``model.transfer(points, ...)``.

    An echo of height w and delay τ adds ``w g(τ)``, where g is the inverse Fourier transform of G.
    So one inverse FFT serves every echo, and the chain rule does the rest.

    Args:
        model: The room and the microphones.
        points: The talkers, ``(talkers, 3)``.
        slopes: G, ``(bins, mics, talkers)``.
        spacing: From one bin to the next, in hertz, starting at 0.
        order: The highest reflection order.
    """
    copies, hits, speed = mirrored_rooms(order), wall_hits(order), model.room.speed_of_sound
    images = image_sources(model.room, points, order)[0]  # (talkers, images, 3)
    metres = np.stack([cdist(model.mics, some) for some in images]).clip(NEAREST)
    heights = model.image_gains(order) * np.reshape(model.gains, (-1, 1)) / metres
    per_metre = 2j * np.pi * spacing / speed * np.arange(len(slopes))
    by_height, by_delay = (
        heights * _at(spectra, metres * spacing / speed)
        for spectra in (slopes.T, slopes.T * per_metre)
    )
    # A distance grows along its ray, from microphone to image, so each end is pulled along it.
    pulls = (by_delay - by_height / metres) / metres  # (talkers, mics, images)
    by_image = pulls.sum(axis=1)[..., None] * images - pulls.mT @ model.mics
    return Parameters(
        size=np.sum(by_image.sum(axis=0) * (copies + copies % 2), axis=0),
        log_reflections=by_height.sum(axis=(0, 1)) @ hits,
        log_speed=-np.sum(by_delay * metres).reshape(1),
        log_gains=by_height.sum(axis=(0, 2)),
        mics=pulls.sum(axis=(0, 2))[:, None] * model.mics - np.sum(pulls @ images, axis=0),
        points=np.sum(by_image * (1 - 2 * (copies % 2)), axis=1),
    )


def _at(spectra: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """``Re Σₖ G[k] exp(2πj k u)`` for each row of spectra, at its own u, by a cubic B-spline."""
    bins = spectra.shape[-1]
    taps = fft.next_fast_len(2 * OVERSAMPLING * bins, real=True)
    bump = np.sinc(np.arange(bins) / taps) ** 4
    rows = taps / 2 * fft.irfft((spectra / bump).astype(np.complex64), taps).reshape(-1, taps)
    return read_at(rows, taps * turns.reshape(len(rows), -1)).reshape(turns.shape)

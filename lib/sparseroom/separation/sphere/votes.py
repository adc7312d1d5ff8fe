"""Let the points where a sound begins vote for the direction that it comes from.

A reflection arrives after the sound that it copies, so at an onset the direct wave has the array
to itself. Ears use the same fact, which is known as the precedence effect.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from sparseroom.geometry import unit
from sparseroom.separation.blind.direct import diffuse_whitener
from sparseroom.spherical.arrays import SphericalArray
from sparseroom.spherical.layouts import fibonacci

MEMORY = 6  # frames over which an onset must stand out
ONSET_SHARE = 0.12  # of each bin's frames


@dataclass(frozen=True)
class Votes:
    """One vote for each onset.

    Args:
        directions: The plane wave that fits the point best, ``(votes, 3)``.
        fit: The share of the point's energy that this wave explains, from 0 to 1.
        spread: The standard error of the direction along each axis, in radians.
        frames: When the onset came.
    """

    directions: np.ndarray
    fit: np.ndarray
    spread: np.ndarray
    frames: np.ndarray

    @classmethod
    def join(cls, parts: list["Votes"]) -> "Votes":
        """All the votes of several polls."""
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def select(self, kept: np.ndarray) -> "Votes":
        """The votes that a mask picks."""
        return Votes(**{name: values[kept] for name, values in vars(self).items()})


def onsets(power: np.ndarray) -> np.ndarray:
    """In each bin of ``(bins, frames)``, the frames that most exceed those just before them."""
    recent = ndimage.maximum_filter1d(power, MEMORY, origin=(MEMORY - 1) // 2)
    before = np.concatenate([power[:, :1], recent[:, :-1]], axis=1)
    rise = power / (before + 1e-4 * power.mean(axis=1, keepdims=True) + 1e-30)
    count = int(np.ceil(ONSET_SHARE * power.shape[1]))
    return np.argsort(-rise, axis=1)[:, :count]


def inner(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """firstᴴ second for each column of ``(..., channels, columns)``."""
    return np.sum(first.conj() * second, axis=-2)


def tangents(directions: np.ndarray) -> np.ndarray:
    """Two unit vectors at right angles to each direction and each other, ``(2, ..., 3)``."""
    first = unit(np.cross(directions, np.eye(3)[np.argmin(abs(directions), axis=-1)]))
    return np.stack([first, np.cross(directions, first)])


def vote(spectra: np.ndarray, frequencies: np.ndarray, array: SphericalArray) -> Votes:
    """Fit one plane wave to each onset in ``(bins, channels, frames)``."""
    W = diffuse_whitener(array.diffuse_covariance(frequencies))
    white = W @ spectra
    frames = onsets(inner(white, white).real)
    x = unit(np.take_along_axis(white, frames[:, None], axis=2), axis=1)

    def atoms(directions: np.ndarray) -> np.ndarray:
        return unit(W @ array.steering(frequencies, directions), axis=1)

    grid = fibonacci(max(100, 8 * array.channels))
    directions = grid[abs(x.conj().mT @ atoms(grid)).argmax(axis=-1)]  # (bins, onsets, 3)
    for _ in range(2):  # Gauss-Newton steps, off the grid
        a, axes = atoms(directions), tangents(directions)
        slopes = np.stack([atoms(directions + 1e-3 * axis) - a for axis in axes]) / 1e-3
        slopes -= a * inner(a, slopes)[..., None, :]  # a change of gain is no turn
        curvature = inner(slopes, slopes).real + 1e-9  # (2, bins, onsets)
        s = inner(a, x)
        fit = np.clip(abs(s) ** 2, 1e-6, 1 - 1e-6)
        step = (inner(slopes, x) * s.conj()).real / (fit * curvature)
        directions = unit(directions + np.sum(step.clip(-0.2, 0.2)[..., None] * axes, axis=0))
    fit = np.clip(abs(inner(atoms(directions), x)) ** 2, 1e-6, 1 - 1e-6)
    spread = np.sqrt((1 - fit) / fit / (2 * (array.channels - 2) * curvature.mean(axis=0)))
    if array.mirror is not None:  # both sides fit alike, so gather the votes on one
        directions -= 2 * np.minimum(directions @ array.mirror, 0)[..., None] * array.mirror
    heard = x.any(axis=1)  # digital silence has no vote
    return Votes(directions[heard], fit[heard], spread[heard], frames[heard])

"""The image method: a wall acts as a mirror, and an echo as a source behind it."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.acoustics.room import Room


@cache
def mirrored_rooms(order: int) -> np.ndarray:
    """Indices ``(images, 3)`` of the room's copies up to a reflection order, the nearest first."""
    indices = np.mgrid[(slice(-order, order + 1),) * 3].reshape(3, -1).T
    reflections = abs(indices).sum(axis=1)
    nearest = indices[np.argsort(reflections, kind="stable")[: np.sum(reflections <= order)]]
    nearest.flags.writeable = False
    return nearest


@cache
def wall_hits(order: int) -> np.ndarray:
    """How often each image's path meets each wall, ``(images, 6)``: x = 0, x = L, y = 0, ..."""
    copies = mirrored_rooms(order)
    hits = abs(np.stack([copies // 2, (copies + 1) // 2], axis=-1)).reshape(-1, 6).astype(float)
    hits.flags.writeable = False
    return hits


def image_sources(room: Room, source: ArrayLike, order: int) -> tuple[np.ndarray, np.ndarray]:
    """Where a source's images are, and how many reflections each stands for.

    Along a side of length L, copy i of the room holds the image at ``iL + x`` if i is even,
    and at ``iL + (L - x)`` if it is odd. The first image is the source itself.

    Returns:
        Positions ``(images, 3)`` and reflections ``(images,)``. Several sources ``(n, 3)`` give
        positions ``(n, images, 3)``.
    """
    copies, size = mirrored_rooms(order), np.array(room.size)
    source = np.asarray(source, dtype=float)[..., None, :]
    positions = copies * size + np.where(copies % 2, size - source, source)
    return positions, abs(copies).sum(axis=1)

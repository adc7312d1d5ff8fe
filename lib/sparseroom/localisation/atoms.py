"""From learned atoms to talkers: cluster, count and locate (lines 20 to 27 of Algorithm 1).

Atoms and centres are columns of length one, in the domain of the complex harmonics.
"""

from math import isqrt

import numpy as np
from scipy import optimize

from sparseroom.errors import InputError
from sparseroom.geometry import unit
from sparseroom.spherical.harmonics import complex_harmonics
from sparseroom.spherical.layouts import fibonacci

LEAST_GAIN = 0.02  # of the atoms' energy, that one more talker must explain


def likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The squared size of every inner product: 1 for vectors that differ only in phase."""
    return abs(first.conj().T @ second) ** 2


def cluster(atoms: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """k-means for vectors whose phase means nothing.

    An atom joins the centre that it is most like. A plain mean would let opposite phases cancel,
    so a centre is its members' first principal component. Each new centre starts at the atom
    that would raise the total likeness most.

    Returns:
        The centres ``(length, count)``, and each atom's cluster.
    """
    if not atoms.size:
        raise InputError("there are no atoms to cluster; purge fewer")
    centres = atoms[:, :0]
    pairs = likeness(atoms, atoms)
    for _ in range(count):
        best = likeness(centres, atoms).max(axis=0, initial=0)
        centres = np.column_stack([centres, atoms[:, np.maximum(pairs, best).sum(axis=1).argmax()]])
        labels = np.full(atoms.shape[1], -1)
        for _ in range(50):
            previous, labels = labels, likeness(centres, atoms).argmax(axis=0)
            if np.array_equal(previous, labels):
                break
            for k in np.unique(labels):
                members = atoms[:, labels == k]
                centres[:, k] = np.linalg.eigh(members @ members.conj().T).eigenvectors[:, -1]
    return centres, labels


def plane_waves(order: int, directions: np.ndarray) -> np.ndarray:
    """The atoms that talkers at ``(talkers, 3)`` should give: conj(y(u)), at length one."""
    return unit(complex_harmonics(order, directions).conj()).T


def chance_likeness(length: int) -> float:
    """How like a plane wave an atom must be: over half, and more than noise would often be.

    A random atom's likeness to one direction exceeds c with chance ``(1 - c)^(length - 1)``.
    """
    return max(0.5, 1 - (1e-3 / length) ** (1 / (length - 1)))


def screen(atoms: np.ndarray, at_least: int = 10) -> np.ndarray:
    """The atoms that resemble some plane wave, or failing that the few that come nearest.

    Purging compares the atoms of one bin, so a bin of pure noise gets some of its atoms through.
    """
    waves = plane_waves(isqrt(len(atoms)) - 1, fibonacci(100 * len(atoms)))
    best = likeness(waves, atoms).max(axis=0)
    passed = np.sum(best >= chance_likeness(len(atoms)))
    return atoms[:, np.argsort(-best)[: max(passed, at_least)]]


def directions_of(centres: np.ndarray) -> np.ndarray:
    """The direction whose plane wave is most like each centre, ``(centres, 3)``."""
    order = isqrt(len(centres)) - 1
    grid = fibonacci(20 * len(centres))
    starts = grid[likeness(plane_waves(order, grid), centres).argmax(axis=0)]

    def unlikeness(point: np.ndarray, centre: np.ndarray) -> float:
        return -float(likeness(plane_waves(order, point), centre))

    pairs = zip(starts, centres.T, strict=True)
    peaks = [optimize.minimize(unlikeness, start, (centre,), tol=1e-4).x for start, centre in pairs]
    return unit(np.reshape(peaks, (-1, 3)))


def explained(atoms: np.ndarray, directions: np.ndarray) -> float:
    """The share of the atoms' energy that lies along the nearest talker's plane wave.

    An atom that resembles no talker counts for nothing.
    """
    waves = plane_waves(isqrt(len(atoms)) - 1, directions)
    best = likeness(waves, atoms).max(axis=0, initial=0)
    return float(np.mean(best * (best >= chance_likeness(len(atoms)))))


def count(atoms: np.ndarray, most: int = 10) -> int:
    """The number of clusters that explains most of the atoms, less a price for each cluster.

    Unlike the paper's ratio of variances between and within clusters, this can say 1, or 0.
    """
    screened = screen(atoms)
    worth = [0.0]
    for talkers in range(1, min(most, screened.shape[1]) + 1):
        found = directions_of(cluster(screened, talkers)[0])
        worth.append(explained(atoms, found) - LEAST_GAIN * talkers)
        if talkers >= np.argmax(worth) + 3:  # too few centres can fall between talkers: look on
            break
    return int(np.argmax(worth))


def gram_schmidt(V: np.ndarray) -> np.ndarray:
    """Orthonormal columns, each the part of V's that the earlier ones lack (line 26).

    It is here to show why it is left out. Least squares on these columns is a plain projection,
    so the first output keeps v₁ᴴv₂ of the second talker, even without noise.
    """
    Q, R = np.linalg.qr(V)
    return Q * np.sign(np.diagonal(R, axis1=-2, axis2=-1))[..., None, :]

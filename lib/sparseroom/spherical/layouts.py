"""Where to put microphones on a sphere. A layout is unit vectors, shape ``(count, 3)``."""

from importlib.resources import files
from math import isqrt

import numpy as np
from scipy import integrate, optimize

from sparseroom.errors import InputError
from sparseroom.geometry import direction, unit
from sparseroom.spherical.harmonics import real_harmonics

EM32_RADIUS = 0.042  # metres
WORST_CONDITION = 10.0  # beyond it, encoding amplifies some harmonic's noise by over 20 dB


def fibonacci(count: int) -> np.ndarray:
    """A spiral of nearly even density: equal steps in height, a golden angle apart.

    Args:
        count: The number of points.

    Returns:
        Unit vectors, ``(count, 3)``.
    """
    step = np.arange(count)
    height = 1 - (2 * step + 1) / count
    return direction(step * 180 * (3 - np.sqrt(5)), np.degrees(np.arcsin(height)))


def lebedev(count: int) -> np.ndarray:
    """The nodes of one of Lebedev's quadrature rules, which have the symmetry of a cube.

    Args:
        count: 6, 14, 26, 38, 50, 74, 86, 110, 146 or 170.

    Returns:
        Unit vectors, ``(count, 3)``.
    """
    degrees = {6: 3, 14: 5, 26: 7, 38: 9, 50: 11, 74: 13, 86: 15, 110: 17, 146: 19, 170: 21}
    if count not in degrees:
        raise InputError(f"there is no Lebedev layout of {count} points; choose from {[*degrees]}")
    return integrate.lebedev_rule(degrees[count])[0].T


def em32() -> np.ndarray:
    """The capsules of mh acoustics' Eigenmike em32 as unit vectors ``(32, 3)``, by channel."""
    # fmt: off
    colatitude = [69, 90, 111, 90, 32, 55, 90, 125, 148, 125, 90, 55, 21, 58, 121, 159,
                  69, 90, 111, 90, 32, 55, 90, 125, 148, 125, 90, 55, 21, 58, 122, 159]
    azimuth = [0, 32, 0, 328, 0, 45, 69, 45, 0, 315, 291, 315, 91, 90, 90, 89,
               180, 212, 180, 148, 180, 225, 249, 225, 180, 135, 111, 135, 269, 270, 270, 271]
    # fmt: on
    return direction(azimuth, 90 - np.array(colatitude))


def tetrahedron() -> np.ndarray:
    """The capsules of an A-format microphone as unit vectors ``(4, 3)``, by channel.

    They face front left up, front right down, back left down and back right up.
    """
    return unit([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])


def optimised50() -> np.ndarray:
    """Fifty unit vectors ``(50, 3)`` that carry order 6: ``optimise(fibonacci(50), 6)``.

    The result is stored, because an optimiser's last digits differ between machines.
    """
    with files(__package__).joinpath("optimised50.csv").open() as file:
        return unit(np.loadtxt(file, delimiter=","))


def condition_number(layout: np.ndarray, order: int) -> float:
    """How much more encoding amplifies noise in the worst harmonic pattern than in the best."""
    if len(layout) < (order + 1) ** 2:
        return np.inf
    return float(np.linalg.cond(real_harmonics(order, layout)))


def carried_order(layout: np.ndarray) -> int:
    """The highest order whose harmonics the layout can tell apart.

    Having ``(order + 1)²`` points is not enough: Lebedev's 50 points carry order 5, not 6.
    """
    orders = range(isqrt(len(layout)))
    return max(n for n in orders if condition_number(layout, n) <= WORST_CONDITION)


def optimise(layout: np.ndarray, order: int) -> np.ndarray:
    """Move the points to minimise tr (YᵀY)⁻¹, the noise power that encoding lets through."""
    if condition_number(layout, order) > 1e8:
        raise InputError(f"these points cannot carry order {order}; start from more, or others")
    nudges = 1e-6 * np.eye(3)[:, None]

    def noise_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        points = flat.reshape(-1, 3)
        Y = real_harmonics(order, points)
        inverse = np.linalg.inv(Y.T @ Y)
        # Row i of Y depends on point i alone, so all the points can be nudged at once.
        slopes = (real_harmonics(order, points + nudges) - Y) / 1e-6  # (3, points, harmonics)
        return np.trace(inverse), np.vecdot(slopes, -2 * Y @ inverse @ inverse).T.ravel()

    best = optimize.minimize(noise_and_gradient, layout.ravel(), jac=True, method="L-BFGS-B")
    return unit(best.x.reshape(-1, 3))

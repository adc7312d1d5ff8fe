"""The loops under ``hermitian``, compiled by numba, and the decorator that every kernel uses.

They work on thousands of small problems at once. The problems lie along the *last* axis, so
that one machine instruction advances several of them.

A Hermitian matrix Q travels *packed*, as the real matrix Re Q + Im Q. Nothing is lost, since
one part is symmetric and the other antisymmetric, and tr(AB) is the plain dot product of
the packed A and B.

Inside a factorisation complex numbers are *split*, into shape ``(2, problems)``: all the real
parts and then all the imaginary parts, which is the order in which the processor wants them.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numba import njit


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, and keep the machine code for later runs if it can be written."""
    compiled = partial(njit, function, nogil=True, fastmath=True, error_model="numpy")
    try:
        return compiled(cache=True)
    except RuntimeError:  # numba found no folder to write to
        return compiled(cache=False)


@kernel
def packed_outer(vectors: np.ndarray) -> np.ndarray:
    """V Vᴴ, packed: complex ``(rows, columns, problems)`` to real ``(rows, rows, problems)``."""
    rows, columns, problems = vectors.shape
    packed = np.zeros((rows, rows, problems), vectors.real.dtype)
    for column in range(columns):
        for i in range(rows):
            u, diagonal = vectors[i, column], packed[i, i]
            for n in range(problems):
                diagonal[n] += u[n].real * u[n].real + u[n].imag * u[n].imag
            for j in range(i):
                v, lower, upper = vectors[j, column], packed[i, j], packed[j, i]
                for n in range(problems):
                    product = u[n] * v[n].conjugate()
                    lower[n] += product.real + product.imag
                    upper[n] += product.real - product.imag
    return packed


@kernel
def add_product(target: np.ndarray, packed: np.ndarray, vectors: np.ndarray) -> None:
    """target ← target + Q v, for complex vectors ``(rows, problems)``."""
    half = np.float32(0.5)
    for i in range(len(vectors)):
        for j in range(len(vectors)):
            row, v, own, mirror = target[i], vectors[j], packed[i, j], packed[j, i]
            for n in range(len(v)):
                row[n] += complex(half * (own[n] + mirror[n]), half * (own[n] - mirror[n])) * v[n]


@kernel
def _subtract_dot(target: np.ndarray, u: np.ndarray, v: np.ndarray, scale: np.ndarray) -> None:
    """target ← scale·(target - uᴴv), for split vectors ``(length, 2, problems)``."""
    for k in range(len(u)):
        for n in range(len(scale)):
            a, b, c, d = u[k, 0, n], u[k, 1, n], v[k, 0, n], v[k, 1, n]
            target[0, n] -= a * c + b * d
            target[1, n] -= a * d - b * c
    for n in range(len(scale)):
        target[0, n] *= scale[n]
        target[1, n] *= scale[n]


@kernel
def cholesky(packed: np.ndarray, loading: np.ndarray) -> np.ndarray:
    """The lower triangular F with F Fᴴ = Q + loading·I, split: ``(rows, rows, 2, problems)``.

    Substitution reads F both by rows and by columns, so it is stored twice: conjugated below
    the diagonal, and transposed above. The diagonal holds 1 / Fᵢᵢ, since Fᵢᵢ only ever divides.
    """
    rows, _, problems = packed.shape
    factor = np.empty((rows, rows, 2, problems), packed.dtype)
    half, one = np.float32(0.5), np.float32(1)
    for j in range(rows):
        pivot = factor[j, j, 0]
        for n in range(problems):
            pivot[n] = packed[j, j, n]
        for k in range(j):
            for n in range(problems):
                pivot[n] -= factor[j, k, 0, n] ** 2 + factor[j, k, 1, n] ** 2
        for n in range(problems):  # only rounding could make the pivot negative
            pivot[n] = one / np.sqrt(abs(pivot[n]) + loading[n])
        for i in range(j + 1, rows):
            entry, mirror = factor[i, j], factor[j, i]
            for n in range(problems):
                entry[0, n] = half * (packed[j, i, n] + packed[i, j, n])
                entry[1, n] = half * (packed[j, i, n] - packed[i, j, n])
            _subtract_dot(entry, factor[j, :j], factor[i, :j], pivot)
            for n in range(problems):
                mirror[0, n], mirror[1, n] = entry[0, n], -entry[1, n]
    return factor


@kernel
def solve(factor: np.ndarray, right: np.ndarray) -> np.ndarray:
    """F⁻ᴴF⁻¹ right, for complex ``(rows, columns, problems)``: substitute down, and back up."""
    rows, columns, problems = right.shape
    result = np.empty(right.shape, right.dtype)
    y = np.empty((rows, 2, problems), factor.dtype)
    for column in range(columns):
        for i in range(rows):
            for n in range(problems):
                y[i, 0, n], y[i, 1, n] = right[i, column, n].real, right[i, column, n].imag
            _subtract_dot(y[i], factor[i, :i], y[:i], factor[i, i, 0])
        for i in range(rows - 1, -1, -1):
            _subtract_dot(y[i], factor[i, i + 1 :], y[i + 1 :], factor[i, i, 0])
            for n in range(problems):
                result[i, column, n] = complex(y[i, 0, n], y[i, 1, n])
    return result


@kernel
def packed_inverse(factor: np.ndarray) -> np.ndarray:
    """F⁻ᴴF⁻¹, packed. The upper half of F⁻¹ is zero, and is neither written nor read."""
    rows, _, _, problems = factor.shape
    packed = np.empty((rows, rows, problems), factor.dtype)
    columns = np.empty(factor.shape, factor.dtype)  # of F⁻¹
    entry, minus = np.empty((2, problems), factor.dtype), np.empty(problems, factor.dtype)
    minus[:] = -1
    for i in range(rows):
        w = columns[i]
        w[i:] = 0
        w[i, 0] = 1  # column i of the identity, from its one downwards
        for k in range(i, rows):
            _subtract_dot(w[k], factor[k, i:k], w[i:k], factor[k, k, 0])
        for j in range(i + 1):
            entry[:] = 0
            _subtract_dot(entry, w[i:], columns[j, i:], minus)
            for n in range(problems):
                packed[i, j, n] = entry[0, n] + entry[1, n]
            for n in range(problems):
                packed[j, i, n] = entry[0, n] - entry[1, n]
    return packed

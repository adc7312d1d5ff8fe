"""The few loops that NumPy cannot make fast, compiled by numba.

The matrix kernels work on thousands of small problems at once. The problems lie along the
*last* axis, so that one machine instruction advances several of them.

A Hermitian matrix H travels *packed*, as the real matrix Re H + Im H. Nothing is lost, since
one part is symmetric and the other antisymmetric, and tr(AB) is the plain dot product of
the packed A and B.
"""

import numpy as np
from numba import njit

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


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
def _subtract_product(target: np.ndarray, u: np.ndarray, v: np.ndarray, conjugate: bool) -> None:
    if conjugate:
        for n in range(len(target)):
            target[n] -= u[n].conjugate() * v[n]
    else:
        for n in range(len(target)):
            target[n] -= u[n] * v[n]


@kernel
def _scale(target: np.ndarray, factor: np.ndarray) -> None:
    for n in range(len(target)):
        target[n] = complex(target[n].real * factor[n].real, target[n].imag * factor[n].real)


@kernel
def cholesky(packed: np.ndarray, loading: np.ndarray, factor: np.ndarray) -> None:
    """Fill the lower triangle of ``factor`` with F, where F Fᴴ = H + loading·I.

    The diagonal holds 1 / Fᵢᵢ, since all that is ever done with Fᵢᵢ is to divide by it.
    """
    rows, _, problems = packed.shape
    half, one = np.float32(0.5), np.float32(1)
    for j in range(rows):
        for i in range(j, rows):
            entry, lower, upper = factor[i, j], packed[i, j], packed[j, i]
            for n in range(problems):
                entry[n] = complex(half * (lower[n] + upper[n]), half * (lower[n] - upper[n]))
            for k in range(j):
                _subtract_product(entry, factor[j, k], factor[i, k], True)
            if i > j:
                _scale(entry, factor[j, j])
            else:
                for n in range(problems):  # only rounding could make the entry negative
                    entry[n] = one / np.sqrt(abs(entry[n].real) + loading[n])


@kernel
def solve_lower(factor: np.ndarray, right: np.ndarray) -> None:
    """Overwrite ``right``, shape ``(rows, columns, problems)``, with F⁻¹ right."""
    rows, columns, _ = right.shape
    for column in range(columns):
        for i in range(rows):
            for k in range(i):
                _subtract_product(right[i, column], factor[i, k], right[k, column], False)
            _scale(right[i, column], factor[i, i])


@kernel
def solve_upper(factor: np.ndarray, right: np.ndarray) -> None:
    """Overwrite ``right``, shape ``(rows, columns, problems)``, with F⁻ᴴ right."""
    rows, columns, _ = right.shape
    for column in range(columns):
        for i in range(rows - 1, -1, -1):
            for k in range(i + 1, rows):
                _subtract_product(right[i, column], factor[k, i], right[k, column], True)
            _scale(right[i, column], factor[i, i])


@kernel
def hard_threshold(values: np.ndarray, count: int) -> np.ndarray:
    """Keep the ``count`` strongest rows of each problem in ``(rows, columns, problems)``."""
    rows, columns, problems = values.shape
    energy = np.zeros((rows, problems), values.real.dtype)
    for row in range(rows):
        for column in range(columns):
            v, total = values[row, column], energy[row]
            for n in range(problems):
                total[n] += v[n].real * v[n].real + v[n].imag * v[n].imag
    result = np.zeros_like(values)
    for _ in range(count):
        most, best = energy[0].copy(), np.zeros(problems, np.int32)
        for row in range(1, rows):
            total = energy[row]
            for n in range(problems):
                best[n] = np.int32(row) if total[n] > most[n] else best[n]
                most[n] = max(most[n], total[n])
        for n in range(problems):
            energy[best[n], n] = -1
            for column in range(columns):
                result[best[n], column, n] = values[best[n], column, n]
    return result

"""One band of the wide-band problem: refit the variances, and descend on the quadratic cost."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from sparseroom.hermitian import Cholesky, outer
from sparseroom.kernels import add_product
from sparseroom.separation.wideband.slices import OVERLAP, Slices

SMOOTHING = 0.06


def refine_band(
    H: np.ndarray, x: np.ndarray, s: np.ndarray, frame: Slices, floors: Iterable[float], steps: int
) -> np.ndarray:
    """Fit γ to s, and lower ``‖x - Hs‖² + Σ |Ψs|² / γ``, once for each of γ's ``floors``.

    The last axis of every array is the frequencies of the long FFT. H and x have been whitened,
    so σ² is 1.
    """
    adjoint = H.conj()  # (talkers, mics, frequencies)
    gram = outer(adjoint)  # HᴴH, packed
    target = np.sum(adjoint * x, axis=1)  # Hᴴx
    gain = frame.by_bin(np.diagonal(gram).T).mean(axis=-1) + 1e-20
    input_noise = np.pad(1 / gain, [(0, 0), (1, 1)], "edge")[..., None]
    for floor in floors:
        gamma = variances(frame.forward(s), input_noise, floor)
        s = descend(gram, target, gamma, s, frame, steps)
    return s


def variances(coefficients: np.ndarray, input_noise: np.ndarray, floor: float) -> np.ndarray:
    """γ: the coefficients' power, lightly smoothed, above floors that let a lost sound return.

    ``input_noise`` is the power at which a voice would be level with the noise.
    Where a voice is well above that, its weak coefficients are mostly the others' leakage,
    and an exponent a little over 1 presses them down.
    """
    power = OVERLAP * abs(coefficients) ** 2  # (talkers, bins, frames)
    power[:, 1:-1] += SMOOTHING * np.diff(power, 2, axis=1)
    power[..., 1:-1] += SMOOTHING * np.diff(power, 2, axis=2)
    mean = power.mean(axis=2, keepdims=True) + 1e-20
    exponent = 1 + 0.2 * np.clip(np.log10(mean / input_noise) - 2.3, 0, 1)
    return mean * (np.exp(exponent * np.log(power / mean + 1e-20)) + floor) + 0.4 * input_noise


def descend(
    gram: np.ndarray,
    target: np.ndarray,
    gamma: np.ndarray,
    start: np.ndarray,
    frame: Slices,
    steps: int,
) -> np.ndarray:
    """Conjugate gradients on (HᴴH + Ψᴴ γ⁻¹ Ψ) s = Hᴴx, with HᴴH packed as ``gram``."""
    precision = 1 / gamma

    def normal_equations(flat: np.ndarray) -> np.ndarray:
        s = flat.reshape(start.shape)
        coefficients = frame.forward(s)
        coefficients *= precision
        total = frame.inverse(coefficients)
        add_product(total, gram, s)
        return total.ravel()

    # If γ did not vary in time, each frequency would be one small system: the preconditioner.
    steady = gram.copy()
    steady[np.diag_indices(len(gram))] += np.repeat(1 / gamma.mean(axis=2)[:, 1:-1], frame.hop, 1)
    factors = Cholesky.of(steady, 1e-12)

    def precondition(flat: np.ndarray) -> np.ndarray:
        return factors.solve(flat.reshape(len(start), 1, -1)).ravel()

    system, inverse = (
        LinearOperator((start.size, start.size), apply, dtype=start.dtype)
        for apply in (normal_equations, precondition)
    )
    found, _ = cg(
        system, target.ravel(), start.ravel(), rtol=0, atol=1e-12, maxiter=steps, M=inverse
    )
    return found.reshape(start.shape)

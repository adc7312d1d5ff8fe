"""How much likelier a time-frequency point is from a talker than by chance."""

import numpy as np

from sparseroom.kernels import kernel

SHARPNESS = 0.85  # κ: how closely a talker's points gather round its atom


def odds(products: np.ndarray, channels: int) -> np.ndarray:
    """(1 - κ) / (1 - κq)ᴹ, for products aᴴu of unit atoms and unit points, and ``q = |aᴴu|²``."""
    flat = np.ascontiguousarray(products, np.complex64).ravel()
    return _odds(flat, channels).reshape(products.shape)


@kernel
def _odds(products: np.ndarray, channels: int) -> np.ndarray:
    one, kappa = np.float32(1), np.float32(SHARPNESS)
    result = np.empty(len(products), np.float32)
    for n in range(len(products)):
        real, imaginary = products[n].real, products[n].imag
        base, power = one - kappa * (real * real + imaginary * imaginary), one
        for bit in range(5):  # the Mth power by squaring, for M below 32
            power *= base if channels >> bit & 1 else one
            base *= base
        result[n] = (one - kappa) / power
    return result

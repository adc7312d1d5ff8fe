"""The complex angular central Gaussian (ACG): the law of a Gaussian vector's direction."""

import numpy as np

from sparseroom.kernels import kernel

CONCENTRATION = 0.85  # κ; tuned on the scenes of Asaei et al., in noise


def likelihood_ratio(products: np.ndarray, channels: int) -> np.ndarray:
    """How much likelier a point is from a source than from noise: ``(1 - κ) / (1 - κ|aᴴu|²)ᴹ``.

    The direction u of a Gaussian vector with covariance C has the density
    ``1 / (det C (uᴴC⁻¹u)ᴹ)`` (Ito, Araki and Nakatani, 2016). White noise has C = I, and a source
    with the unit steering vector a has ``C⁻¹ = I - κ a aᴴ``, where κ is 0.85.

    Args:
        products: aᴴu, in any shape.
        channels: M.

    >>> likelihood_ratio(np.array([0, 1]), channels=2).round(2)
    array([0.15, 6.67], dtype=float32)
    """
    largest = (1 - CONCENTRATION) ** (1 - channels)
    ratios = np.empty(products.size, np.float32 if largest < 1e30 else np.float64)
    flat = np.ascontiguousarray(products, np.complex64).ravel()
    _fill(ratios, flat, channels, ratios.dtype.type(CONCENTRATION))
    return ratios.reshape(products.shape)


@kernel
def _fill(ratios: np.ndarray, products: np.ndarray, channels: int, kappa: np.floating) -> None:
    one = kappa / kappa
    for n in range(len(products)):
        real, imaginary = products[n].real, products[n].imag
        base, power = one - kappa * (real * real + imaginary * imaginary), one
        for bit in range(8):  # the Mth power by squaring, for M up to 255
            power *= base if channels >> bit & 1 else one
            base *= base if channels >> bit > 1 else one
        ratios[n] = (one - kappa) / power

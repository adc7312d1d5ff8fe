"""The dictionary of a room that is known by its impulse responses, and not by a model."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from sparseroom.arguments import as_array
from sparseroom.errors import InputError
from sparseroom.stft import Stft


def measured_dictionary(responses: ArrayLike, stft: Stft) -> np.ndarray:
    """Φ, shape ``(bins, mics, points)``: each response's transfer function at the STFT's bins.

    The solvers scale each atom to length one, and divide by its length afterwards. Outside the
    band that was measured the atoms are tiny, and that turns noise into loud coefficients.
    Set those atoms to zero, or filter the voices to the band.

    Args:
        responses: ``(mics, points, taps)``, at the recording's sample rate. Tap 0 is the moment
            of emission. They may be longer than the window.
        stft: The transform, whose bins give the frequencies.
    """
    responses = as_array("responses", responses)
    if responses.ndim != 3 or not responses.size:
        raise InputError(f"the responses have shape {responses.shape}; give (mics, points, taps)")
    if not np.isfinite(responses).all():
        raise InputError("the responses have taps that are not finite; measure them again")
    windows = -(-responses.shape[-1] // stft.size)  # an FFT this many times as long drops no tap
    transfer = fft.rfft(responses, windows * stft.size)[..., ::windows]
    return np.ascontiguousarray(np.moveaxis(transfer, -1, 0), np.complex64)

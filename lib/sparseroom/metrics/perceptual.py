"""Predictions of what listeners would say: STOI for intelligibility, PESQ for quality."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.audio import resample
from sparseroom.errors import InputError
from sparseroom.metrics.inputs import prepare_pair

PESQ_RATE = 16000
PESQ_LONGEST = 30  # seconds; the ITU's code has room for only 50 utterances


def stoi(reference: ArrayLike, estimate: ArrayLike, fs: int) -> float:
    """Short-time objective intelligibility of an aligned estimate: 1 is perfect, silence is 0."""
    import pystoi

    s, s_hat = prepare_pair(reference, estimate)
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        try:
            return float(pystoi.stoi(s, s_hat, fs))
        except (RuntimeWarning, np.exceptions.AxisError) as error:
            raise InputError("too little speech for STOI; give 0.4 s, pauses apart") from error


def pesq(reference: ArrayLike, estimate: ArrayLike, fs: int) -> float:
    """Narrow-band PESQ as MOS-LQO (ITU-T P.862.1): 4.55 is perfect, silence is 1.

    It needs the ``pesq`` extra, and takes up to 30 s of audio.
    """
    try:
        import pesq as itu
    except ImportError as error:
        raise InputError(
            "PESQ needs the pesq package; run `pip install pesq`, which needs a C compiler"
        ) from error
    pair = prepare_pair(reference, estimate)
    if pair.shape[1] > PESQ_LONGEST * fs:
        raise InputError(f"the audio is too long for PESQ; score up to {PESQ_LONGEST} s at a time")
    if not pair[1].any():
        return 1.0
    try:
        return float(itu.pesq(PESQ_RATE, *resample(pair, fs, PESQ_RATE), "nb"))
    except (itu.BufferTooShortError, itu.NoUtterancesError) as error:
        raise InputError("too little speech for PESQ; give a second or more") from error


def raw_to_mos(raw: ArrayLike) -> np.ndarray:
    """P.862.1's map from raw P.862 to MOS-LQO: 0.999 + 4 / (1 + exp(4.6607 - 1.4945 raw))."""
    return 0.999 + 4 / (1 + np.exp(4.6607 - 1.4945 * np.asarray(raw)))


def mos_to_raw(mos: ArrayLike) -> np.ndarray:
    """The inverse of :func:`raw_to_mos`, kept within raw P.862's range of -0.5 to 4.5.

    Asaei et al. print raw scores. The map is curved, so convert before averaging.
    """
    mos = np.clip(mos, raw_to_mos(-0.5), raw_to_mos(4.5))
    return (4.6607 - np.log(4 / (mos - 0.999) - 1)) / 1.4945

"""What every measure asks of its signals."""

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.arguments import as_array
from sparseroom.errors import InputError
from sparseroom.geometry import unit


def prepare(references: ArrayLike, estimates: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Both sets as ``(signals, samples)``, padded to one length, each of energy 1 or silent."""
    references = np.atleast_2d(as_array("references", references)).astype(float, copy=False)
    estimates = np.atleast_2d(as_array("estimates", estimates)).astype(float, copy=False)
    if not estimates.size:
        estimates = np.zeros((0, references.shape[-1]))
    for signals in references, estimates:
        if signals.ndim > 2 or len(signals) > signals.shape[1]:
            raise InputError(f"signals have shape {signals.shape}; give (talkers, samples)")
        if not np.isfinite(signals).all():
            raise InputError("a signal holds NaN or infinity; give finite samples")
    if not references.size or not references.any(axis=1).all():
        raise InputError("a reference is silent or missing; give only talkers who speak")
    length = max(references.shape[1], estimates.shape[1])
    references, estimates = (
        np.pad(unit(x), [(0, 0), (0, length - x.shape[1])]) for x in (references, estimates)
    )
    return references, estimates


def prepare_pair(reference: ArrayLike, estimate: ArrayLike) -> np.ndarray:
    """One reference and its estimate, prepared and stacked: shape ``(2, samples)``."""
    references, estimates = prepare(reference, estimate)
    if not len(references) == len(estimates) == 1:
        raise InputError("this measure compares one signal with one; for several use metrics.score")
    return np.concatenate([references, estimates])

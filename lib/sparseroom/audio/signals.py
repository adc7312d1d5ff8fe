"""Fading and resampling."""

import numpy as np
import soxr


def faded(signals: np.ndarray, samples: float) -> np.ndarray:
    """Signals that rise from zero over their first ``samples``, and fall over their last."""
    from_start = np.arange(signals.shape[-1])
    ramps = np.minimum(np.minimum(from_start, from_start[::-1]) / samples, 1)
    return signals * ramps.astype(signals.dtype)


def resample(audio: np.ndarray, fs: int, new_fs: int, length: int | None = None) -> np.ndarray:
    """Signals ``(channels, samples)`` at another rate, cut or padded to ``length`` if given."""
    if fs != new_fs and len(audio):
        audio = np.ascontiguousarray(soxr.resample(audio.T, fs, new_fs).T)
    if length is None:
        return audio
    return np.pad(audio[:, :length], ((0, 0), (0, max(0, length - audio.shape[1]))))

"""Tell cheaply, from a few glimpses, which channels share a start and a clock."""

from collections import defaultdict

import numpy as np

from sparseroom.audio import Recording
from sparseroom.recorders.clock import ACOUSTIC, AGREEMENT
from sparseroom.recorders.listening import FRAMES, HOP, PROMINENT, STFT, glimpses, heard
from sparseroom.spatial import synchronisation as sync
from sparseroom.spatial.synchronisation import Estimate

LEAST_DRIFT = 0.5e-6  # on one clock, simulated minutes gave up to a third of this
SURELY_STILL = 3e-6  # a glimpse that cannot rule out this drift does not settle the matter


def is_drift(estimate: Estimate) -> bool:
    """Whether a sample-rate offset is too large and too steady to be a talker's movement."""
    return abs(estimate.value) > max(AGREEMENT * estimate.error, LEAST_DRIFT)


def in_step_with_first(recording: Recording) -> np.ndarray:
    """For each channel, whether it hears what the first does, at the same time and with no drift.

    On a healthy recording the first glimpse settles every channel.
    """
    settled = np.arange(recording.channels) == 0
    drifts: dict[int, list[Estimate]] = defaultdict(list)
    for glimpse in glimpses(recording):
        if settled.all():
            break
        audio = heard(glimpse)
        first = STFT.forward(audio[0])
        for m in np.flatnonzero(~settled).tolist():
            if (drift := _drift(first, STFT.forward(audio[m]))) is not None:
                drifts[m].append(drift)
                settled[m] = not is_drift(drift) and AGREEMENT * drift.error < SURELY_STILL
    for m, estimates in drifts.items():
        settled[m] |= not is_drift(_consensus(estimates))
    return settled


def _drift(reference: np.ndarray, other: np.ndarray) -> Estimate | None:
    """Between two channels' spectra; or None, if they share no sound at an acoustic delay."""
    coherences = sync.coherence(reference, other, FRAMES)
    if not coherences.size:
        return None
    drift = sync.sample_rate_offset(coherences, HOP)
    steady = sync.advanced(coherences, drift.value * HOP * np.arange(coherences.shape[1]))
    (lag,), (height,) = sync.delays(steady.mean(axis=1, keepdims=True))
    return drift if height > PROMINENT and abs(lag) <= ACOUSTIC else None


def _consensus(estimates: list[Estimate]) -> Estimate:
    """A clock drifts alike in every glimpse, and a walker does not: the scatter counts as error."""
    value, error = sync.combined(estimates)
    return Estimate(value, max(error, float(np.median([abs(e.value - value) for e in estimates]))))

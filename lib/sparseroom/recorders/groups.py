"""Tell cheaply, from a few glimpses, which channels share a start and a clock."""

from collections.abc import Sequence

import numpy as np

from sparseroom.arrays import UnknownArray
from sparseroom.audio import Recording
from sparseroom.limits import FS
from sparseroom.recorders.clock import ACOUSTIC, AGREEMENT, SWAY
from sparseroom.recorders.listening import FRAMES, HOP, PHRASE, PROMINENT, STFT, glimpses, heard
from sparseroom.spatial import synchronisation as sync
from sparseroom.spatial.synchronisation import Estimate

COHERENT = 0.5  # metres, beyond which reverberation tells no spacing
STEADY = 1.4  # by which that spacing varies among glimpses; tuned on simulated walks
LEAST_DRIFT = 1e-6  # about what talkers' movements feign in a glimpse of a true recording


def negligible_drift(seconds: float) -> float:
    """The sample-rate offset that in this time moves a delay no more than a talker's sway may."""
    return max(2 * SWAY / (FS * seconds), LEAST_DRIFT)


def is_drift(estimate: Estimate, seconds: float) -> bool:
    """Whether a sample-rate offset is sure, and matters in a recording of this length."""
    return abs(estimate.value) > max(AGREEMENT * estimate.error, negligible_drift(seconds))


def in_step_with(recording: Recording, leader: int, others: Sequence[int]) -> list[int]:
    """Those of some channels that hear what the leader does, at the same time and with no drift.

    On a healthy recording the first glimpse usually settles them all.
    """
    unsettled: dict[int, list[Estimate]] = {channel: [] for channel in others}
    for glimpse in glimpses(recording):
        if not unsettled:
            break
        for channel, drift in _drifts(glimpse, leader, [*unsettled]).items():
            unsettled[channel].append(drift)
            if abs(drift.value) + drift.error < negligible_drift(recording.seconds):
                del unsettled[channel]
    strays = {
        channel
        for channel, drifts in unsettled.items()
        if not drifts
        or (
            is_drift(_consensus(drifts), recording.seconds)
            and not _reverberation_stays(recording.select([leader, channel]))
        )
    }
    return [channel for channel in others if channel not in strays]


def _reverberation_stays(pair: Recording) -> bool:
    """Whether two microphones hear reverberation alike, and equally so throughout.

    A clock delays all that a channel hears. A walker delays only their own direct sound, so the
    spacing that the reverberation tells of stays as it is.
    """
    spacings = [UnknownArray.fit(heard(glimpse)).aperture for glimpse in glimpses(pair)]
    return max(spacings) < min(COHERENT, STEADY * min(spacings))


def glimpsed_drift(pair: Recording) -> float:
    """The median size of the drift between two channels, where they share sound."""
    sizes = [abs(d.value) for glimpse in glimpses(pair) for d in _drifts(glimpse, 0, [1]).values()]
    return float(np.median(sizes or np.inf))


def _drifts(glimpse: Recording, leader: int, others: list[int]) -> dict[int, Estimate]:
    """Of those channels that share sound with the leader, at an acoustic delay."""
    audio, drifts = heard(glimpse), {}
    reference = STFT.forward(audio[leader])
    for channel in others:
        other = STFT.forward(audio[channel])
        coherences = sync.coherence(reference, other, min(FRAMES, other.shape[1]))
        lags, heights = sync.delays(sync.pooled(coherences, min(PHRASE, coherences.shape[1])))
        if np.any((heights > PROMINENT) & (abs(lags) <= ACOUSTIC)):
            drifts[channel] = sync.sample_rate_offset(coherences, HOP, PHRASE)
    return drifts


def _consensus(estimates: list[Estimate]) -> Estimate:
    """A clock drifts alike in every glimpse, and a walker does not: the scatter counts as error."""
    values, errors = np.transpose(estimates)
    value = np.median(values)
    return Estimate(value, max(np.median(abs(values - value)), errors.min()))

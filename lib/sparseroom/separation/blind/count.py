"""Count talkers by the moments that each has to itself.

Summed over a whole recording, a loud talker's echo outweighs a quiet talker. Moment by moment it
does not: an echo is part of the wave that is heard from its talker, whereas every talker sometimes
speaks while the others draw breath.
"""

import numpy as np
from scipy import ndimage

from sparseroom.geometry import unit
from sparseroom.separation.blind.locate import MOMENT, Onsets, owners
from sparseroom.separation.blind.moments import principal_waves
from sparseroom.separation.odds import odds

CONVINCING = 0.02  # of the evidence in a good frame, below which a win does not count
LEAST_FRAMES = 6  # that a talker must win, which is about one short vowel ...
LEAST_SHARE = 0.01  # ... and this share of all frames, since chance wins grow with their number


def count_talkers(onsets: Onsets, ranked: np.ndarray) -> int:
    """How many of ``(places, 3)``, the likeliest first, win enough frames from those before."""
    evidence = onsets.evidence(ranked)
    convincing = max(CONVINCING * np.quantile(evidence.max(axis=1), 0.75), 1.0)
    needed = max(LEAST_FRAMES, LEAST_SHARE * onsets.length)
    for count in range(len(ranked)):
        own = owners(evidence[:, : count + 1])[:, :count]
        if np.sum(fresh_evidence(onsets, ranked[: count + 1], own) > convincing) < needed:
            return count
    return len(ranked)


def fresh_evidence(onsets: Onsets, places: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Each frame's log odds that the last place is heard, against the best other explanation.

    That may be diffuse sound, an earlier talker's direct wave, or the wave that prevails in that
    talker's ``own`` frames ``(frames, talkers)``, which takes in the first reflections.
    """
    W, points = onsets.whitened
    waves = unit(W @ onsets.array.steering(onsets.frequencies, places), axis=1).mT
    if own.any():
        waves = np.hstack([principal_waves(points, own[onsets.frames].mT), waves])
    ratios = odds(waves.conj() @ points, points.shape[1])  # (bins, waves, onsets)
    logs = np.log(0.5 + 0.5 * ratios[:, -1] / ratios[:, :-1].max(axis=1, initial=1))
    heard = points.any(axis=1)
    by_frame = np.bincount(onsets.frames[heard], logs[heard], onsets.length)
    return ndimage.uniform_filter1d(by_frame, MOMENT)

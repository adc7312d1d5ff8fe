"""Focus a rigid sphere on each talker, and even out its capsules' gains.

A near talker's wave is curved. At low frequencies that changes its steering vector by as much as a
neighbour's differs from it, and so does half a decibel of gain error. Either makes filters leak.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparseroom.limits import FS
from sparseroom.spatial.transforms import analyse
from sparseroom.spherical.rigid import RigidSphere
from sparseroom.stft import Stft

STFT = Stft(512)
BINS = np.unique(np.geomspace(4, 128, 30).astype(int))  # 125 to 4000 Hz
USUAL_DISTANCE = 2.5  # metres
DISTANCES = np.array([1000, 8, 4, 2.5, 2.1, 1.8, 1.5, 1.3, 1.1, 0.9, 0.75, 0.6, 0.5, 0.4, 0.3])


@dataclass(frozen=True, eq=False)
class Focus:
    """A sphere's model, tuned to one recording.

    Attributes:
        sphere: The array as it was described.
        directions: ``(talkers, 3)``.
        distances: In metres. They tune the filters, and are too rough to report.
        gains: One for each capsule.
    """

    sphere: RigidSphere
    directions: np.ndarray
    distances: np.ndarray
    gains: np.ndarray

    @classmethod
    def fit(cls, audio: np.ndarray, sphere: RigidSphere, directions: np.ndarray) -> Self:
        """Alternate between the gains and each talker's distance.

        With an unknown noise level in each bin, the likeliest model minimises the sum over the
        bins of log(power left unexplained).
        """
        tried = DISTANCES[2 * sphere.radius < DISTANCES]
        talkers = np.arange(len(directions))
        chosen = np.full(len(talkers), np.argmin(abs(tried - USUAL_DISTANCE)))
        gains = np.ones(len(audio))
        if 2 * len(talkers) > sphere.channels:  # too little is left unexplained to learn from
            return cls(sphere, directions, tried[chosen], gains)

        x = analyse(STFT, audio, BINS)
        C = (x @ x.conj().mT).astype(complex)
        frequencies = STFT.frequencies(FS)[BINS]
        options = np.array([sphere.steering(frequencies, directions, distance=d) for d in tried])

        def current() -> np.ndarray:
            return np.moveaxis(options[chosen, ..., talkers], 0, -1)

        for sweep in range(5):
            # Distances settle first, or the gains would mimic the tilt of a near talker's wave.
            for _ in range(4 * (sweep > 1)):
                gains *= _gain_corrections(C, gains[:, None] * current())
            for k in talkers:
                trials = gains[:, None] * np.where(talkers == k, options, current())
                chosen[k] = np.log(_left_over(C, np.linalg.qr(trials).Q)).sum(axis=1).argmin()
        return cls(sphere, directions, tried[chosen], gains / np.sqrt(np.mean(gains**2)))

    def steering(self, frequencies: np.ndarray) -> np.ndarray:
        """The talkers' steering vectors, ``(bins, channels, talkers)``."""
        pairs = zip(self.directions[:, None], self.distances, strict=True)
        waves = [self.sphere.steering(frequencies, u, distance=d) for u, d in pairs]
        return (self.gains[:, None] * np.concatenate(waves, axis=2)).astype(np.complex64)


def _left_over(C: np.ndarray, Q: np.ndarray) -> np.ndarray:
    """tr C - tr QᴴCQ: the power of each bin's covariance outside the span of Q."""
    total = np.einsum("fmm->f", C).real
    return abs(total - np.sum(Q.conj() * (C @ Q), axis=(-2, -1)).real) + 1e-5 * total + 1e-30


def _gain_corrections(C: np.ndarray, V: np.ndarray) -> np.ndarray:
    """The slope of what each capsule heard, x, against what the model says, QQᴴx."""
    Q = np.linalg.qr(V).Q
    weights = 1 / _left_over(C, Q)
    heard = weights @ np.linalg.vecdot(Q, C @ Q).real
    modelled = weights @ np.linalg.vecdot(Q, Q @ (Q.conj().mT @ C @ Q)).real
    return np.clip((heard + 1e-30) / (modelled + 1e-30), 0.7, 1.4)

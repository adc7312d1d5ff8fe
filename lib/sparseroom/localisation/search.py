"""How places are proposed, improved and compared: the steps that depend on what a place is."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from sparseroom.arrays import Array
from sparseroom.localisation.onsets import Onsets
from sparseroom.localisation.places import far_places, is_wide, least_shift, neighbours
from sparseroom.localisation.srp import SrpPhat


class Search(Protocol):
    """A way to look for sources."""

    @property
    def exhaustive(self) -> bool:
        """Whether the candidates cover every place, so that no loud talker can hide one."""

    def candidates(self, onsets: Onsets, weights: np.ndarray) -> np.ndarray:
        """Places worth testing, for onsets that count by ``weights`` ``(bins, onsets)``."""

    def climb(self, onsets: Onsets, place: np.ndarray, C: np.ndarray, step: float) -> np.ndarray:
        """A place that better fits the spatial covariance matrices C of a source's onsets."""

    def shift(self, first: np.ndarray, second: np.ndarray) -> float:
        """The metres, at least, that a talker must move from one place to the other."""


@dataclass(frozen=True, eq=False)
class InSpace:
    """The search round an array of known geometry, whose places are points.

    Attributes:
        array: The microphones.
        height: Of the talkers' mouths, if it is known. Only a wide array can use it.
    """

    array: Array
    height: float | None

    @property
    def exhaustive(self) -> bool:
        return not is_wide(self.array)

    def candidates(self, onsets: Onsets, weights: np.ndarray) -> np.ndarray:
        """All round a compact array, or the peaks of a wide one's SRP-PHAT."""
        if self.exhaustive:
            return far_places(self.array)
        return SrpPhat.of(onsets, weights).peaks(self.height)

    def climb(self, onsets: Onsets, place: np.ndarray, C: np.ndarray, step: float) -> np.ndarray:
        """Step to the neighbour with the highest response ``Σ aᴴ C a``, until there is none."""
        for _ in range(8):
            trials = neighbours(self.array, place, step, self.height is not None)
            a = onsets.waves(trials)
            responses = np.vecdot(a, a @ C.mT).real.sum(axis=0, dtype=float)
            if responses.max() <= (1 + 1e-6) * responses[len(trials) // 2]:
                break
            place = trials[responses.argmax()]
        return place

    def shift(self, first: np.ndarray, second: np.ndarray) -> float:
        return least_shift(self.array, first, second)

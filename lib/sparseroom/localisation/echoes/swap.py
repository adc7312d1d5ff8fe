"""Find two channels that were plugged in the wrong way round, once some talkers are found."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from sparseroom.acoustics.model import RoomModel
from sparseroom.localisation.echoes.observations import Observations

CLEARLY = 1.02  # times the log-likelihood of the channels as they are


def likeliest_swap(observed: Observations, model: RoomModel, positions: np.ndarray) -> list[int]:
    """Two channels that fit clearly better with their positions exchanged, or none."""
    atoms = observed.atoms(replace(model, gains=1.0), positions)

    def score(atoms: np.ndarray) -> float:
        return float(np.log(1 + observed.ratios(atoms).sum(axis=0)).mean(dtype=float))

    def exchanged(pair: list[int]) -> float:
        changed = atoms.copy()
        changed[:, pair] = atoms[:, pair[::-1]]
        return score(changed)

    best = max(map(list, combinations(range(len(model.mics)), 2)), key=exchanged)
    return best if exchanged(best) > CLEARLY * score(observed.atoms(model, positions)) else []

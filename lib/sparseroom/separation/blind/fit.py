"""How well the microphones' stated positions explain the talkers' waves."""

from itertools import combinations

import numpy as np

from sparseroom.geometry import unit
from sparseroom.separation.blind.direct import diffuse_whitener
from sparseroom.separation.blind.locate import Onsets, owners
from sparseroom.separation.blind.moments import power, principal_waves

HIGHEST = 5000.0  # Hz; above it, the microphones' own housings bend the waves
POOR = 0.3
TIE = 0.02
SWAP_GAIN = 0.03  # in fit; with the channels in order, every swap lowers it


def heard_waves(onsets: Onsets, own: np.ndarray) -> np.ndarray:
    """The phases ``(bins, channels, talkers)`` that prevail in each talker's own frames."""
    principal = principal_waves(unit(onsets.points, axis=1), own[onsets.frames].mT)
    return np.exp(1j * np.angle(principal.mT))


def fits_by_order(
    onsets: Onsets, places: np.ndarray, grid: np.ndarray, orders: list[np.ndarray]
) -> np.ndarray:
    """For each order of the channels, how like a direct wave the talkers' waves are, from 0 to 1.

    This is ``|aᴴh|²`` for the heard wave h and the best steering vector a among the places and the
    grid, averaged over bins and talkers, and scaled so that the 1/M of chance is 0.
    """
    own = owners(onsets.evidence(places))
    if not own.any():
        return np.zeros(len(orders))
    band = onsets.frequencies < HIGHEST
    frequencies, waves = onsets.frequencies[band], heard_waves(onsets, own)[band]
    W = diffuse_whitener(onsets.array.diffuse_covariance(frequencies))
    atoms = unit(W @ onsets.array.steering(frequencies, np.vstack([places, grid])), axis=1).conj()
    matches = [power(unit(W @ waves[:, order], axis=1).mT @ atoms).mean(axis=0) for order in orders]
    best = np.average(np.max(matches, axis=-1), axis=1, weights=own.sum(axis=0))
    chance = 1 / waves.shape[1]
    return np.clip((best - chance) / (1 - chance), 0, 1)


def judge(
    onsets: Onsets, places: np.ndarray, grid: np.ndarray, labels: np.ndarray
) -> tuple[float, tuple[str, ...]]:
    """The fit, and a note if it is poor or would be better with two channels swapped.

    Args:
        onsets: The recording's.
        places: The talkers', ``(talkers, 3)``.
        grid: Other places that they could have, if the channels were in another order.
        labels: The number by which the user knows each channel.
    """
    stated = np.arange(len(labels))
    swaps = list(combinations(stated, 2))
    orders = [np.select([stated == m, stated == n], [n, m], stated) for m, n in swaps]
    fit, *others = fits_by_order(onsets, places, grid, [stated, *orders]).tolist()
    if max(others) > fit + SWAP_GAIN:
        # In a symmetric array, two swaps may mend it equally well, one into its mirror image.
        best = [swaps[i] for i in np.flatnonzero(np.array(others) > max(others) - TIE)]
        named = ", or ".join(f"{labels[m]} and {labels[n]}" for m, n in best)
        return fit, (
            f"the fit would rise from {fit:.2f} to {max(others):.2f} if channels {named} "
            "were swapped; check that the positions are in the channels' order",
        )
    if fit < POOR:
        return fit, (
            f"the talkers' direct sound fits the positions poorly ({fit:.2f}), so the directions "
            "are doubtful; check the positions' units, and that no channels are swapped",
        )
    return fit, ()

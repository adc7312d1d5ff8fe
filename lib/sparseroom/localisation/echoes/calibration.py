"""Calibrate the room from the speech: its walls, the microphones and the talkers, all at once.

The likelihood has a peak every wavelength. So the fit starts in the bass, where a tape measure is
within the right one, and each doubling of the band starts from the fit to the band before.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from sparseroom.acoustics.gradient import Parameters, backward, model_of, parameters_of
from sparseroom.acoustics.model import RoomModel
from sparseroom.geometry import distances
from sparseroom.localisation.echoes.observations import Observations
from sparseroom.localisation.echoes.search import ORDER, thinned

# The prior's standard deviations. Lengths are in metres, and the others are shares.
SIZE_ERROR, MIC_ERROR, TALKER_ERROR = 0.025, 0.01, 0.04  # what a tape measure and the search leave
SPACING_ERROR = 0.05  # neighbouring microphones are measured from each other
REFLECTION_ERROR, GAIN_ERROR, SPEED_ERROR = 0.2, 0.15, 0.01
# Tuned on simulated rooms, bare and furnished.
INDEPENDENT = 0.1  # the share of the observations that counts as independent
MOST_STEPS = 8  # of L-BFGS, in each band
NUDGE = 0.002  # of a standard deviation, for finite differences


class Band(NamedTuple):
    """A stage of the fit: its top frequency, concentration ξ, reflection order and most bins."""

    highest: float
    concentration: float
    order: int
    bins: int


BANDS = (
    Band(400, 0.8, 8, 256),
    Band(800, 0.8, 8, 512),
    Band(1600, 0.85, 8, 512),
    Band(3200, 0.9, 10, 512),
    Band(7000, 0.99, 15, 2048),
)


class Calibration(NamedTuple):
    """The fitted room and talkers ``(talkers, 3)``, and the standard error of every number."""

    model: RoomModel
    positions: np.ndarray
    errors: Parameters


def calibrate(
    observed: Observations,
    stated: RoomModel,
    start: RoomModel,
    positions: np.ndarray,
    bands: Sequence[Band] = BANDS,
) -> Calibration:
    """The likeliest room and talkers, with the ``stated`` room and these positions as a prior."""
    prior, fitted = parameters_of(stated, positions), parameters_of(start, positions)
    covariance = prior_covariance(prior)
    precision, nudges = np.linalg.inv(covariance), NUDGE * np.sqrt(np.diag(covariance))
    for band in bands:
        heard = thinned(observed, band.highest, band.bins)
        information = INDEPENDENT * fisher_information(heard, fitted, nudges, band)
        covariance = np.linalg.inv(precision + information)
        fitted = ascend(heard, band, fitted, prior, precision, np.linalg.cholesky(covariance))
    # Only the gains' ratios are heard, and no wall gives back more than it gets.
    fitted = fitted._replace(
        log_gains=fitted.log_gains - fitted.log_gains.mean(),
        log_reflections=np.minimum(fitted.log_reflections, 0),
    )
    errors = prior.shaped(np.sqrt(np.diag(covariance)))
    return Calibration(model_of(fitted), fitted.points.clip(0, fitted.size), errors)


def prior_covariance(stated: Parameters) -> np.ndarray:
    """Each number errs alone, except that the microphones can also all be out together."""
    spacing = np.sort(distances(stated.mics, stated.mics))[:, 1]
    mics = MIC_ERROR**2 + np.diag(np.minimum(MIC_ERROR, SPACING_ERROR * spacing) ** 2)
    errors = [SIZE_ERROR, REFLECTION_ERROR, SPEED_ERROR, GAIN_ERROR]
    alone = np.repeat(errors, [part.size for part in stated[:4]])
    talkers = TALKER_ERROR**2 * np.eye(stated.points.size)
    return block_diag(np.diag(alone**2), np.kron(mics, np.eye(3)), talkers)


def ascend(
    observed: Observations,
    band: Band,
    start: Parameters,
    prior: Parameters,
    precision: np.ndarray,
    axes: np.ndarray,
) -> Parameters:
    """Climb the log-posterior by L-BFGS, along ``axes`` that make its peak nearly round."""

    def cost(move: np.ndarray) -> tuple[float, np.ndarray]:
        trial = start.flat() + axes @ move
        value, slopes = log_likelihood(observed, start.shaped(trial), band)
        pull = precision @ (trial - prior.flat())
        gradient = pull - INDEPENDENT * slopes.flat()
        return pull @ (trial - prior.flat()) / 2 - INDEPENDENT * value, gradient @ axes

    options = {"maxiter": MOST_STEPS, "gtol": 0.1}
    best = minimize(cost, np.zeros(len(axes)), jac=True, method="L-BFGS-B", options=options)
    return start.shaped(start.flat() + axes @ best.x)


def log_likelihood(
    observed: Observations, parameters: Parameters, band: Band
) -> tuple[float, Parameters]:
    """``Σ log(1 + Σₙ LRₙ)`` over the observations, and its gradient."""
    model, x, xi = model_of(parameters), observed.vectors, np.float32(band.concentration)
    H = model.transfer(parameters.points, observed.spacing, observed.bins.max() + 1, band.order)
    lengths = np.linalg.norm(H[observed.bins], axis=1, keepdims=True)
    a = H[observed.bins] / lengths
    products = observed.products(a)
    logs, shares = mixture(products, x.shape[1], xi)

    by_atom = x @ (shares * products / (1 - xi * abs(products) ** 2)).conj().mT
    by_atom *= 2 * x.shape[1] * xi
    slopes = np.zeros_like(H)
    slopes[observed.bins] = (
        by_atom - a * np.sum(a.conj() * by_atom, axis=1, keepdims=True).real
    ) / lengths
    gradient = backward(model, parameters.points, slopes, observed.spacing, band.order)
    return float(logs.sum(dtype=float)), gradient


def mixture(products: np.ndarray, mics: int, xi: np.floating) -> tuple[np.ndarray, np.ndarray]:
    """Each observation's ``log(1 + Σₙ LRₙ)``, and the probability that it is each talker's."""
    log_ratios = np.log(1 - xi) - mics * np.log(1 - xi * abs(products) ** 2)
    largest = log_ratios.max(axis=1, keepdims=True, initial=0)  # or many microphones overflow
    ratios = np.exp(log_ratios - largest)
    total = np.exp(-largest) + ratios.sum(axis=1, keepdims=True)
    return largest + np.log(total), ratios / total


def fisher_information(
    observed: Observations, parameters: Parameters, nudges: np.ndarray, band: Band
) -> np.ndarray:
    """The sum of g gᵀ, where g is the gradient of one observation's log-likelihood.

    It is estimated from a few of the bins, and from the early echoes.
    """
    few, xi = thinned(observed, band.highest, 64), np.float32(band.concentration)

    def logs(flat: np.ndarray) -> np.ndarray:
        trial = parameters.shaped(flat)
        atoms = few.atoms(model_of(trial), trial.points, ORDER)
        return mixture(few.products(atoms), len(trial.mics), xi)[0].ravel()

    nudged = np.array([*map(logs, parameters.flat() + np.diag(nudges))])
    gradients = (nudged - logs(parameters.flat())) / nudges[:, None]
    # Stretching every length and the speed of sound alike changes nothing. Differences are too
    # rough to show that, so the speed's gradient is taken from the others.
    speed = parameters.size.size + parameters.log_reflections.size
    lengths = parameters._replace(
        log_reflections=np.zeros(6), log_speed=np.zeros(1), log_gains=0 * parameters.log_gains
    )
    gradients[speed] = -lengths.flat() @ gradients
    return gradients @ gradients.T * len(observed.bins) / len(few.bins)

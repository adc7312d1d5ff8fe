"""MSBL: sparse Bayesian learning in which a block's coefficients are independent."""

from functools import partial

import numpy as np

from sparseroom.solvers.batch import Batch
from sparseroom.solvers.checks import check_share
from sparseroom.solvers.driver import Solution, solve
from sparseroom.solvers.evidence import Model, evidence_steps
from sparseroom.solvers.structures import Structure


def msbl(
    dictionary: np.ndarray,
    observed: np.ndarray,
    structure: Structure | None = None,
    *,
    lam: float = 0.01,
    iterations: int = 30,
    tolerance: float = 1e-3,
) -> Solution:
    """Give atom g the variance γ_g, fit γ to the block, and return the posterior mean.

    Each frame of X is Gaussian with covariance C = Φ diag(γ) Φᴴ + σ²I. The cost is the
    negative log evidence, and S = diag(γ) ΦᴴC⁻¹X (eq. 17 of Asaei et al.).
    The arguments that are not listed are those of ``l1l2``.

    Args:
        lam: The noise variance σ², as a share of the block's mean power.
    """
    check_share("lam", lam)
    steps = partial(evidence_steps, rewrite=independent, beta=0.0, lam=lam)
    return solve(steps, dictionary, observed, structure, iterations, tolerance)


def independent(batch: Batch, beta: np.ndarray) -> Model:
    """With no correlation there is nothing to rewrite."""
    return Model(batch, batch.coefficients)

"""L1L2: the group lasso, solved by reweighted least squares."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sparseroom.solvers.batch import Batch, inner
from sparseroom.solvers.checks import check_share
from sparseroom.solvers.driver import Solution, Step, solve
from sparseroom.solvers.structures import Structure

FLOOR = 1e-12  # a weight of exactly zero could never grow again


def l1l2(
    dictionary: np.ndarray,
    observed: np.ndarray,
    structure: Structure | None = None,
    *,
    lam: float = 0.01,
    iterations: int = 100,
    tolerance: float = 5e-4,
) -> Solution:
    """In each block, minimise Σ_g ‖S_g‖ + ‖X - ΦS‖² / 2λ (eq. 13 of Asaei et al., penalised).

    Args:
        dictionary: Φ, ``(..., mics, atoms)``. The cost is that of atoms scaled to length one.
        observed: X, ``(..., mics, frames)``.
        structure: The blocks. By default all the frames of a bin make one block.
        lam: λ as a share of the block's λ_max, the least λ that gives S = 0.
            Zero gives the paper's constrained form, X = ΦS.
        iterations: The most to run.
        tolerance: Stop when an iteration changes the cost by less than this share.
    """
    check_share("lam", lam)
    steps = partial(l1l2_steps, lam=lam)
    return solve(steps, dictionary, observed, structure, iterations, tolerance)


def l1l2_steps(batch: Batch, lam: float) -> Iterator[Step]:
    """Since ‖s‖ = min over γ of (‖s‖²/γ + γ) / 2, alternate between S and the weights γ."""
    matches = np.sqrt(batch.correlations(batch.observed))
    penalty = lam * matches.max(axis=0)  # λ
    gamma = matches**4 * (lam < 1)  # from λ_max upwards, S = 0
    momentum = np.ones_like(gamma)
    while True:
        dual = batch.covariance(gamma, penalty).solve(batch.observed)  # Y = (X - ΦS) / λ
        pull = np.sqrt(batch.correlations(dual))  # ‖φᴴY‖: at the optimum, 1 for an active atom
        norms = gamma * pull  # ‖S_g‖, since S = diag(γ) ΦᴴY
        cost = norms.sum(axis=0) + penalty / 2 * inner(dual, dual)
        yield Step(cost, partial(batch.coefficients, gamma, dual))
        gamma = norms * momentum + FLOOR * (lam < 1)
        momentum = np.sqrt(momentum * pull)  # keep going the way that γ has been moving

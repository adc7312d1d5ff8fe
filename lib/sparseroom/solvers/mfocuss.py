"""M-FOCUSS: reweighted least squares for a penalty sparser than L1L2."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sparseroom.arguments import as_number
from sparseroom.errors import InputError
from sparseroom.solvers.batch import Batch, inner
from sparseroom.solvers.checks import check_share
from sparseroom.solvers.driver import Solution, Step, solve
from sparseroom.solvers.structures import Structure

FLOOR = 1e-16  # added to each row's energy, so that its logarithm exists


def mfocuss(
    dictionary: np.ndarray,
    observed: np.ndarray,
    structure: Structure | None = None,
    *,
    p: float = 0.8,
    lam: float = 0.01,
    iterations: int = 100,
    tolerance: float = 1e-3,
) -> Solution:
    """In each block, descend ‖X - ΦS‖² + λ Σ_g ‖S_g‖ᵖ (eq. 14 and 15 of Asaei et al.).

    The arguments that are not listed are those of ``l1l2``.

    Args:
        p: Above 0 and at most 2. Smaller is sparser; below 1 the cost has local minima.
        lam: λ, for a block scaled to energy one. Zero asks for X = ΦS.
    """
    check_share("lam", lam)
    if not 0 < as_number("p", p) <= 2:
        raise InputError(f"p is {p:g}; give a value above 0 and at most 2, such as 0.8")
    steps = partial(mfocuss_steps, p=p, lam=lam)
    return solve(steps, dictionary, observed, structure, iterations, tolerance)


def mfocuss_steps(batch: Batch, p: float, lam: float) -> Iterator[Step]:
    """Replace each ‖S_g‖ᵖ by the parabola that touches it from above, and minimise that."""
    loading = max(lam * p / 2, batch.tiny)
    gamma = np.ones_like(batch.correlations(batch.observed))  # the minimum-norm solution first
    while True:
        dual = batch.covariance(gamma, loading).solve(batch.observed)  # Y = (X - ΦS) / loading
        energy = gamma**2 * batch.correlations(dual) + FLOOR  # ‖S_g‖², since S = diag(γ) ΦᴴY
        diversity = np.exp(p / 2 * np.log(energy))  # ‖S_g‖ᵖ
        cost = loading**2 * inner(dual, dual) + 2 * loading / p * diversity.sum(axis=0)
        yield Step(cost, partial(batch.coefficients, gamma, dual))
        gamma = energy / diversity  # ‖S_g‖^(2 - p)

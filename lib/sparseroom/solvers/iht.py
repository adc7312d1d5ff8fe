"""Iterative hard thresholding: step down the gradient, then keep only the strongest atoms."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sparseroom.solvers.batch import Batch, inner
from sparseroom.solvers.checks import as_problem, as_sparsity
from sparseroom.solvers.driver import Solution, Step, solve
from sparseroom.solvers.rows import keep_strongest
from sparseroom.solvers.structures import Structure


def iht(
    dictionary: np.ndarray,
    observed: np.ndarray,
    structure: Structure | None = None,
    *,
    sparsity: int = 2,
    iterations: int = 30,
    tolerance: float = 1e-3,
) -> Solution:
    """In each block, descend ‖X - ΦS‖² with at most ``sparsity`` atoms (eq. 12 of Asaei et al.).

    The arguments that are not listed are those of ``l1l2``.

    Args:
        sparsity: How many atoms a block may use.
    """
    dictionary, observed = as_problem(dictionary, observed)
    sparsity = as_sparsity(sparsity, dictionary)
    steps = partial(iht_steps, sparsity=sparsity)
    return solve(steps, dictionary, observed, structure, iterations, tolerance)


def iht_steps(batch: Batch, sparsity: int) -> Iterator[Step]:
    """S ← keep(V + κ Φᴴ(X - ΦV)), where V runs ahead of S by Nesterov's momentum.

    Each block finds its own step κ: longer after a success, shorter after a failure.
    S and V are nearly all zero, so only their few other rows are stored.
    """
    ahead = current = 0 * keep_strongest(batch.match(batch.observed), sparsity)
    residual_ahead = residual = batch.observed
    cost = inner(residual, residual)
    kappa, streak = np.full_like(cost, 1 / sparsity), np.zeros_like(cost)
    while True:
        proposal = keep_strongest(ahead.add_to(batch.match(kappa * residual_ahead)), sparsity)
        left = batch.observed - batch.mix(proposal)
        better = inner(left, left) < cost * (1 - batch.tiny)  # by more than rounding
        proposal, left = proposal.where(better, current), np.where(better, left, residual)
        cost = inner(left, left)
        yield Step(cost, proposal.full, retrying=bool(np.any(~better & (kappa > 0.1 / sparsity))))
        kappa, streak = np.where(better, 1.5 * kappa, kappa / 2), better * (streak + 1)
        momentum = streak / (streak + 3)
        ahead, current = proposal + momentum * (proposal - current), proposal
        residual_ahead, residual = left + momentum * (left - residual), left

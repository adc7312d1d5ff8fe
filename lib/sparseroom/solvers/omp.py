"""Orthogonal matching pursuit: take the atom that best matches what is left, and refit."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from sparseroom.solvers.batch import Batch, inner
from sparseroom.solvers.checks import as_problem, as_sparsity, check_share
from sparseroom.solvers.driver import Solution, Step, solve
from sparseroom.solvers.structures import Structure


def omp(
    dictionary: np.ndarray,
    observed: np.ndarray,
    structure: Structure | None = None,
    *,
    sparsity: int = 2,
    lam: float = 0.0,
) -> Solution:
    """In each block, greedily reduce ‖X - ΦS‖² with ``sparsity`` atoms.

    The arguments that are not listed are those of ``l1l2``.

    Args:
        sparsity: How many atoms a block may use.
        lam: A ridge λ‖S‖² on the refit, which tames atoms that are nearly parallel.
    """
    check_share("lam", lam)
    dictionary, observed = as_problem(dictionary, observed)
    sparsity = as_sparsity(sparsity, dictionary)
    return solve(
        lambda batch: islice(omp_steps(batch, lam), sparsity),
        dictionary, observed, structure, sparsity + 1, tolerance=0,
    )  # fmt: skip


def omp_steps(batch: Batch, lam: float) -> Iterator[Step]:
    """Least squares on a support is the weighted solution with γ = 1 on it and 0 elsewhere."""
    loading = max(lam, batch.tiny**0.5 / 10)  # with less, rounding would swamp the fit
    scores = batch.correlations(batch.observed)
    support = np.zeros_like(scores)
    while True:
        support = support.copy()
        best = np.argmax(scores - support * (1 + scores), axis=0)  # among the atoms not yet taken
        np.put_along_axis(support, best[None], 1, axis=0)
        dual = batch.covariance(support, loading).solve(batch.observed)
        residual = loading * dual  # X - ΦS
        yield Step(inner(residual, residual), partial(batch.coefficients, support, dual))
        scores = batch.correlations(residual)

"""Coefficients kept as a few rows behave as the full arrays do."""

import numpy as np
import pytest

from sparseroom.solvers.batch import Batch
from sparseroom.solvers.rows import keep_strongest

ATOMS, FRAMES, BINS, GROUPS, TIMES = 5, 2, 3, 4, 7


def normal(seed, *shape):
    return np.random.default_rng(seed).standard_normal((*shape, 2)).view(complex)[..., 0].copy()


def coefficients(seed):
    return normal(seed, ATOMS, FRAMES, BINS, GROUPS, TIMES)


@pytest.mark.parametrize("sparsity", [1, 3, ATOMS])
def test_the_strongest_rows_of_each_block_are_kept(sparsity):
    full = coefficients(0)
    energy = np.sum(abs(full) ** 2, axis=(1, 2), keepdims=True)
    kept = energy >= np.sort(energy, axis=0)[-sparsity]
    np.testing.assert_array_equal(keep_strongest(full, sparsity).full(), full * kept)


def test_arithmetic_holds_where_the_supports_overlap():
    first, second = (keep_strongest(coefficients(seed), 3) for seed in (1, 2))  # 3 + 3 > ATOMS
    weight = normal(3, GROUPS, TIMES).real
    A, B = first.full(), second.full()
    np.testing.assert_allclose((first + weight * (first - second)).full(), A + weight * (A - B))
    np.testing.assert_array_equal(
        first.where(weight > 0, second).full(), np.where(weight > 0, A, B)
    )


def test_mixing_gives_each_bin_its_own_atoms():
    atoms, rows = normal(4, 6, BINS, GROUPS, ATOMS), keep_strongest(coefficients(5), 2)
    batch = Batch.of(atoms, normal(6, 6, FRAMES, BINS, GROUPS, TIMES), np.zeros((GROUPS, BINS)))
    np.testing.assert_allclose(batch.mix(rows), np.einsum("mbga,afbgt->mfbgt", atoms, rows.full()))

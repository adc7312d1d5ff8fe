import numpy as np
import pytest

from sparseroom import InputError, Setup, metrics, separate
from sparseroom.acoustics import Room
from sparseroom.separation.single_pass import structure_named
from sparseroom.solvers import SOLVERS, Bins, Frames, bsbl, mfocuss, omp

RAGGED = [[1.0, 2.0, 3.0], [1.0, 2.0]]
PAIR = Setup(array={"positions": [[0, 0, 0], [0.1, 0, 0]]})
ATOMS, DATA = np.eye(3), np.arange(12.0).reshape(3, 4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: separate(RAGGED, 16000, PAIR), "rows of audio differ"),
        (lambda: separate([["a"], ["b"]], 16000, PAIR), "real numbers"),
        (lambda: separate(np.ones((2, 9)), "fast", PAIR), "sample rate"),
        (lambda: separate(np.ones((2, 9)), np.nan, PAIR), "sample rate is nan"),
        (lambda: Setup(array={"positions": RAGGED}), "one row"),
        (lambda: Setup(array={"positions": [np.zeros(3), np.array(1.0)]}), "one row"),
        (lambda: Setup(array={"positions": [[0, 0, [0]], [1, 1, 1]]}), "number"),
        (lambda: Room(RAGGED, 0.3), "rows of size differ"),
        (lambda: metrics.score(RAGGED, RAGGED, 16000), "rows of references differ"),
        (lambda: bsbl(ATOMS, DATA, beta=RAGGED), "rows of beta differ"),
        (lambda: mfocuss(ATOMS, DATA, p=[0.5, 1]), "p is a list"),
        (lambda: mfocuss(ATOMS, DATA, lam="0.1"), "lam"),
        (lambda: mfocuss(ATOMS, DATA, iterations=2.5), "whole number"),
        (lambda: omp(np.ones((2, 3, 3)), np.ones((5, 3, 4))), "does not fit"),
        (lambda: structure_named("frames", 2.5), "whole number"),
        (lambda: structure_named("bins", "2"), "block size"),
    ],
)
def test_a_bad_argument_is_refused_by_name(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("solver", SOLVERS.values())
def test_every_solver_refuses_ragged_data(solver):
    with pytest.raises(InputError, match="rows of observed differ"):
        solver(ATOMS, RAGGED)


@pytest.mark.parametrize(("name", "kind"), [("frames", Frames), ("bins", Bins)])
def test_a_whole_number_may_be_written_with_a_point(name, kind):
    expected = omp(ATOMS, DATA, kind(2), sparsity=2).coefficients
    for structure in structure_named(name, 2.0), kind(2.0):
        found = omp(ATOMS, DATA, structure, sparsity=2.0).coefficients
        np.testing.assert_array_equal(found, expected)

"""Many small Hermitian matrices at once: the leading axes are the matrix, the rest the batch."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparseroom import kernels


def _flat(matrices: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(matrices).reshape(*matrices.shape[:2], -1)


def outer(vectors: np.ndarray) -> np.ndarray:
    """V Vᴴ, packed as Re + Im: complex ``(rows, columns, ...)`` to real ``(rows, rows, ...)``."""
    rows, _, *batch = vectors.shape
    return kernels.packed_outer(_flat(vectors)).reshape(rows, rows, *batch)


@dataclass(frozen=True)
class Cholesky:
    """The factorised matrices C = Q + loading·I."""

    factor: np.ndarray  # as the kernels hold it, with the batch on one axis
    batch: tuple[int, ...]

    @classmethod
    def of(cls, packed: np.ndarray, loading: np.ndarray | float) -> Self:
        """Factorise packed matrices ``(rows, rows, ...)``; ``loading`` broadcasts to the batch."""
        loadings = np.full(packed.shape[2:], loading, packed.dtype)
        return cls(kernels.cholesky(_flat(packed), loadings.ravel()), loadings.shape)

    def solve(self, right: np.ndarray) -> np.ndarray:
        """C⁻¹ right, for ``right`` of shape ``(rows, columns, ...)``."""
        right = np.asarray(right, np.promote_types(self.factor.dtype, np.complex64))
        return kernels.solve(self.factor, _flat(right)).reshape(right.shape)

    def inverse(self) -> np.ndarray:
        """C⁻¹, packed."""
        return kernels.packed_inverse(self.factor).reshape(self.factor.shape[:2] + self.batch)

    def log_determinant(self) -> np.ndarray:
        """log det C."""
        reciprocals = self.factor[:, :, 0].diagonal().T  # (rows, problems)
        return -2 * np.log(reciprocals).sum(axis=0).reshape(self.batch)

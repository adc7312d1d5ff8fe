import numpy as np
from numba.core import caching

from sparseroom.kernels import kernel


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    def read_only(_locator):
        raise PermissionError

    def total(values):
        return values.sum()

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", read_only)
    assert kernel(total)(np.arange(4.0)) == 6

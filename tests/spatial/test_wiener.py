from importlib import import_module

import numpy as np

wiener = import_module("sparseroom.spatial.wiener")  # the attribute of that name is the function


def normal(rng, *shape):
    return rng.standard_normal(shape) + 1j * rng.standard_normal(shape)


def test_a_wiener_round_is_the_posterior_mean(monkeypatch):
    monkeypatch.setattr(wiener, "SMOOTHING", 0)
    monkeypatch.setattr(wiener, "FLOOR", 0)
    rng = np.random.default_rng(0)
    A, x = normal(rng, 1, 3, 4), normal(rng, 1, 3, 1)
    prior = np.diag(abs(wiener.least_squares(A, x)[0, :, 0]) ** 2)
    mean = prior @ A.conj().mT @ np.linalg.solve(A @ prior @ A.conj().mT + 0.5 * np.eye(3), x)
    np.testing.assert_allclose(wiener.wiener(A, x, np.full((1, 1), 0.5), rounds=1), mean, atol=1e-3)

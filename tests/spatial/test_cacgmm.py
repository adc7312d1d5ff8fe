import numpy as np

from sparseroom.spatial import CACGMM


def gaussian(rng, *shape):
    return (rng.standard_normal(shape) + 1j * rng.standard_normal(shape)).astype(np.complex64)


def test_masks_learn_three_waves_on_two_channels_from_a_poor_start():
    rng = np.random.default_rng(4)
    waves = np.array([[1, 1, 1], np.exp(2j * np.pi * np.arange(3) / 3)], np.complex64)
    labels = rng.integers(3, size=600)
    spectra = waves[:, labels] * gaussian(rng, 8, 1, 600) + 0.03 * gaussian(rng, 8, 2, 600)
    hinted = np.where(rng.random(600) < 0.4, labels, rng.integers(3, size=600))
    start = np.tile(0.1 + 0.7 * np.eye(3, dtype=np.float32)[:, hinted], (8, 1, 1))
    model, _ = CACGMM.fit(spectra, start, iterations=20)
    assert np.mean(model.predict(spectra).argmax(axis=1) == labels) > 0.97


def test_adaptation_moves_a_class_to_its_new_wave_and_leaves_a_silent_one():
    rng = np.random.default_rng(5)
    model = CACGMM(np.tile(np.eye(2, dtype=complex) / 2, (3, 2, 1, 1)))
    spectra = np.array([[1], [1j]], np.complex64) * gaussian(rng, 3, 1, 500)
    weights = np.tile(np.array([[1], [0]], np.float32), (3, 1, 500))
    heard, silent = model.adapted(
        spectra, weights / model.evaluate(spectra)[1], prior=5
    ).covariances[0]
    np.testing.assert_allclose(heard, [[0.5, -0.5j], [0.5j, 0.5]], atol=0.01)
    np.testing.assert_allclose(silent, np.eye(2) / 2, atol=1e-6)

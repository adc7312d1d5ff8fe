import numpy as np
import pytest

from sparseroom import speech
from sparseroom.acoustics import add_noise, convolve, impulse_responses
from sparseroom.acoustics.simulate import add_scatter
from sparseroom.experiments.scenes import RUNNING_TALKERS, running_scene
from sparseroom.metrics import score
from sparseroom.recordings import measured_room
from sparseroom.separation import wideband
from sparseroom.separation.wideband.learning import Cells, denoise
from sparseroom.separation.wideband.misfit import Band
from sparseroom.separation.wideband.slices import Slices


def gaussian(rng, *shape):
    return (rng.standard_normal(shape) + 1j * rng.standard_normal(shape)) / np.sqrt(2)


@pytest.mark.parametrize(("scatter", "least_gain"), [(-np.inf, -1), (-15, 6)])
def test_learning_mends_inexact_responses_and_leaves_exact_ones_alone(scatter, least_gain):
    scene, rng = running_scene(seconds=3), np.random.default_rng(0)
    bare = impulse_responses(scene.room, scene.sources, scene.mics, speech.FS)
    audio = add_noise(convolve(add_scatter(bare, scatter, 0.2, speech.FS, rng), scene.dry), 30, rng)
    before, after = (
        score(scene.dry, wideband(audio / audio.std(), bare, updates=n), speech.FS).sir.mean()
        for n in (0, 10)
    )
    assert after > before + least_gain


def test_cells_hold_a_short_response_whole():
    taps = np.zeros((2, 3, 8 * 40), complex)
    taps[..., np.r_[-5:30]] = gaussian(np.random.default_rng(0), 2, 3, 35)
    cells, transfer = Cells(taps.shape, hop=40), np.fft.fft(taps)
    np.testing.assert_allclose(cells.inverse(cells.forward(transfer)), transfer, atol=1e-4)


def test_denoising_keeps_planted_cells_and_drops_the_rest():
    rng, planted = np.random.default_rng(0), np.zeros((20, 6, 200), complex)
    planted[..., 10:20] = 6 * gaussian(rng, 20, 6, 10)
    planted[..., 100:104] = 1.5  # shared, and too weak to see in any one response
    step = planted + gaussian(rng, *planted.shape)
    kept = denoise(step, step)
    assert np.mean(abs(kept - planted) ** 2) < 0.08
    assert kept[..., 101:103].real.mean() == pytest.approx(1.5, rel=0.15)
    assert not kept[..., 30:90].any()


def test_an_error_as_coherent_as_the_recording_is_whitened():
    rng = np.random.default_rng(0)
    x = np.array([[1, 0], [0.9, np.sqrt(0.19)]]) @ gaussian(rng, 2, 12 * 500)
    band = Band(x, np.zeros(12), Slices(500))
    _, white = band.whitened(gaussian(rng, 2, 2, 12 * 500), error=0.5)
    np.testing.assert_allclose(np.cov(white), np.eye(2), atol=0.06)


def test_learning_does_no_harm_to_measured_responses_that_are_empty_in_the_bass():
    responses, dry = measured_room().responses, speech.talkers(RUNNING_TALKERS[:4], 2.5)
    audio = add_noise(convolve(responses, dry), 30, np.random.default_rng(0))
    before, after = (
        score(dry, wideband(audio / audio.std(), responses, updates=n), speech.FS).sir.mean()
        for n in (0, 10)
    )
    assert after > max(before - 1, 20)

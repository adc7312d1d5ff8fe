import numpy as np
import pytest

from sparseroom.acoustics import RoomModel
from sparseroom.acoustics.gradient import parameters_of
from sparseroom.localisation.echoes.calibration import Band, calibrate, log_likelihood, mixture
from sparseroom.localisation.echoes.observations import Observations
from sparseroom.localisation.echoes.search import thinned
from sparseroom.spatial import likelihood_ratio

GAINS = np.array([1.4, 1 / 1.4, 1.1, 1 / 1.1])


@pytest.fixture(scope="module")
def fitted(taped):
    heard = Observations.of(np.float32(GAINS[:, None] * taped.audio), size=8192, frames=24)
    stated = RoomModel(taped.setup.shoebox(), taped.mics)
    slips = np.random.default_rng(0).normal(0, 0.015, taped.sources.shape)
    return calibrate(heard, stated, stated, taped.sources + slips)


def test_the_lengths_are_found_to_a_millimetre_but_for_their_common_scale(taped, fitted):
    model, scale = fitted.model, 343 / fitted.model.room.speed_of_sound
    assert abs(taped.mics - taped.truth.mics).max() > 0.01
    assert scale == pytest.approx(1, abs=0.005)
    np.testing.assert_allclose(scale * np.array(model.room.size), taped.room.size, atol=0.001)
    np.testing.assert_allclose(scale * model.mics, taped.truth.mics, atol=0.002)
    np.testing.assert_allclose(scale * fitted.positions, taped.sources, atol=0.004)


def test_each_walls_reflection_and_each_channels_gain_is_found(taped, fitted):
    assert np.ptp(taped.truth.reflections) > 0.15
    np.testing.assert_allclose(fitted.model.reflections, taped.truth.reflections, atol=0.04)
    np.testing.assert_allclose(fitted.model.gains, GAINS, rtol=0.03)


def test_the_truth_lies_within_the_stated_errors_which_are_less_than_the_tapes(taped, fitted):
    truth = parameters_of(taped.truth, taped.sources)._replace(log_gains=np.log(GAINS))
    misses = (parameters_of(*fitted[:2]).flat() - truth.flat()) / fitted.errors.flat()
    assert abs(misses).max() < 4 and np.sqrt(np.mean(misses**2)) > 0.2
    assert fitted.errors.size.max() < 0.015 and fitted.errors.mics.max() < 0.01


def test_the_likelihoods_gradient_is_its_slope(taped, observed):
    band, heard = Band(1000, 0.85, 4, 0), thinned(observed, 1000)
    start = parameters_of(RoomModel(taped.setup.shoebox(), taped.mics), taped.sources)
    gradient = log_likelihood(heard, start, band)[1].flat()
    step = 3e-4 * gradient / np.linalg.norm(gradient)
    up, down = (
        log_likelihood(heard, start.shaped(start.flat() + s), band)[0] for s in (step, -step)
    )
    assert (up - down) / 2 == pytest.approx(gradient @ step, rel=0.03)


def test_the_mixture_is_that_of_the_likelihood_ratios_and_never_overflows():
    products = np.random.default_rng(0).uniform(0, 1, (5, 3, 7)).astype(np.complex64)
    logs, _ = mixture(products, 4, np.float32(0.85))
    expected = np.log(1 + likelihood_ratio(products, 4).sum(axis=1))
    np.testing.assert_allclose(logs[:, 0], expected, rtol=1e-4)
    assert np.isfinite(mixture(products, 128, np.float32(0.99))[0]).all()

"""The sine sweep, against planted responses and a planted nonlinearity."""

import doctest

import numpy as np
import pytest
from scipy import signal

from sparseroom import InputError
from sparseroom.acoustics import Sweep
from sparseroom.acoustics import sweep as module

FS, TAPS = 16000, 1000
SWEEP = Sweep(2.0, FS, 31.25, 8000)  # eight octaves, of a quarter of a second each


def planted(shape=(), top=6000):
    """Decaying noise, within the sweep's band."""
    noise = np.random.default_rng(0).standard_normal((*shape, 600)) * np.exp(-np.arange(600) / 150)
    band = signal.firwin(TAPS - 599, [200, top], pass_zero=False, fs=FS, window="blackman")
    return np.apply_along_axis(np.convolve, -1, noise, band)


def through(responses, played):
    return signal.fftconvolve(responses, played.reshape(*[1] * (responses.ndim - 1), -1), axes=-1)


def error_db(found, true):
    return 10 * np.log10(np.sum((found - true) ** 2) / np.sum(true**2))


def test_the_sweep_is_scipys_logarithmic_chirp_between_its_fades():
    t = np.arange(2 * FS) / FS
    chirp = signal.chirp(t, 31.25, 2.0, 8000, "logarithmic", phi=-90)
    assert np.allclose(SWEEP.signal[100:-100], chirp[100:-100], atol=1e-6)
    assert SWEEP.signal[0] == SWEEP.signal[-1] == 0


@pytest.mark.parametrize("shape", [(), (3,), (3, 2)])
def test_planted_responses_are_recovered(shape):
    responses = planted(shape)
    found = SWEEP.deconvolve(through(responses, SWEEP.signal), TAPS)
    assert found.shape == responses.shape
    assert error_db(found, responses) < -80


def test_harmonics_land_before_emission_and_leave_the_response_alone():
    sweep = Sweep(2.0, FS, 20, 2560)  # seven octaves; its third harmonic does not alias
    s, response = sweep.signal, planted(top=2000)
    heard = through(response, s + 0.2 * (2 * s**2 - 1) + 0.1 * (4 * s**3 - 3 * s))  # Chebyshev
    found = sweep.deconvolve(heard, TAPS, before=FS)
    assert error_db(found[FS:], response) < -50
    for order, amplitude in (2, 0.2), (3, 0.1):
        start = FS - round(2 / 7 * np.log2(order) * FS)
        share = np.linalg.norm(found[start : start + TAPS]) / np.linalg.norm(response)
        assert share == pytest.approx(amplitude, rel=0.02)


def noise_in_response(sweep):
    noise = np.random.default_rng(1).standard_normal((8, len(sweep.signal) + TAPS))
    return sweep.deconvolve(noise, TAPS)


def test_a_sweep_four_times_as_long_halves_the_noise():
    short, long = (noise_in_response(Sweep(seconds, FS, 50, 7000)).std() for seconds in (0.5, 2))
    assert short / long == pytest.approx(2, rel=0.1)


def test_noise_outside_the_band_is_not_amplified():
    f, power = signal.welch(noise_in_response(Sweep(1.0, FS, 100, 2000)), FS)
    assert power[:, f > 2500].mean() < 0.1 * power[:, (f > 1500) & (f < 1900)].mean()


@pytest.mark.parametrize(
    ("call", "mend"),
    [
        (lambda: Sweep(1, FS, 20, 20000), "at most 8000 Hz"),
        (lambda: Sweep(1, FS, 0, 8000), "from above 0"),
        (lambda: Sweep(1, FS, 4000, 100), "let it rise"),
        (lambda: Sweep(0, FS, 20, 8000), "at least 0.05 s"),
        (lambda: SWEEP.deconvolve(SWEEP.signal, TAPS), "record a pause"),
        (lambda: SWEEP.deconvolve(np.zeros((3 * FS, 2)), TAPS), "last axis"),
        (lambda: SWEEP.deconvolve(np.full(3 * FS, np.nan), TAPS), "not finite"),
        (lambda: SWEEP.deconvolve(np.zeros(3 * FS), 0.4), "taps is 0.4"),
        (lambda: SWEEP.deconvolve(np.zeros(3 * FS), TAPS, before=-1), "before is -1"),
    ],
)
def test_bad_input_is_refused_with_its_mend(call, mend):
    with pytest.raises(InputError, match=mend):
        call()


def test_the_example_runs():
    assert doctest.testmod(module) == (0, 3)

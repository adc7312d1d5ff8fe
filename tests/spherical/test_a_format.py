import numpy as np
import pytest
from scipy import signal

from sparseroom.geometry import direction
from sparseroom.spherical.a_format import to_ambix, to_ambix_filters

CAPSULES = direction([45, -45, 135, -135], [35.26, -35.26, -35.26, 35.26])
RADIUS = 0.02


def heard_by_cardioids(sound, ray, fs):
    """Each capsule hears the wave early or late, through a windowed sinc."""
    cosines = CAPSULES @ ray
    taps = np.arange(-64, 65) + (RADIUS / 343 * fs * cosines)[:, None]
    responses = (1 + cosines[:, None]) / 2 * np.sinc(taps) * np.hanning(129)
    return np.array([np.convolve(sound, response, "same") for response in responses])


def converted(band, fs):
    """The true AmbiX of a noise from each of many directions, our conversion, and a plain one."""
    rng = np.random.default_rng(0)
    bandpass = signal.butter(6, band, "bandpass", fs=fs, output="sos")
    sound = signal.sosfilt(bandpass, rng.standard_normal(fs // 8)) * np.hanning(fs // 8)
    rays = direction(rng.uniform(0, 360, 60), np.degrees(np.arcsin(rng.uniform(-1, 1, 60))))
    true = np.hstack([np.outer([1, y, z, x], sound) for x, y, z in rays])
    capsules = np.hstack([heard_by_cardioids(sound, ray, fs) for ray in rays])
    sums = np.vstack([np.full(4, 0.5), 1.5 * CAPSULES.T[[1, 2, 0]]])
    return true, to_ambix(capsules, to_ambix_filters(RADIUS, fs)), sums @ capsules


def error_db(true, found, channels=slice(None)):
    return 10 * np.log10(np.sum((true - found)[channels] ** 2) / np.sum(true[channels] ** 2))


@pytest.mark.parametrize("fs", [16000, 44100])
def test_the_bass_is_the_true_b_format(fs):
    true, ours, _ = converted((100, 400), fs)
    assert error_db(true, ours) < -25


@pytest.mark.parametrize("fs", [16000, 44100])
def test_equalising_the_spacing_beats_plain_sums(fs):
    true, ours, plain = converted((2000, 4000), fs)
    assert error_db(true, ours) < error_db(true, plain) - 4
    assert error_db(true, ours, 0) < -15

import numpy as np
import pytest
from scipy import signal

from sparseroom.spatial import gcc_phat


@pytest.mark.parametrize(
    ("delays", "upsampling"), [((0, 7, -4), 1), ((0, 2.25, -5.5), 4)], ids=["whole", "fractional"]
)
def test_planted_delays_are_found_for_each_pair_in_each_segment(delays, upsampling):
    rng = np.random.default_rng(0)
    coloured = signal.lfilter([1], [1, -0.9], rng.standard_normal(4096))
    taps = np.arange(-64, 65)
    heard = np.array([np.convolve(coloured, np.sinc(taps - d), "same") for d in delays])
    heard = heard * [[1], [0.2], [3]] + 0.01 * rng.standard_normal(heard.shape)
    segments = heard.reshape(3, 4, 1024) * np.hanning(1024)
    correlations = gcc_phat(segments, 12, band=0.75, upsampling=upsampling)
    assert correlations.shape == (3, 24 * upsampling + 1, 4)
    first, second, third = delays
    expected = [[first - second] * 4, [first - third] * 4, [second - third] * 4]
    assert (correlations.argmax(axis=1) / upsampling - 12).tolist() == expected

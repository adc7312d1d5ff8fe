import numpy as np
import pytest
from scipy.signal import lfilter

from sparseroom.experiments.scenes import running_scene
from sparseroom.separation.wideband.noise import noise_power
from sparseroom.stft import Stft

STFT = Stft(768, shape="sine")


@pytest.mark.parametrize("snr", [0, 10, 20])
def test_white_noise_is_measured_under_five_talkers(snr):
    speech = running_scene(seconds=3, snr=200).audio[:, :40000]  # without the silent end
    noise = 10 ** (-snr / 20) * np.random.default_rng(0).standard_normal(speech.shape)
    found = noise_power(STFT.forward(speech / speech.std() + noise))
    assert 10 * np.log10(np.median(found)) == pytest.approx(-snr, abs=1.5)


def test_coloured_noise_is_followed_and_digital_silence_ignored():
    noise = lfilter([1], [1, -0.5], np.random.default_rng(0).standard_normal((4, 160000)))
    found = noise_power(STFT.forward(np.pad(noise, ((0, 0), (0, 50000)))))
    true = abs(1 - 0.5 * np.exp(-1j * np.linspace(0, np.pi, len(found)))) ** -2
    assert abs(10 * np.log10(found / true)).max() < 1.5

import numpy as np
import pytest

from sparseroom import InputError
from sparseroom.experiments.phones import Phone, draw_phones, on_phones, phone_conversation
from sparseroom.geometry import distances


def tone(times):
    return np.sin(2 * np.pi * 3000 * times)


@pytest.mark.parametrize("fs", [8000, 16000, 44100])
def test_a_phone_samples_a_tone_when_its_own_clock_ticks(fs):
    phone = Phone(offset=0.2345, drift_ppm=80, gain_db=-20, fs=fs, stop=1.9)
    taken = phone.record(tone(np.arange(32000) / 16000), np.random.default_rng(0))
    ticks = 0.2345 + np.arange(len(taken)) / (fs * 1.00008)
    assert ticks[-1] == pytest.approx(1.9, abs=2 / fs)
    assert abs(taken - 0.1 * tone(ticks)).max() < 1e-4


def test_before_the_scene_a_phone_hears_the_noise_floor():
    rng = np.random.default_rng(0)
    audio = rng.standard_normal((2, 32000)) * np.repeat([0.01, 1], 16000)
    first, early = on_phones(audio, [Phone(), Phone(offset=-1)], rng)
    assert (len(first), len(early)) == (32000, 48000)
    assert early[:16000].std() == pytest.approx(0.01, rel=0.1)


def test_a_phone_cannot_stop_before_it_starts():
    with pytest.raises(InputError, match="cannot stop"):
        Phone(offset=2).record(np.ones(16000), np.random.default_rng(0))


def test_the_first_phone_keeps_the_scenes_time():
    first, *others = draw_phones(3, np.random.default_rng(0))
    assert first == Phone()
    assert len({first.drift_ppm, *(phone.drift_ppm for phone in others)}) == 3


def test_each_talker_is_nearest_to_their_own_phone():
    scene = phone_conversation(2, 8, np.random.default_rng(0))
    assert distances(scene.sources, scene.mics).argmin(axis=1).tolist() == [0, 1]

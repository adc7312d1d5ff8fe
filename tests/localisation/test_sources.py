import numpy as np

from sparseroom import speech
from sparseroom.geometry import angle_between, direction
from sparseroom.localisation.onsets import Onsets, rises
from sparseroom.localisation.sources import find_sources
from sparseroom.spherical.layouts import em32
from sparseroom.spherical.rigid import RigidSphere
from sparseroom.spherical.simulate import record


def test_an_onset_is_the_rise_not_the_peak_or_the_echo():
    powers = np.concatenate([np.ones(40), np.repeat([50, 90, 2, 70], 4), np.ones(40)])
    assert 40 <= rises(powers[None]).argmax() < 44


def test_a_plane_wave_is_found_in_its_direction():
    rng, sphere, ray = np.random.default_rng(0), RigidSphere(em32(), 0.042), direction([40], [20])
    audio = record(sphere, 20 * ray, speech.draw(1, 1.5, rng), rng=rng, snr=60)
    onsets = Onsets.find(audio / audio.std(), sphere)
    (track,) = find_sources(onsets)
    assert angle_between(track.place, ray[0]) < 0.1

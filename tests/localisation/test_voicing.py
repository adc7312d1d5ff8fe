"""Voicing, and the counter that rests on it."""

import numpy as np
import pytest
from scipy import signal

from sparseroom import speech
from sparseroom.localisation.counter import Kind, classify
from sparseroom.localisation.track import Track
from sparseroom.localisation.voicing import PITCHES, Voicing

TIMES = np.arange(4 * 16000) / 16000


def tracks(*strengths):
    return [Track.stationary([2, 0, 0], strength=strength) for strength in strengths]


def white(rng):
    return rng.standard_normal(len(TIMES))


def hum(rng):
    """Mains hum of 100 Hz, with fifteen harmonics."""
    tones = (np.cos(2 * np.pi * (100 * n * TIMES + rng.random())) / n for n in range(1, 16))
    return sum(tones) + 0.01 * white(rng)


def knocks(rng):
    """Eight blows on something with three resonances."""
    t, blows = TIMES[:2000], np.zeros(len(TIMES))
    blows[rng.choice(len(TIMES), 8)] = 1
    modes = np.sin(2 * np.pi * np.outer([190, 470, 1130], t)).sum(axis=0)
    knock = (modes + rng.standard_normal(len(t))) * np.exp(-t / 0.015)
    return signal.fftconvolve(blows, knock)[: len(TIMES)] + 0.001 * white(rng)


@pytest.mark.parametrize("name", speech.names())
def test_every_talker_is_voiced_for_a_good_share_of_the_time(name):
    voice = speech.talkers([name], 8)
    assert 0.25 < Voicing.of(voice[0]).voiced.mean() < 0.95
    assert classify(voice, tracks(1)) == [Kind.TALKER]


def test_the_pitch_of_a_gliding_vowel_is_followed():
    pitch = 150 * 2 ** (0.4 * np.sin(2 * np.pi * 0.7 * TIMES))
    phase, spoken = 2 * np.pi * np.cumsum(pitch) / 16000, TIMES % 1 < 0.6
    voicing = Voicing.of(spoken * sum(np.cos(n * phase) / n for n in range(1, 16)))
    frames = np.flatnonzero(abs(TIMES[::256] % 1 - 0.3) < 0.2)
    assert voicing.voiced[frames].all()
    found = PITCHES[voicing.scores[frames].argmax(axis=1)]
    np.testing.assert_allclose(found, pitch[::256][frames], rtol=0.03)


@pytest.mark.parametrize("sound", [white, hum, knocks])
def test_other_sounds_are_not_speech(sound):
    noise = sound(np.random.default_rng(0))
    assert Voicing.of(noise).voiced.mean() < 0.02
    assert classify(noise[None], tracks(1)) == [Kind.NOISE]


@pytest.mark.parametrize("strength", [1.0, 0.1])
def test_talkers_an_echo_and_a_noise_are_told_apart(strength):
    rng = np.random.default_rng(0)
    first, second = speech.draw(2, 4, rng)
    echo = 0.4 * np.roll(first, 160)
    sounds = np.array([echo, first, white(rng), 0.5 * second])
    kinds = classify(sounds, tracks(strength, 1, strength, strength))
    assert kinds == [Kind.ECHO, Kind.TALKER, Kind.NOISE, Kind.TALKER]

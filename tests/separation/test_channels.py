import numpy as np
import pytest

from sparseroom import speech
from sparseroom.acoustics import arrays
from sparseroom.acoustics.room import Room
from sparseroom.acoustics.simulate import add_noise, record
from sparseroom.geometry import direction
from sparseroom.separation.channels import ChannelFaults, check_channels
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.layouts import fibonacci
from sparseroom.spherical.rigid import RigidSphere

CENTRE = np.array([2.4, 2.1, 1.2])
SMALL = arrays.circle(CENTRE, count=6, radius=0.05)


def heard_by(mics, seed=0):
    rng = np.random.default_rng(seed)
    room, sources = Room.from_rt60((5, 4, 3), 0.4), [[0.7, 1.0, 1.5], [4.1, 3.2, 1.4]]
    audio = record(speech.draw(2, 3, rng), room, sources, mics, 16000, order=8)
    return add_noise(audio, 20, rng) * 10 ** rng.uniform(-0.2, 0.2, (len(mics), 1))


@pytest.fixture(scope="module")
def audio():
    return heard_by(SMALL)


def test_noise_that_enters_after_the_crossed_wires_does_not_hide_them(audio):
    hiss = np.diff(np.random.default_rng(1).standard_normal(audio.shape[1] + 1))
    sparse = np.pad(audio, [(0, 0), (16000, 0)])[:, : len(hiss)] * np.c_[[1, -1, 1, 1, 1, 1]]
    assert check_channels(sparse + 0.05 * audio.std() * hiss, SMALL).inverted == (1,)


def test_a_lone_channel_among_its_copies_is_kept(audio):
    faults = check_channels(audio[[0, 0, 0]], SMALL[:3])
    assert faults == ChannelFaults(duplicated=((1, 0), (2, 0)))


def test_gains_that_differ_by_a_few_decibels_are_no_fault(audio):
    assert check_channels(audio, SMALL) == ChannelFaults()


def test_each_fault_is_found_and_named_from_one(audio):
    faulty = audio.copy()
    faulty[0] *= -1
    faulty[2] = 1e-3 * audio.std() * np.random.default_rng(1).standard_normal(audio.shape[1])
    faulty[4] = 0.5 * faulty[3]
    faults = check_channels(faulty, SMALL)
    assert faults == ChannelFaults(dead=(2,), duplicated=((4, 3),), inverted=(0,))
    assert faults.dropped == (2, 4)
    assert faults.losses == ("channel 3 is dead", "channel 5 is a copy of channel 4")


@pytest.mark.parametrize("inverted", [(5,), (0, 3), (1, 2)])
def test_the_minority_is_the_inverted_side(audio, inverted):
    signs = np.where(np.isin(range(6), inverted), -1, 1)[:, None]
    assert check_channels(audio * signs, SMALL).inverted == inverted


def test_an_opposed_pair_is_made_to_agree(audio):
    assert check_channels(audio[:2] * [[-1], [1]], SMALL[:2]).inverted == (1,)


def test_most_channels_may_be_dead(audio):
    assert check_channels(audio * (np.arange(6) < 2)[:, None], SMALL).dead == (2, 3, 4, 5)


@pytest.mark.parametrize("radius", [0.2, 0.35, 0.6, 1.2])
def test_no_false_alarm_on_a_wide_array(radius):
    mics = arrays.circle(CENTRE, count=6, radius=radius)
    assert check_channels(heard_by(mics), mics) == ChannelFaults()


def test_on_a_rigid_sphere_only_the_inverted_capsule_is_named():
    sphere, dry = RigidSphere(fibonacci(20), 0.15), speech.draw(1, 1, np.random.default_rng(2))
    steering = sphere.steering(np.fft.rfftfreq(512, 1 / 16000), direction([30.0]))[..., 0]
    responses = np.roll(np.fft.irfft(steering.T), 256, axis=1)
    audio = np.array([np.convolve(dry[0], response) for response in responses])
    assert check_channels(audio, sphere.positions) == ChannelFaults()
    audio[7] *= -1
    assert check_channels(audio, sphere.positions) == ChannelFaults(inverted=(7,))


def test_ambisonics_may_rightly_have_silent_and_repeated_channels():
    audio = Ambisonics(1).gains(direction([45.0])) @ speech.draw(1, 1, np.random.default_rng(3))
    assert check_channels(audio, None) == ChannelFaults()
    audio[0] = 0
    assert check_channels(audio, None).dead == (0,)


@pytest.mark.parametrize("samples", [1, 100, 16000])
def test_silence_and_noise_have_no_faults(samples):
    noise = np.random.default_rng(4).standard_normal((6, samples))
    assert check_channels(noise, SMALL) == check_channels(0 * noise, SMALL) == ChannelFaults()

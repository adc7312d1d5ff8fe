import numpy as np
import pytest
from nara_wpe.wpe import wpe

from sparseroom import speech
from sparseroom.acoustics import arrays
from sparseroom.acoustics.room import Room
from sparseroom.acoustics.simulate import add_noise, record
from sparseroom.geometry import angle_between, direction, distances, unit
from sparseroom.separation.blind import beams, masks, moments, places
from sparseroom.separation.blind.direct import OpenArray
from sparseroom.separation.blind.locate import rank
from sparseroom.separation.blind.wpe import STFT, filtered, wpe_filters
from sparseroom.separation.odds import odds
from sparseroom.spherical.layouts import fibonacci


def gaussian(rng, *shape):
    return (rng.standard_normal(shape) + 1j * rng.standard_normal(shape)).astype(np.complex64)


def test_the_fast_sums_equal_their_definitions():
    rng = np.random.default_rng(0)
    x, w = gaussian(rng, 3, 4, 50), rng.random((3, 2, 50), np.float32)
    expected = np.einsum("fkt,fmt,fnt->fkmn", w, x, x.conj())
    assert np.allclose(moments.covariances(x, w), expected / 50, atol=1e-5)
    assert np.allclose(moments.weighted_gram(x[0], w[0, 0]), expected[0, 0], atol=1e-4)
    forms = np.einsum("fmt,fkmn,fnt->fkt", x.conj(), expected, x).real
    assert np.allclose(moments.quadratic_forms(x, expected.real + expected.imag), forms, rtol=1e-4)


def test_wpe_agrees_with_nara_wpe():
    rng = np.random.default_rng(1)
    mics, room = arrays.line([2, 2, 1.2], count=3), Room.from_rt60((5, 4, 3), 0.5)
    audio = add_noise(record(speech.draw(1, 4, rng), room, [[4, 3, 1.5]], mics, 16000), 25, rng)
    spectra = moments.analyse(STFT, audio)[20:200:10]
    ours = filtered(spectra, wpe_filters(spectra, taps=6, floor=0), delay=3)
    theirs = wpe(spectra.astype(complex), taps=6, delay=3, iterations=3)
    assert np.linalg.norm(ours - theirs) < 0.02 * np.linalg.norm(spectra - theirs)


def test_the_diffuse_covariance_is_the_mean_over_directions():
    array = OpenArray(np.random.default_rng(2).uniform(-0.1, 0.1, (4, 3)))
    frequencies = np.array([200.0, 3000.0])
    waves = array.steering(frequencies, 100 * fibonacci(2000))
    assert np.allclose(
        waves @ waves.conj().mT / 2000, array.diffuse_covariance(frequencies), atol=0.01
    )


def test_a_directive_beam_passes_its_wave_and_less_diffuse_sound_than_delay_and_sum():
    array, frequencies = OpenArray(arrays.circle([0, 0, 0], radius=0.05)), np.array([300.0, 900])
    wave, diffuse = array.steering(frequencies, [[2, 1, 0]]), array.diffuse_covariance(frequencies)
    directive, plain = beams.directive_beams(wave, diffuse), wave.conj().mT / len(array.mics)
    assert np.allclose(directive @ wave, 1, atol=1e-5)
    ours, theirs = ((w @ diffuse @ w.conj().mT).real for w in (directive, plain))
    assert np.all(ours < 0.9 * theirs)


def test_the_odds_of_a_direct_wave_average_one_on_diffuse_sound():
    points = unit(gaussian(np.random.default_rng(3), 3, 400_000), axis=0)
    assert odds(points[0], 3).mean() == pytest.approx(1, rel=0.02)


def test_an_echo_ranks_below_a_talker_who_has_less_evidence():
    evidence = np.zeros((400, 3), np.float32)
    evidence[:300, 0], evidence[:300, 1], evidence[300:350, 2] = 100, 60, 50
    assert rank(evidence, 3) == [0, 2, 1]


def test_masks_learn_three_waves_on_two_channels_from_a_poor_start():
    rng = np.random.default_rng(4)
    waves = np.array([[1, 1, 1], np.exp(2j * np.pi * np.arange(3) / 3)], np.complex64)
    labels = rng.integers(3, size=600)
    spectra = waves[:, labels] * gaussian(rng, 8, 1, 600) + 0.03 * gaussian(rng, 8, 2, 600)
    hinted = np.where(rng.random(600) < 0.4, labels, rng.integers(3, size=600))
    start = np.tile(0.1 + 0.7 * np.eye(3, dtype=np.float32)[:, hinted], (8, 1, 1))
    shapes, _ = masks.learn_shapes(spectra, start, iterations=20)
    assert np.mean(masks.masks_for(spectra, shapes).argmax(axis=1) == labels) > 0.97


def test_a_convolutional_beam_cancels_a_rival_and_a_late_echo():
    rng = np.random.default_rng(5)
    voices = gaussian(rng, 1, 2, 3000) * rng.random((2, 3000), np.float32) ** 4
    mixed = gaussian(rng, 3, 2) @ voices + gaussian(rng, 3, 2) @ np.roll(voices, 3, axis=-1) / 2
    mixed += 1e-3 * gaussian(rng, 1, 3, 3000)
    rough = voices * (0.5 + rng.random(voices.shape, np.float32))
    result = filtered(mixed, beams.convolutional_beams(mixed, rough, taps=4), delay=beams.DELAY)
    assert (abs(np.vecdot(unit(result), unit(voices))) ** 2 > 0.99).all()


@pytest.mark.parametrize("rank", [1, 2])
def test_folding_keeps_what_a_tilted_array_hears(rank):
    rng = np.random.default_rng(6)
    array = OpenArray(50 + rng.standard_normal((5, rank)) @ rng.standard_normal((rank, 3)))
    points = 50 + rng.standard_normal((20, 3))
    folded = places.fold(array, points)
    assert np.allclose(distances(array.mics, folded), distances(array.mics, points))
    assert np.allclose(places.fold(array, folded), folded)
    assert "mirror" in places.ambiguities(array, None)[0]


def test_a_line_moves_only_the_directions_near_its_ends():
    array = OpenArray(arrays.line([0, 0, 0], spacing=0.05))

    def reported(azimuth):
        talker = places.describe(array, 2 * direction(azimuth))
        return angle_between(direction(talker.azimuth, talker.elevation), [1, 0, 0])

    assert [reported(a) for a in (30, 90, 140)] == pytest.approx([30, 90, 140], abs=0.01)
    assert 10 < reported(0) < reported(15) < 18

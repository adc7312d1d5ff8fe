import numpy as np
import pyroomacoustics as pra
import pytest
from scipy.signal import fftconvolve

from sparseroom import InputError
from sparseroom.acoustics import (
    Room,
    add_noise,
    convolve,
    dictionary,
    image_sources,
    impulse_responses,
    transfer_functions,
)
from sparseroom.stft import Stft

ROOM = Room((4.0, 3.2, 2.7), 0.35, speed_of_sound=340.0)
SOURCES = np.array([[1.1, 0.7, 1.5], [3.3, 2.0, 1.0]])
MICS = np.array([[2.0, 1.5, 1.2], [0.4, 2.9, 2.0], [2.1, 1.5, 1.2]])


def error_db(ours, theirs):
    return 20 * np.log10(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))


def test_the_images_are_those_of_pyroomacoustics():
    box = pra.ShoeBox(ROOM.size, materials=pra.Material(ROOM.absorption), max_order=4)
    box.add_source(SOURCES[0]).add_microphone(MICS[0]).image_source_model()
    positions, bounces = image_sources(ROOM, SOURCES[0], 4)
    theirs = box.sources[0]
    nearest = np.linalg.norm(positions[:, None] - theirs.images.T, axis=-1).argmin(axis=1)
    assert sorted(nearest) == list(range(theirs.images.shape[1]))
    np.testing.assert_allclose(positions, theirs.images.T[nearest], atol=1e-5)
    np.testing.assert_allclose(ROOM.reflection**bounces, theirs.damping[0, nearest], rtol=1e-5)


@pytest.mark.parametrize(("spacing", "bins"), [(3.90625, 2049), (250.0, 9)])
def test_the_fast_sum_is_equation_5(spacing, bins):
    positions, bounces = image_sources(ROOM, SOURCES, 4)
    d = np.linalg.norm(MICS[:, None, None] - positions, axis=-1)
    f = spacing * np.arange(bins)[:, None, None, None]
    literal = np.sum(ROOM.reflection**bounces / d * np.exp(-2j * np.pi * f * d / 340), axis=-1)
    assert error_db(transfer_functions(ROOM, SOURCES, MICS, spacing, bins, order=4), literal) < -70


def test_the_dictionary_is_the_spectrum_of_pyroomacoustics_responses():
    theirs = np.fft.rfft(impulse_responses(ROOM, SOURCES, MICS, 16000), 8192).transpose(2, 0, 1)
    ours = dictionary(ROOM, SOURCES, MICS, Stft(8192), 16000)
    assert error_db(ours[512:3584], theirs[512:3584]) < -35  # lower down, their DC filter shows


def test_sabine_agrees_with_pyroomacoustics():
    absorption = pra.inverse_sabine(0.3, ROOM.size, c=343)[0]
    assert Room.from_rt60(ROOM.size, 0.3).absorption == pytest.approx(absorption)
    with pytest.raises(InputError, match="rt60"):
        Room.from_rt60(ROOM.size, 0.01)


def test_cells_tile_the_floor():
    cells = Room((3, 2, 3), 0.4).cells(0.5, 1.4)
    assert len(cells) == 24
    np.testing.assert_allclose(
        cells[[0, 1, -1]], [[0.25, 0.25, 1.4], [0.25, 0.75, 1.4], [2.75, 1.75, 1.4]]
    )


def test_mixing_is_linear_convolution_and_noise_has_its_level():
    rng = np.random.default_rng(0)
    responses, dry = rng.standard_normal((3, 2, 50)), rng.standard_normal((2, 20000))
    audio = convolve(responses, dry)
    np.testing.assert_allclose(
        audio, fftconvolve(responses, dry[None], axes=2).sum(1)[:, :20000], atol=1e-9
    )
    assert error_db(add_noise(audio, 10, rng), audio) == pytest.approx(-10, abs=0.1)


@pytest.mark.parametrize(("source", "cause"), [([5, 1, 1], "outside"), (MICS[0], "on top")])
def test_impossible_talkers_are_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        impulse_responses(ROOM, [source], MICS, 16000)

from functools import cache

import numpy as np
import pyroomacoustics as pra
import pytest
from pyroomacoustics.directivities import CardioidFamily, DirectionVector

from sparseroom import InputError, Setup, separate, speech
from sparseroom.acoustics import Room
from sparseroom.acoustics.simulate import add_noise, record
from sparseroom.audio import Recording
from sparseroom.geometry import direction
from sparseroom.separation.inputs import choose_inputs
from sparseroom.separation.microphones import microphones
from sparseroom.separation.survey import survey
from sparseroom.setup.devices import device_named

FS, ROOM, CENTRE = 16000, Room((5, 4.5, 2.8), 0.45), np.array([2.4, 2.1, 1.0])
AZIMUTHS = [40, 150]
SOURCES = CENTRE + 1.2 * direction(AZIMUTHS, 15)
DRY = speech.draw(3, 3, np.random.default_rng(0))  # the third is played back, and not in the room


@cache
def recorded_by(name):
    """All the device's channels. The spare ones hold a loud, clipped voice from elsewhere."""
    device = device_named(name)
    heard = record(DRY[:2], ROOM, SOURCES, CENTRE + device.mics, FS, order=6)
    audio = np.tile(np.clip(50 * DRY[2], -30, 30), (device.recorded, 1))
    audio[np.subtract(device.channels, 1)] = add_noise(heard, 35, np.random.default_rng(1))
    audio.flags.writeable = False
    return audio


@cache
def a_format(radius=0.014, omni_share=0.5):
    """Spaced capsules, as pyroomacoustics models them."""
    facing = [(45, 35.26), (-45, -35.26), (135, -35.26), (-135, 35.26)]
    box = pra.ShoeBox(ROOM.size, fs=FS, materials=pra.Material(0.45), max_order=6)
    patterns = [CardioidFamily(DirectionVector(az, 90 - el), p=omni_share) for az, el in facing]
    places = CENTRE + radius * direction(*np.transpose(facing))
    box.add_microphone_array(pra.MicrophoneArray(places.T, FS, directivity=patterns))
    for source, voice in zip(SOURCES, DRY, strict=False):
        box.add_source(source, signal=voice)
    box.simulate()
    return add_noise(box.mic_array.signals, 35, np.random.default_rng(1))


def chosen(audio, **array):
    """What a method would be given, the user's numbers for it, and all that is said on the way."""
    setup = Setup(array=array)
    recording, told = microphones(Recording.of(audio, FS), setup)
    studied = survey(recording)
    inputs = choose_inputs(studied, setup, thinned=True)
    said = " ".join(note.text for note in (*told, *studied.notes, *inputs.notes))
    return inputs(studied.audio), (inputs.setup.recorded_channels + 1).tolist(), said


def assert_same_sound(found, wanted):
    assert np.diag(np.corrcoef(found, wanted), len(found)).min() > 0.9999


def assert_located(result):
    found = sorted(talker.azimuth for talker in result.talkers)
    np.testing.assert_allclose(found, AZIMUTHS, atol=3)


@pytest.mark.parametrize("name", ["respeaker-usb", "respeaker-6mic", "uma-8"])
def test_the_microphones_are_found_wherever_the_driver_put_them(name):
    audio, usual = recorded_by(name), np.array(device_named(name).channels)
    for shift in range(len(audio)):
        found, numbers, said = chosen(np.roll(audio, shift, axis=0), device=name)
        assert_same_sound(found, audio[usual - 1])
        assert numbers == ((usual - 1 + shift) % len(audio) + 1).tolist()
        assert f"--channels {','.join(map(str, numbers))} fits" in said if shift else not said


def test_the_order_that_is_named_can_be_pasted():
    audio = np.roll(recorded_by("respeaker-6mic"), 4, axis=0)
    result = separate(audio, FS, Setup(array={"device": "respeaker-6mic"}))
    assert_located(result)
    (warning,) = result.warnings
    pasted = warning.split("--channels ")[1].split()[0]
    found, _, said = chosen(audio, device="respeaker-6mic", channels=pasted)
    assert_same_sound(found, recorded_by("respeaker-6mic")[:6])
    assert not said


def test_a_dead_microphone_beside_the_spare_channels_is_not_a_rotation():
    audio = recorded_by("respeaker-6mic") * (np.arange(8) > 0)[:, None]
    _, numbers, said = chosen(audio, device="respeaker-6mic")
    assert numbers == [2, 3, 4, 5, 6] and "channel 1 is dead" in said and "rotated" not in said
    said = chosen(np.roll(audio, 2, axis=0), device="respeaker-6mic")[2]
    assert "try --channels 3,4,5,6,7,8 or --channels 4,5,6,7,8,1" in said


@pytest.mark.parametrize(("name", "shift"), [("kinect-360", 1), ("matrix-voice", 4), ("uma-16", 6)])
def test_a_rotation_is_seen_by_the_geometry_and_undone(name, shift):
    audio = recorded_by(name)
    healthy, numbers, said = chosen(audio, device=name)
    assert not said
    found, moved, said = chosen(np.roll(audio, shift, axis=0), device=name)
    assert_same_sound(found, healthy)
    assert moved == [(number - 1 + shift) % len(audio) + 1 for number in numbers]
    assert f"--channels {shift + 1},{shift + 2}," in said and "was used" in said


@pytest.mark.parametrize(
    ("rows", "array", "number"),
    [
        (range(6), {"device": "respeaker-usb"}, 3),
        ([1, 2, 3, 4], {"device": "respeaker-usb"}, 2),
        ([4, 5, 0, 1, 2, 3], {"device": "respeaker-usb"}, 5),
        ([0, 4, 3, 1, 5, 2], {"device": "respeaker-usb", "channels": [4, 6, 3, 2]}, 6),
        ([0, 4, 3, 1, 5, 2], {"channels": [4, 6, 3, 2]}, 6),
    ],
)
def test_a_faulty_microphone_has_the_number_that_it_has_in_the_recording(rows, array, number):
    audio = recorded_by("respeaker-usb").copy()
    audio[2] = 0
    assert f"channel {number} is dead" in chosen(audio[[*rows]], **array)[2]
    audio[2] = np.nan
    with pytest.raises(InputError, match=f"channel {number} has a NaN"):
        chosen(audio[[*rows]], **array)


@pytest.mark.parametrize(
    ("channels", "array", "mend"),
    [
        (6, {"positions": np.eye(4, 3)}, "with --channels, .* --device respeaker-usb$"),
        (8, {"device": "respeaker-usb"}, "respeaker-usb records 6; say which 4"),
        (2, {"device": "respeaker-usb"}, "export a channel for each microphone"),
        (3, {"ambisonics": "a-format"}, "A-format has 4"),
    ],
)
def test_a_wrong_number_of_channels_is_told_its_mend(channels, array, mend):
    with pytest.raises(InputError, match=mend):
        separate(np.ones((channels, FS)), FS, Setup(array=array))


@pytest.mark.parametrize("array", [{"device": "ambeo"}, {"ambisonics": "a-format"}])
def test_a_format_is_located(array):
    result = separate(a_format(), FS, Setup(array=array))
    assert_located(result)
    assert not result.warnings
    np.testing.assert_allclose([talker.elevation for talker in result.talkers], 15, atol=4)


def test_a_format_is_converted_alike_in_any_stretches():
    recording, _ = microphones(Recording.of(a_format(), FS), Setup(array={"device": "ambeo"}))
    whole = recording.read(0, recording.length)
    np.testing.assert_allclose(np.hstack([*recording.stretches(5000)]), whole, atol=1e-9)


def test_a_dead_capsule_is_refused_by_its_number():
    audio = np.vstack([a_format()[:2], a_format() * [[1], [1], [0], [1]]])
    with pytest.raises(InputError, match="channel 5 is dead, and A-format needs all four"):
        chosen(audio, ambisonics="a-format", channels="3-6")


def test_b_format_given_as_a_format_is_noticed():
    sums = [[1, 1, 1, 1], [1, -1, 1, -1], [1, -1, -1, 1], [1, 1, -1, -1]]
    ambix = np.diag([1, *[-(3**0.5)] * 3]) @ sums @ a_format()
    result = separate(ambix, FS, Setup(array={"device": "zoom-h3-vr"}))
    assert any("not those of A-format" in warning for warning in result.warnings)

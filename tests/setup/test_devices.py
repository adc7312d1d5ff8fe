import pickle

import numpy as np
import pytest

from sparseroom import InputError, Setup
from sparseroom.geometry import distances
from sparseroom.setup.devices import device_named, devices

SQUARE = [[1, 1, 1], [1.1, 1, 1], [1.1, 1.1, 1], [1, 1.1, 1]]
SHEET = "Mic;X (cm);Y (cm);Z (cm)\n1;100;100;100\n2;110;100;100\n3;110;110;100\n4;100;110;100\n"


def options(folder, text, device=None, channels=None, name="setup.toml"):
    (folder / name).write_text(text)
    return Setup.from_options(folder / name, device, channels)


@pytest.mark.parametrize("device", devices(), ids=lambda device: device.name)
def test_a_device_is_a_setup_that_is_saved_by_name(tmp_path, device):
    setup = Setup.from_options(device=device.name)
    assert len(device.mics) == len(setup.recorded_channels) == setup.array.count
    assert max(device.channels) <= device.recorded
    assert 0.015 < distances(device.mics, device.mics).max() < 0.23
    setup.save(tmp_path / "setup.toml")
    assert (tmp_path / "setup.toml").read_text() == f'[array]\ndevice = "{device.name}"\n'
    assert Setup.load(tmp_path / "setup.toml") == setup == pickle.loads(pickle.dumps(setup))


@pytest.mark.parametrize("typed", ["ReSpeaker USB", " respeaker_usb ", "RESPEAKERUSB"])
def test_names_as_people_type_them(typed):
    assert device_named(typed).name == "respeaker-usb"


@pytest.mark.parametrize(
    ("typed", "near"),
    [("kinect", "kinect-360 or azure-kinect"), ("em32", "eigenmike"), ("zilya", "zylia")],
)
def test_an_unknown_name_gets_the_near_ones(typed, near):
    with pytest.raises(InputError, match=f"did you mean {near}\\?"):
        device_named(typed)


@pytest.mark.parametrize(
    "typed",
    ["2,3,4,5", "2-5", " 2, 3 4;5, ", "2 – 4, 5", "[2, 3, 4, 5]", "02..05", np.arange(2, 6)],
)
def test_channels_as_people_type_them(typed):
    assert Setup.from_options(channels=typed).recorded_channels.tolist() == [1, 2, 3, 4]


def test_channels_keep_their_order_and_survive_saving(tmp_path):
    setup = Setup.from_options(device="respeaker-6mic", channels="7,8,4-1")
    assert setup.array.channels == (7, 8, 4, 3, 2, 1)
    setup.save(tmp_path / "setup.toml")
    assert Setup.load(tmp_path / "setup.toml") == setup


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("0-3", "count the channels from 1"),
        ("1-3,2", "channel 2 is listed 2 times"),
        ("1-999999999", "past the limit"),
        ("2", "at least two"),
        ("", "at least two"),
        ("left,right", "'left' is neither"),
        ("2.5,3", "'2.5' is neither"),
        ([1, 2.5], "not a whole number"),
        ([True, 2], "not a whole number"),
    ],
)
def test_bad_channels_name_their_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        Setup(array={"channels": typed})


def test_the_options_complete_the_file_and_replace_its_channels(tmp_path):
    text = "speed_of_sound = 340\n[ARRAY]\nChannels = '1-4'\n[search]\nheight = 1.2"
    setup = options(tmp_path, text, "respeaker usb", "3-6")
    assert (setup.speed_of_sound, setup.array.channels) == (340, (3, 4, 5, 6))
    assert setup.mics[0].tolist() == [-0.032, 0, 0]
    assert options(tmp_path, "[array]\nambisonics = 'A format'", "ambeo").array.device == "ambeo"
    assert options(tmp_path, "[array]\ndevice = 'UMA 8'", "uma-8").array.count == 7


@pytest.mark.parametrize(
    ("text", "device", "channels", "cause"),
    [
        (f"[array]\npositions = {SQUARE}", "respeaker-usb", None, "or positions, not both"),
        ("[array]\nambisonics = 'ambix'", "zoom-h3-vr", None, "or ambisonics, not both"),
        ("[array]\ndevice = 'zylia'", "uma-8", None, "zylia, not uma-8"),
        ("[room]\nsize = [3, 3, 3]", "uma-8", None, "no place in the room"),
        ("[room]\nsize = [3, 3, 3]", None, "1,2", r"leave \[room\] out"),
        ("[search]\nheight = 1.2", None, None, r"leave \[search\] out"),
        ("", "respeaker-usb", "1-6", "6 channels are listed, and respeaker-usb has 4"),
        (f"[array]\npositions = {SQUARE}", None, "1-3", "3 channels are listed"),
        (f"[array]\npositions = {[*SQUARE, SQUARE[0]]}", None, "3-7", "3 and 7 are in the same"),
        (f"[array]\npositions = {SQUARE}\n[room]\nsize = [1.05, 3, 3]", None, "5-8", "channel 6,"),
    ],
)
def test_conflicts_are_refused(tmp_path, text, device, channels, cause):
    with pytest.raises(InputError, match=cause):
        options(tmp_path, text, device, channels)


@pytest.mark.parametrize("name", ["mics.csv", "MICS.TXT", "mics"])
def test_a_sheet_is_a_setup_and_toml_is_known_by_its_content(tmp_path, name):
    np.testing.assert_allclose(options(tmp_path, "sep=;\n" + SHEET, name=name).mics, SQUARE)
    assert options(tmp_path, f"# Lab\n[array]\npositions = {SQUARE}", name=name).mics.size == 12


def test_messages_use_the_names_that_the_user_knows(tmp_path):
    setup, sheet = tmp_path / "1", tmp_path / "2"
    names = {setup: "lab.toml", sheet: "mics.csv"}
    sheet.write_text(SHEET + "5;1;;1\n")
    setup.write_text("[array]\npositions = 'any.csv'")
    for path in (setup, sheet):
        with pytest.raises(InputError, match=r"^mics\.csv: line 6"):
            Setup.from_options(path, find=lambda _: sheet, names=names)
    setup.write_text("[array")
    with pytest.raises(InputError, match=r"^lab\.toml is not valid TOML"):
        Setup.from_options(setup, names=names)

import json
import re
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from sparseroom import speech
from sparseroom.acoustics import Room
from sparseroom.acoustics.simulate import add_noise, record
from sparseroom.cli import main
from sparseroom.setup.devices import devices


def test_the_list_marks_second_hand_geometry_and_loads_no_numpy():
    code = (
        "import sys, sparseroom.cli; sparseroom.cli.main(['devices']); "
        "sys.exit('numpy' in sys.modules)"
    )
    rows = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert {row.split()[0] for row in rows if row.endswith("*")} == {"azure-kinect", "libricss"}
    assert any(re.match(r"respeaker-usb +2-5 of 6", row) for row in rows)


@pytest.mark.parametrize("device", devices(), ids=lambda device: device.name)
def test_a_drawing_shows_every_microphone_once(capsys, device):
    assert main(["devices", device.name]) == 0
    drawn = re.sub(r"\d+ degrees", "", capsys.readouterr().out.split("seen from above:", 1)[1])
    assert sorted(map(int, re.findall(r"\d+", drawn))) == device.channels


def test_a_drawing_has_x_to_the_right_and_y_up(capsys):
    main(["devices", "ReSpeaker", "USB"])
    assert re.search(
        r"\| +5 +2 +\+ +4 +--> 0 degrees \(x\) +3 $", capsys.readouterr().out.replace("\n", " ")
    )


def test_channels_count_through_the_files_and_may_hold_spaces(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    mics = np.add([2, 2, 1], [[-0.032, 0, 0], [0, -0.032, 0], [0.032, 0, 0], [0, 0.032, 0]])
    heard = record(
        speech.draw(1, 2, rng), Room((4, 4, 3), 0.5), [[3, 3, 1.3]], mics, 16000, order=5
    )
    heard = 0.5 * add_noise(heard, 30, rng) / abs(heard).max()
    soundfile.write("a.wav", np.transpose([0 * heard[0], heard[2], heard[3]]), 16000)
    soundfile.write("b.wav", heard[:2].T, 16000)
    command = ["separate", "a.wav", "b.wav", "--out", "out", "--device", "respeaker-usb"]
    assert main([*command, "--channels", "4,", "5", "2-3"]) == 0
    (talker,) = json.loads((tmp_path / "out/result.json").read_text())["talkers"]
    assert talker["azimuth"] == pytest.approx(45, abs=5)
    assert main([*command, "--overwrite", "--channels", "3-6"]) == 2
    assert "has 5 channels, and so no channel 6" in capsys.readouterr().err

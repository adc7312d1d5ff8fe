"""What the installed command tells its user: on standard error, in the summary and the report."""

import json
import re
import subprocess
import sys
from html import unescape
from pathlib import Path

import numpy as np
import pytest
import soundfile

from sparseroom import Setup, speech
from sparseroom.experiments.scenes import simulate


@pytest.fixture
def run(tmp_path):
    """Runs on two talkers and a flat array. Gives standard error, the summary and the report."""
    rng, seats = np.random.default_rng(0), [[0.6, 0.9, 1.6], [2.3, 1.1, 1.6]]
    scene = simulate(speech.draw(2, 3, rng), seats, "compact", rng, snr=30)
    Setup(array=scene.setup.array).save(tmp_path / "setup.toml")
    soundfile.write(tmp_path / "mix.wav", 0.9 * scene.audio.T / abs(scene.audio).max(), scene.fs)

    def command(*options):
        program = Path(sys.executable).with_name("sparseroom")
        words = [program, "separate", "mix.wav", "--setup", "setup.toml", "--out", "out", *options]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True)
        page = (tmp_path / "out/report.html").read_text("utf-8").split("</h1>")[1]
        text = unescape(re.sub("<[^>]*>", " ", page)).strip().lower()
        return done.stderr, json.loads((tmp_path / "out/result.json").read_text()), text

    return command


def test_a_healthy_recording_gets_no_warning_and_the_mirror_is_only_noted(run):
    stderr, summary, report = run()
    assert len(summary["talkers"]) == 2 and stderr == "" and summary["warnings"] == []
    (note,) = summary["notes"]
    assert "mirror" in note and note in report
    assert report.startswith("this result looks right")


def test_a_lost_talker_is_warned_of_everywhere_and_can_be_heard_in_the_rest(run, tmp_path):
    stderr, summary, report = run("--talkers", "1")
    *warnings, mirror = summary["notes"]
    assert warnings == summary["warnings"]
    assert any("2 talkers were heard" in text for text in warnings)
    assert stderr.splitlines() == [f"warning: {text}" for text in warnings]
    assert report.startswith("this result may be wrong")
    assert all(report.index(text) < report.index(mirror) for text in warnings)
    assert summary["rest"] == "rest.wav"
    rest, fs = soundfile.read(tmp_path / "out/rest.wav")
    microphone = soundfile.read(tmp_path / "mix.wav")[0][:, 0]
    assert (fs, rest.shape) == (16000, (48000,))
    assert np.corrcoef(rest, microphone)[0, 1] > 0.4

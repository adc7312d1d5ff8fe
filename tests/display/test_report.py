"""What the report says and holds, for results that are made up."""

import json
from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
import soundfile
from bs4 import BeautifulSoup

from sparseroom import Setup
from sparseroom.audio import Recording
from sparseroom.display import play_result
from sparseroom.display.folder import write_folder
from sparseroom.display.multitrack import HELD_SECONDS
from sparseroom.errors import InputError
from sparseroom.separation.notes import SILENT
from sparseroom.separation.plan import Talker
from sparseroom.separation.result import Result

FS = 8000
STEPS = 0.05 * np.arange(4)[:, None]
SQUARE = [[0.1, 0, 0], [0, 0.1, 0], [-0.1, 0, 0], [0, -0.1, 0]]
SEATED = Talker(60, 20, turns=((0, 0.5), (1, 2)), level_db=-4.2)


def tone(seconds):
    return np.sin(2 * np.pi * 400 * np.arange(seconds * FS) / FS)


def decoded(audio):
    return soundfile.read(BytesIO(b64decode(audio["src"].partition(",")[2])))


@pytest.fixture
def write(tmp_path):
    """Each voice is a quarter of the microphone. Channel 1 is dead, and the rest have an offset."""

    def page(talkers=(SEATED,), array=None, seconds=3, warnings=()):
        sound, setup = tone(seconds), Setup(array=array or {"positions": SQUARE})
        voices = Recording.of(np.outer([0.25] * len(talkers), sound), FS)
        rest = Recording.of(0.1 * sound, FS)
        result = Result(talkers, voices, "auto", 0.9, warnings, setup, {}, warnings, rest=rest)
        recording = Recording.of(np.outer([0, 1, 1, 1], sound + 3), FS)
        write_folder(result, tmp_path / "out", recording, "a.wav")
        return BeautifulSoup((tmp_path / "out/report.html").read_text("utf-8"), "html.parser")

    return page


def table(page):
    heads, cells = page.select("thead th")[1:], page.select("td")
    return {head.text: cell.text for head, cell in zip(heads, cells, strict=True)}


def test_the_table_gives_speaking_time_and_every_link_leads_to_a_file(write, tmp_path):
    page = write()
    assert [*table(page).values()] == ["1.5 s (50%)", "2", "-4 dB", "60.0°", "20.0°"]
    assert len(page.select(".microphone")) == 4 and not page.select(".mirror")
    files = {path.name for path in (tmp_path / "out").iterdir()}
    assert {link["href"] for link in page.select("a")} == files - {"report.html"}


def test_a_line_has_a_mirror_image_and_no_elevation(write):
    page = write([Talker(90, 0)], {"positions": STEPS * [1, 1, 0]})
    assert table(page)["Azimuth"] == "90.0° or 0.0°" and "Elevation" not in table(page)
    assert page.select_one(".talker")["transform"] == "translate(0.0,-112.0)"
    assert page.select_one(".mirror")["transform"] == "translate(112.0,0.0)"


def test_an_upright_line_has_no_azimuth(write):
    page = write(array={"positions": STEPS * [0, 0, 1]})
    assert table(page)["Angle from the line's upper end"] == "70.0°"
    assert "Azimuth" not in table(page) and not page.select(".map")


def test_ambisonics_gets_a_compass_and_known_positions_a_floor_plan(write, tmp_path):
    assert "faces 0°" in write(array={"ambisonics": "ambix"}).select_one(".legend").text
    (tmp_path / "out").rename(tmp_path / "first")
    page = write([Talker.at(np.array([1.0, 2, 0.5]), np.array(SQUARE))])
    assert table(page)["x, y, z (m)"] == "1.00, 2.00, 0.50"
    assert [text.text for text in page.select(".map text")] == ["0°", "1 m", "1"]


def test_no_talkers_gives_the_reason_advice_and_the_microphone(write):
    page = write((), warnings=(SILENT.text,))
    verdict = page.select_one(".verdict").text
    assert verdict.startswith("No talker") and "is silent" in verdict and "--talkers" in verdict
    assert page.select_one(".mt-lane")["data-muted"] == "false"


@pytest.mark.parametrize("seconds", [3, HELD_SECONDS + 1])
def test_held_sounds_and_files_play_at_one_gain(write, tmp_path, seconds):
    levels = []
    for lane in write(seconds=seconds).select(".mt-lane"):
        held = lane.audio["src"].startswith("data:")
        assert held == (seconds <= HELD_SECONDS or not levels)
        sound, fs = (
            decoded(lane.audio) if held else soundfile.read(tmp_path / "out" / lane.audio["src"])
        )
        assert len(sound) / fs == pytest.approx(seconds, abs=0.15)
        levels.append(float(lane["data-volume"]) * sound.std())
    assert np.divide(levels, levels[0]) == pytest.approx([1, 0.25, 0.1], rel=0.08)


def test_a_long_report_grows_by_15_megabytes_an_hour(write, tmp_path):
    write(seconds=240)
    assert (tmp_path / "out/report.html").stat().st_size < 15e6 * 240 / 3600 + 50_000


def walking(*azimuths):
    return replace(SEATED, track=tuple((n / 2, a, 0) for n, a in enumerate(azimuths)))


def track_of(mark):
    """Seconds and degrees."""
    return np.cumsum(json.loads(mark["data-track"]), axis=1) / [[10], [1]]


@pytest.mark.parametrize(
    ("azimuths", "words"),
    [
        ((100, 60, 20), "20° to 100°"),
        ((340, 355, 10, 30), "340° to 30°"),
        ((0, 120, 240, 0, 120), "all round"),
        ((358, 3, 359), None),
        ((), None),
    ],
)
def test_the_table_and_a_path_show_how_far_a_talker_moved(write, azimuths, words):
    page = write([walking(*azimuths)])
    assert table(page).get("Moved") == words
    assert len(page.select(".path")) == bool(words)


def test_a_seated_talker_keeps_the_ring_and_one_who_passes_goes_inside(write):
    page = write([walking(0, 60, 120), SEATED])
    radii = {mark.text: mark["data-radius"] for mark in page.select(".talker")}
    assert radii == {"1": "88", "2": "112"}
    assert [row.select("td")[4].text for row in page.select("tbody tr")] == ["0° to 120°", "no"]


def test_a_mirror_image_has_the_mirrored_track_even_if_it_hides_at_rest(write):
    page = write([replace(walking(0, 30, 80), azimuth=0)], {"positions": STEPS * [1, 0, 0]})
    assert list(track_of(page.select_one(".mirror"))[1] % 360) == [0, 330, 280]


@pytest.mark.parametrize(
    ("swings", "words"),
    [((0, 5), "Hz."), ((0, 40), "Talker 2 moved."), ((40, 90, 0, 40), "Talkers 1, 2 and 4 moved.")],
)
def test_the_report_says_who_moved(write, swings, words):
    page = write([walking(0, swing) for swing in swings])
    assert page.select_one(".verdict + p").text.endswith(words)


def test_a_talker_who_moves_is_followed_even_if_their_position_is_known(write):
    page = write([replace(walking(0, 90), position=(1, 2, 0.5))])
    assert page.select(".path") and list(track_of(page.select_one(".talker"))[1]) == [0, 90]


def test_a_track_may_wrap_at_180_degrees(write):
    page = write([walking(160, 175, -170, -155)])
    assert table(page)["Moved"] == "160° to 205°"
    assert list(track_of(page.select_one(".talker"))[1]) == [160, 175, 190, 205]


def test_the_summary_has_each_talkers_track_with_a_row_on_a_line(write, tmp_path):
    write([walking(-170.5, 1e-7), SEATED])
    text = (tmp_path / "out/result.json").read_text()
    tracks = [talker["track"] for talker in json.loads(text)["talkers"]]
    assert tracks == [[[0, -170.5, 0], [0.5, 1e-7, 0]], []]
    assert " [0.0, -170.5, 0],\n" in text


@pytest.mark.parametrize(("swing", "most_bytes"), [(170, 200_000), (0.3, 50)])
def test_an_hours_track_is_small_and_true_to_half_a_degree(write, swing, most_bytes):
    times = np.arange(36000) / 10
    azimuths = swing * np.sin(times / 3)
    talker = replace(SEATED, track=tuple(zip(times, azimuths % 360, 0 * times, strict=True)))
    mark = write([talker]).select_one(".talker")
    assert len(mark["data-track"]) < most_bytes
    assert np.interp(times, *track_of(mark)) == pytest.approx(azimuths, abs=0.501)


def test_a_notebook_gets_a_results_lanes_turns_and_map():
    voice, setup = Recording.of(tone(3), FS), Setup(array={"positions": SQUARE})
    result = Result((walking(0, 90),), voice, "auto", 0.9, (), setup, rest=voice)
    audio = np.array([tone(3)] * 4)
    page = BeautifulSoup(play_result(result, audio).text, "html.parser")
    assert [x.text for x in page.select(".mt-name")] == ["Microphone", "Talker 1", "The rest"]
    assert json.loads(page.select(".mt-lane")[1]["data-turns"]) == [[0, 0.5], [1, 2]]
    assert page.select(".map .path") and len(page.select("audio[src^='data:']")) == 3
    for bad, cause in [(audio.T, "channels, samples"), (audio * np.nan, "finite")]:
        with pytest.raises(InputError, match=cause):
            play_result(result, bad)

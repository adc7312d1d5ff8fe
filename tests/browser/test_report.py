"""The report and its player in Chromium, opened as a file. Each talker is a tone of their own."""

from dataclasses import replace

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sparseroom import Setup
from sparseroom.audio import Recording
from sparseroom.display import play_result
from sparseroom.display.folder import write_folder
from sparseroom.display.sounds import mp3
from sparseroom.separation.plan import Talker
from sparseroom.separation.result import Result

FS, SHORT, LONG = 16000, 20, 130
TONES = {"Talker 1": 500, "Talker 2": 1000, "The rest": 2000}
LINE = [[0.05 * n, 0, 0] for n in range(4)]

AZIMUTH = """(mark) => {
    const { e: x, f: y } = mark.transform.baseVal[0].matrix;
    return (Math.atan2(-y, x) * 180) / Math.PI;
}"""
SOUNDS = "[...document.querySelectorAll('audio')]"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    def write(seconds):
        sounds = 0.1 * np.sin(2 * np.pi * np.outer([*TONES.values()], np.arange(seconds * FS) / FS))
        talkers = (
            Talker(60, 0, turns=((0, 0.4 * seconds),)),
            Talker(130, 0, turns=((0.6 * seconds, seconds),), level_db=-3),
        )
        voices, rest = Recording.of(sounds[:2], FS), Recording.of(sounds[2], FS)
        result = Result(
            talkers, voices, "auto", 0.9, (), Setup(array={"positions": LINE}), rest=rest
        )
        folder = tmp_path_factory.mktemp("report") / "out"
        write_folder(result, folder, Recording.of([sounds.sum(axis=0)] * 4, FS), "meeting.wav")
        return folder

    return {seconds: write(seconds) for seconds in (SHORT, LONG)}


def open_alone(page, folder, elsewhere):
    (elsewhere / "alone.html").write_bytes((folder / "report.html").read_bytes())
    page.goto((elsewhere / "alone.html").as_uri())


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def wait_until(page, seconds):
    page.wait_for_function(f"document.querySelector('input').valueAsNumber > {seconds}")


def test_a_short_report_plays_alone_and_solo_and_mute_choose_what_is_heard(
    page, folders, hear, tmp_path
):
    open_alone(page, folders[SHORT], tmp_path)
    for button, heard in [
        ("Play", "500,1000"),
        ("Solo Talker 2", "1000"),
        ("Solo Microphone", "500,1000,2000"),
        ("Solo The rest", "2000"),
        ("Solo The rest", "500,1000"),
        ("Mute Talker 2", "500"),
        ("Pause", ""),
    ]:
        press(page, button)
        hear(heard)


def test_a_long_report_plays_its_files_in_step_and_solo_stops_none(page, folders):
    page.goto((folders[LONG] / "report.html").as_uri())
    press(page, "Play")
    page.locator(".mt-strip").first.click()
    wait_until(page, LONG / 2 + 0.5)
    page.evaluate(f"{SOUNDS}.forEach((a) => a.onpause = () => window.gap = true)")
    press(page, "Solo The rest")
    assert page.evaluate(f"{SOUNDS}.map((a) => a.muted)") == [True, True, True, False]
    page.evaluate(f"{SOUNDS}[1].currentTime -= 0.1")
    page.wait_for_function(
        f"{SOUNDS}.every((a, _, all) => Math.abs(a.currentTime - all[3].currentTime) < 0.02)"
    )
    assert page.evaluate(f"!window.gap && {SOUNDS}.every((a) => !a.paused)")
    assert not page.locator(".mt-status").text_content()


def test_a_long_report_alone_names_the_missing_files_and_plays_the_microphone(
    page, folders, tmp_path
):
    open_alone(page, folders[LONG], tmp_path)
    expect(page.get_by_role("status")).to_contain_text("talker_1.wav, talker_2.wav, rest.wav")
    press(page, "Play")
    wait_until(page, 0.5)
    assert page.evaluate(f"!{SOUNDS}[0].muted && !{SOUNDS}[0].paused")


@pytest.mark.parametrize("seconds", [SHORT, LONG])
def test_the_keyboard_moves_and_plays_and_the_map_follows(page, folders, seconds):
    page.goto((folders[seconds] / "report.html").as_uri())
    lit = page.locator(".map .talker.speaking")
    assert lit.all_text_contents() == ["1"]
    for key in ("Tab", "Tab", "Tab", "End", "ArrowLeft"):
        page.keyboard.press(key)
    assert lit.all_text_contents() == ["2"]
    page.keyboard.press("Space")
    assert page.locator(".mt-play").text_content() == "Pause"
    expect(page.locator(".mt-play")).to_have_text("Play")  # at the end
    assert float(page.get_by_role("slider").input_value()) == seconds
    page.keyboard.press("Space")
    expect(lit).to_have_text("1")


@pytest.mark.parametrize(("width", "scheme"), [(1400, "light"), (320, "dark")])
def test_the_report_fits_and_passes_axe(page, folders, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.goto((folders[SHORT] / "report.html").as_uri())
    press(page, "Solo Talker 1")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    audit = Axe().run(page)
    assert not audit.violations_count, audit.generate_report()


@pytest.mark.parametrize("small", [False, True])
def test_a_held_sound_is_not_delayed_by_its_encoding(page, small):
    click = Recording.of(0.8 * (np.arange(96000) == 48000), 48000)
    loudest = """async (uri) => {
        const bytes = await (await fetch(uri)).arrayBuffer();
        const sound = await new OfflineAudioContext(1, 1, 16000).decodeAudioData(bytes);
        return sound.getChannelData(0).indexOf(Math.max(...sound.getChannelData(0)));
    }"""
    assert page.evaluate(loudest, mp3(click, small=small)) == pytest.approx(16000, abs=2)


@pytest.fixture
def walk(page, tmp_path):
    """Beside a line along y, a talker walks from 330° at 2 s to 30° at 8 s."""
    voice = Recording.of(np.zeros(10 * FS), FS)
    talker = replace(Talker(330, 0, turns=((2, 8),)), track=((2, 330, 0), (8, 30, 0)))
    setup = Setup(array={"positions": np.roll(LINE, 1, axis=1).tolist()})
    result = Result((talker,), voice, "auto", 0.9, (), setup, rest=voice)
    markup = play_result(result, np.zeros((4, 10 * FS))).text
    (tmp_path / "walk.html").write_text(f'<!doctype html><meta charset="utf-8">{markup}', "utf-8")
    page.goto((tmp_path / "walk.html").as_uri())


def test_seeking_moves_a_mark_the_short_way_round_and_its_mirror_image_too(page, walk):
    for time, azimuth in [(5, 0), (0, -30), (6.5, 15), (10, 30), (3, -20)]:
        page.get_by_role("slider").fill(str(time))
        assert page.locator(".talker").evaluate(AZIMUTH) == pytest.approx(azimuth, abs=0.5)
        mirrored = page.locator(".mirror").evaluate(AZIMUTH) % 360
        assert mirrored == pytest.approx(180 - azimuth, abs=0.5)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_mark_glides_as_it_plays_or_with_reduced_motion_hops(page, walk, motion):
    page.emulate_media(reduced_motion=motion)
    page.get_by_role("slider").fill("2")
    mark = page.locator(".talker")
    mark.evaluate(f"""(mark) => {{
        window.seen = new Set();
        new MutationObserver(() => seen.add(({AZIMUTH})(mark))).observe(mark, {{attributes: true}});
    }}""")
    press(page, "Play")
    wait_until(page, 7)
    seen = page.evaluate("[...seen]")
    assert seen == sorted(seen) and seen[-1] > 9
    assert min(np.diff(seen)) > 19 if motion == "reduce" else np.median(np.diff(seen)) < 3
    press(page, "Pause")
    time = float(page.get_by_role("slider").input_value())
    assert mark.evaluate(AZIMUTH) == pytest.approx(min(10 * (time - 5), 30), abs=0.5)


def test_a_click_on_the_map_plays_one_talker_and_a_second_the_talkers_together(
    page, folders, hear, tmp_path
):
    open_alone(page, folders[SHORT], tmp_path)
    for talker, heard in [(1, "1000"), (0, "500"), (0, "500,1000")]:
        page.locator(f'.mt-map .talker[data-talker="{talker}"]').click()
        hear(heard)

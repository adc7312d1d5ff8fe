"""The player wherever it stands: in a page of its own, on the site, and in JupyterLab."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from playwright.sync_api import expect

from sparseroom.display import players

FS = 16000
CHAPTER = "book/chapters/01_five_talkers.html"
TONES = """
import numpy as np
from sparseroom.course import Slider, explore
from sparseroom.display import players

def tones(hertz):
    time = np.arange(100 * 16000) / 16000
    return players({"a": np.sin(1000 * np.pi * time), "b": np.sin(2 * np.pi * hertz * time)}, 16000)
"""
WALK = """
import numpy as np
from sparseroom import Setup
from sparseroom.audio import Recording
from sparseroom.display import play_result
from sparseroom.separation.plan import Talker
from sparseroom.separation.result import Result

voice = Recording.of(np.zeros(10 * 16000), 16000)
talker = Talker(0, 0, turns=((2, 8),), track=((2, 0, 0), (8, 180, 0)))
setup = Setup(array={"ambisonics": "ambix"})
play_result(Result((talker,), voice, "auto", 0.9, (), setup, rest=voice), np.zeros((4, 160000)))
"""
STATES = "(sounds) => sounds.map((a) => (a.paused ? 'paused' : a.muted ? 'muted' : 'heard'))"
COUNT_DECODING = """
window.decoded = 0;
const decode = AudioContext.prototype.decodeAudioData;
AudioContext.prototype.decodeAudioData = function (bytes) {
    return decode.call(this, bytes).finally(() => decoded++);
};
"""


def tone(hertz, seconds):
    return np.sin(2 * np.pi * hertz * np.arange(seconds * FS) / FS)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def time_of(player):
    return float(player.get_by_role("slider").input_value())


def wait_until(player, seconds):
    slider = player.get_by_role("slider").element_handle()
    player.page.wait_for_function(f"(slider) => slider.valueAsNumber > {seconds}", arg=slider)


@pytest.fixture
def show(page, tmp_path):
    """Opens a file that holds these players, and gives them."""

    def open_page(*parts):
        markup = "".join(part.text for part in parts)
        (tmp_path / "a.html").write_text(f"<!doctype html>{markup}", "utf-8")
        page.goto((tmp_path / "a.html").as_uri())
        return page.locator(".multitrack").all()

    return open_page


@pytest.fixture
def served(site):
    """The site's address on a web server."""
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("lossless", [False, True])
def test_one_click_switches_lanes_and_none_is_restarted(page, show, hear, lossless):
    sounds = {"a": tone(500, 60), "b": np.array([tone(1000, 60), tone(2000, 60)])}
    (player,) = show(players(sounds, FS, lossless=lossless))
    press(player, "Play")
    hear("500")
    page.evaluate("void (AudioScheduledSourceNode.prototype.stop = () => (window.gap = true))")
    for button, heard in [("Solo b", "1000,2000"), ("Solo b", "500,1000,2000"), ("Solo a", "500")]:
        press(player, button)
        hear(heard)
    assert not page.evaluate("window.gap")


def test_a_click_on_a_lane_moves_there_and_takes_the_solo(show, hear):
    (player,) = show(players({"a": tone(500, 60), "b": tone(1000, 60)}, FS))
    player.locator(".mt-strip").last.click()
    assert time_of(player) == pytest.approx(30, abs=0.2)
    player.page.keyboard.press("Space")
    hear("1000")


@pytest.mark.parametrize("seconds", [20, 130], ids=["decoded", "streamed"])
def test_the_time_line_outlasts_a_short_lane_and_can_loop(show, seconds):
    (player,) = show(players({"short": tone(500, 1), "long": tone(1000, seconds)}, FS))
    short, long = (svg.bounding_box()["width"] for svg in player.locator("svg").all())
    assert short / long == pytest.approx(1 / seconds, rel=0.05)
    press(player, "Loop")
    press(player, "Play")
    wait_until(player, 1.5)
    assert time_of(player) < 15
    player.get_by_role("slider").fill(str(seconds - 0.5))
    player.page.wait_for_function("document.querySelector('input').valueAsNumber < 10")
    assert player.locator(".mt-play").text_content() == "Pause"


def test_a_single_sound_has_no_solo_or_mute_and_its_name_stays_text(show):
    name = '"><b>Q&A'
    (player,) = show(players({name: tone(500, 1)}, FS))
    assert player.get_by_role("button").all_text_contents() == ["Play", "Loop"]
    assert player.locator(".mt-name").text_content() == name and not player.locator("b").count()


def test_of_two_players_on_a_page_one_plays_at_a_time(page, show, hear):
    first, second = show(*(players({"a": tone(hertz, 60)}, FS) for hertz in (500, 1000)))
    press(first, "Play")
    hear("500")
    press(second, "Play")
    hear("1000")
    assert page.locator(".mt-play").all_text_contents() == ["Play", "Pause"]


def test_without_scripts_each_sound_has_a_plain_player(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((site / "book/index.html").as_uri())
        assert page.locator(".multitrack").first.locator("audio[controls]:visible").count() == 7
        assert not page.locator(".multitrack button").count()


def test_the_front_page_plays_the_mixture_and_a_talker_at_a_click_through_file(page, site):
    page.goto((site / "book/index.html").as_uri())
    player = page.locator(".multitrack").first

    def expect_to_hear(lane):
        states = ["heard" if n == lane else "muted" for n in range(7)]
        page.wait_for_function(
            f"([player, states]) => ({STATES})([...player.querySelectorAll('audio')]).join()"
            " == states",
            arg=[player.element_handle(), states],
        )

    press(player, "Loop")
    press(player, "Play")
    expect_to_hear(0)
    for lane in (2, 0):
        player.locator('.mt-map [data-talker="1"]').click()
        expect_to_hear(lane)
    press(player, "Solo Talker 3")
    expect_to_hear(3)
    page.keyboard.press("ArrowRight")  # which elsewhere turns the page
    press(player, "Pause")
    assert player.locator("audio").evaluate_all(STATES) == ["paused"] * 7
    assert page.url.endswith("index.html") and not player.locator("audio:visible").count()


def test_a_served_page_decodes_only_what_is_played(page, served):
    page.add_init_script(COUNT_DECODING)
    page.goto(f"{served}/{CHAPTER}")
    player = page.locator(".multitrack").first
    expect(player.locator(".mt-play")).to_be_visible()
    assert page.evaluate("decoded") == 0
    press(player, "Play")
    wait_until(player, 0.2)
    assert page.evaluate("decoded") == player.locator(".mt-lane").count()


def test_in_a_static_explorer_the_old_frame_stops_and_the_new_one_carries_on(page, site):
    page.goto((site / CHAPTER).as_uri())
    explorer = page.locator(".explorer:has(.multitrack)").first
    player, control = explorer.locator(".multitrack"), explorer.locator("form input").first
    old = player.element_handle()
    player.get_by_role("slider").fill("0.5")  # the time line is not one of the explorer's controls
    press(player, "Loop")
    press(player, "Play")
    wait_until(player, 0.7)
    assert old.evaluate("(old) => old.isConnected")

    control.press("ArrowRight" if control.input_value() == "0" else "ArrowLeft")
    page.wait_for_function("(old) => !old.isConnected", arg=old)
    assert set(old.eval_on_selector_all("audio", STATES)) == {"paused"}
    page.wait_for_function(
        f"(player) => ({STATES})([...player.querySelectorAll('audio')])[0] === 'heard'",
        arg=player.element_handle(),
    )


def test_a_cells_output_plays_in_jupyterlab_from_the_keyboard(page, run_code, hear):
    run_code(TONES, "tones(1000)", "tones(2000)")
    first, second = page.locator(".multitrack").first, page.locator(".multitrack").nth(1)
    first.get_by_role("button", name="Play").press("Enter")
    hear("500")
    first.get_by_role("button", name="Solo b").press("Space")
    hear("1000")
    second.get_by_role("button", name="Solo b").press("Enter")
    for key in ("ArrowUp", "ArrowRight"):
        second.get_by_role("slider").press(key)
    assert time_of(second) == 10
    page.keyboard.press("Space")
    hear("2000")


def test_a_results_map_lights_up_and_moves_in_jupyterlab(page, run_code):
    run_code(WALK)
    page.locator(".multitrack").get_by_role("slider").fill("5")
    expect(page.locator(".talker.speaking")).to_have_attribute("transform", "translate(0.0,-112.0)")


def test_in_a_live_explorer_the_old_frame_stops_and_the_new_one_carries_on(page, run_code, hear):
    run_code(TONES, "explore(tones, hertz=Slider('Pitch', [1000, 2000], between=False))")
    player = page.locator(".explorer-view .multitrack")
    press(player, "Solo b")
    player.get_by_role("slider").fill("20")
    press(player, "Play")
    hear("1000")
    page.locator(".noUi-handle").press("ArrowRight")
    hear("2000")
    assert time_of(player) > 20
    press(player, "Pause")
    hear("")

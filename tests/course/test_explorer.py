import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib import pyplot

from sparseroom.acoustics.room import Room
from sparseroom.course import Choice, Slider, edit_layout, explore
from sparseroom.course.explorer import STATIC_VARIABLE, PlayerScript
from sparseroom.errors import InputError


@pytest.fixture
def static(monkeypatch):
    monkeypatch.setenv(STATIC_VARIABLE, "1")


def frames(html):
    templates = BeautifulSoup(html.text, "html.parser").select("template")
    return {template["data-key"]: template.p.string for template in templates}


def label(count, name):
    if count == 4:
        raise InputError("four is <too> many")
    return f"{count} {name}"


def test_the_site_gets_a_frame_for_every_setting(static):
    html = explore(label, count=Slider("Count", [1, 4]), name=Choice("Name", ["<a>", "b"]))
    refusal = "This setting cannot be used: four is <too> many."
    assert frames(html) == {"0-0": "1 <a>", "0-1": "1 b", "1-0": refusal, "1-1": refusal}


def test_a_live_only_control_stays_at_its_start_on_the_site(static):
    name = Choice("Name", ["a", "b"], start="b", live_only=True)
    html = explore(label, count=Slider("Count", [1, 2]), name=name)
    assert frames(html) == {"0": "1 b", "1": "2 b"}


def test_a_refused_opening_frame_fails_the_build(static):
    with pytest.raises(InputError):
        explore(label, count=Slider("Count", [4, 5]), name=Choice("Name", "ab"))


def test_alt_text_follows_the_setting_and_no_figure_stays_open(static):
    def draw(size):
        pyplot.figure()
        return pyplot.figure(figsize=(size, 1))

    before = pyplot.get_fignums()
    html = explore(draw, alt="{size} wide", size=Slider("Size", [1, 2]))
    images = BeautifulSoup(html.text, "html.parser").find_all("img")
    assert [image["alt"] for image in images] == ["1 wide", "1 wide", "2 wide"]  # view, frames
    assert pyplot.get_fignums() == before


def test_the_layout_editor_offers_its_presets_on_the_site(static):
    presets = {"one": ([[1, 1, 1]], [[2, 2, 1]]), "two": ([[1, 1, 1], [2, 1, 1]], [[2, 2, 1]])}
    html = edit_layout(lambda mics, _: str(mics.shape), Room((3, 3, 3), 0.4), presets, cell=0.5)
    assert frames(html) == {"0": "(1, 3)", "1": "(2, 3)"}


def test_a_live_explorer_takes_values_between_and_recovers_from_a_refusal():
    box = explore(label, count=Slider("Count", [1, 8]), name=Choice("Name", "ab"))
    slider, view = box.children[0], box.children[-1].children[-1]
    slider.value = 4
    assert "four is &lt;too&gt; many" in view.value
    slider.value = 5
    assert "5 a" in view.value


def test_a_live_explorer_brings_the_players_script_before_any_frame_needs_it():
    box = explore(lambda x: str(x), x=Slider("x", [1, 2]))
    (script,) = [part for part in box.children[-1].children if isinstance(part, PlayerScript)]
    assert "customElements.define" in script._esm


def test_a_fault_leaves_no_old_frame_standing():
    box = explore(lambda x: str(1 / x), x=Slider("x", [1, 0]))
    with pytest.raises(ZeroDivisionError):
        box.children[0].value = 0
    assert "ZeroDivisionError" in box.children[-1].children[-1].value


@pytest.mark.parametrize(
    ("slider", "value"),
    [(Slider("p", [0.2, 1.0]), 0.63), (Slider("λ", [1e-4, 0.1], log=True), 0.003)],
)
def test_a_live_slider_spans_its_values(slider, value):
    widget = slider.widget()
    for asked, given in [(value, value), (1e-9, slider.values[0]), (9, slider.values[-1])]:
        widget.value = asked
        assert widget.value == pytest.approx(given)


def test_a_slider_can_keep_to_its_values():
    widget = Slider("Window", [256, 1024], between=False).widget()
    widget.slider.index = 1
    assert widget.value == 1024


def test_a_control_must_start_at_one_of_two_values_or_more():
    with pytest.raises(InputError, match="one of its values"):
        Slider("x", [1, 2], start=3)
    with pytest.raises(InputError, match="two values"):
        Choice("x", ["only"])


def test_a_logarithmic_slider_of_whole_numbers_gives_whole_numbers():
    widget = Slider("Block size", [1, 4, 16], start=4, log=True).widget()
    assert tuple(widget.stops.values()) == tuple(range(1, 17))
    assert {type(stop) for stop in (widget.value, *widget.stops.values())} == {int}


@pytest.mark.parametrize(
    ("typed", "value"),
    [("1024", 1024), (" 900 ", 1024), ("1e9", 1024), ("inf", np.inf), ("wide", 256), ("nan", 256)],
)
def test_a_typed_value_picks_the_nearest_stop_and_the_box_shows_it(typed, value):
    widget = Slider("Window", [64, 256, 1024, np.inf], start=256).widget()
    widget.box.value = typed
    assert (widget.value, widget.box.value) == (value, str(value))


def test_a_setting_that_is_visited_again_is_not_computed_again():
    calls = []
    box = explore(lambda x: calls.append(x) or f"at {x}", x=Slider("x", [1, 3]))
    for x in (2, 1, 2):
        box.children[0].value = x
        assert f"at {x}" in box.children[-1].children[-1].value
    assert calls == [1, 2]


def dots(curve):
    """The places of a curve's dots, from the left and from the bottom, and which is marked."""
    circles = curve("circle")
    places = np.array([[float(dot["cx"]), -float(dot["cy"])] for dot in circles])
    return places - places[0], np.argmax([float(dot["r"]) for dot in circles])


def scored(size, gain):
    if size == 8:
        raise InputError("too large")
    return {"SDR (dB)": gain * size}


SCORED = {"size": Slider("Size", [1, 2, 4, 8], log=True), "gain": Slider("Gain", [1, -1])}


def test_the_site_draws_the_score_against_each_slider_with_the_others_held(static):
    soup = BeautifulSoup(explore(scored, **SCORED).text, "html.parser")
    by_size, by_gain = soup.select_one("template[data-key='1-1']")(role="img")
    places, marked = dots(by_size)
    np.testing.assert_allclose(places / abs(places[1]), [[0, 0], [1, -1], [2, -3]], atol=0.01)
    assert marked == 1
    assert dots(by_gain)[0][1, 1] == pytest.approx(-4 * places[1, 1], rel=0.01)  # on one scale
    assert by_size["aria-label"] == "SDR (dB) against Size, which is now 2."


def test_a_live_curve_gains_a_point_at_each_setting():
    size, gain, under = explore(scored, **SCORED).children

    def by_size():
        return dots(BeautifulSoup(under.children[-1].value, "html.parser").select("svg[role]")[0])

    size.value = 5
    size.value = 3
    assert (len(by_size()[0]), by_size()[1]) == (3, 1)
    gain.value = 0
    assert len(by_size()[0]) == 1


def test_a_score_that_is_not_finite_gets_no_dot(static):
    html = explore(lambda x: {"score": x or np.nan}, x=Slider("x", [0, 1, 2]))
    view = BeautifulSoup(html.text, "html.parser").select_one(".explorer-view .explorer-curve")
    assert len(view.select("circle")) == 2 and "nan" not in str(view)


def test_the_layout_editors_menu_follows_an_edit_and_restores_the_preset():
    presets = {"one": ([[1, 1, 1]], [[2, 2, 1]]), "two": ([[2, 1, 1]], [[2, 2, 1]])}
    editor = edit_layout(lambda mics, _: str(mics), Room((3, 3, 3), 0.4), presets, cell=0.5)
    menu, plan = editor.children[0].children
    menu.value = "your own"  # there is none yet
    assert menu.value == "one"
    plan.value = plan.value | {"mics": [[0.5, 1, 1]]}
    assert menu.value == "your own"
    for name, x in [("one", 1), ("two", 2), ("your own", 0.5)]:
        menu.value = name
        assert plan.value["mics"] == [[x, 1, 1]] and menu.value == name

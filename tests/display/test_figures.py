import subprocess
import sys
from base64 import b64decode
from io import BytesIO

import matplotlib
import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb

from sparseroom.acoustics.room import Room
from sparseroom.display import plot_room, plot_spectrograms, show, talker_colour
from sparseroom.errors import InputError

ROOM = Room((4, 3, 3), 0.4)


def colour_at(figure, x, y):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    column, row = figure.axes[0].transData.transform((x, y)).astype(int)
    return np.asarray(canvas.buffer_rgba())[-row, column, :3] / 255


def test_heat_lands_on_its_own_cell_in_any_order():
    cells = np.random.default_rng(0).permutation(ROOM.cells(0.5, 1.4))
    heat = np.all(cells[:, :2] == [3.25, 0.75], axis=1)
    figure = plot_room(ROOM, heat=heat, heat_at=cells)
    assert colour_at(figure, 3.25, 0.75).max() < 0.5
    assert colour_at(figure, 0.75, 2.25).min() > 0.95


@pytest.mark.parametrize("room", [ROOM, None])
def test_a_talker_is_drawn_in_place_in_its_colour(room):
    figure = plot_room(room, talkers=[[1, 1, 1.4], [3, 2, 1.4]], mics=[[0, 0], [4, 3]])
    assert colour_at(figure, 3.08, 2) == pytest.approx(to_rgb(talker_colour(1)), abs=0.02)


def test_heat_without_its_points_is_refused():
    with pytest.raises(InputError, match="heat_at"):
        plot_room(ROOM, heat=np.ones(48))
    with pytest.raises(InputError, match="48 points"):
        plot_room(ROOM, heat=np.ones(5), cell=0.5)


def test_spectrograms_share_a_scale_and_put_a_tone_at_its_frequency():
    tone = np.sin(2 * np.pi * 2000 * np.arange(16000) / 16000)
    figure = plot_spectrograms({"loud": tone, "quiet": tone / 10, "$_$": 0 * tone}, 16000)
    levels = [ax.images[0].get_array().max() for ax in figure.axes[:3]]
    assert levels == pytest.approx([0, -20, -60], abs=1e-6)
    assert colour_at(figure, 0.5, 2.0).sum() > 1 > colour_at(figure, 0.5, 4.0).sum()


def test_show_gives_alt_text_closes_the_figure_and_leaves_the_style_alone():
    before = matplotlib.rcParams["font.size"]
    figure, _ = pyplot.subplots()
    alt = 'A "flat" <line>'
    assert BeautifulSoup(show(figure, alt).text, "html.parser").img["alt"] == alt
    assert not pyplot.fignum_exists(figure.number)
    assert matplotlib.rcParams["font.size"] == before
    with pytest.raises(InputError, match="alt text"):
        show(figure, " ")


@pytest.mark.parametrize(("left", "wider"), [(0.3, False), (0.13, True), (0.1, True)])
def test_show_widens_a_figure_only_if_its_edge_would_cut_a_label(left, wider):
    margins = {"left": left, "bottom": 0.2}
    figure, ax = pyplot.subplots(figsize=(4, 2), layout="none", gridspec_kw=margins)
    ax.set_ylabel("level (dB)")
    image = BeautifulSoup(show(figure, "Empty axes.").text, "html.parser").img
    pixels = pyplot.imread(BytesIO(b64decode(image["src"].partition(",")[2])), "webp")
    assert pixels[:, 0].min() > 240
    assert (int(image["width"]) > 4 * 96) == wider
    assert int(image["height"]) == 2 * 96


def test_display_needs_no_jupyter():
    code = "import sys, sparseroom.display; sys.exit('IPython' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

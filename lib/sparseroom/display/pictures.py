"""A figure as an image with alt text and a caption."""

from html import escape
from io import BytesIO

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imread, imsave
from matplotlib.transforms import Bbox

from sparseroom.display.markup import Html, captioned, data_uri
from sparseroom.display.style import STYLE
from sparseroom.errors import InputError

DOTS_PER_INCH = 130
SCREEN_PIXELS_PER_INCH = 96
CLEARANCE = 0.04  # inches between a label that stuck out and the new edge


@matplotlib.rc_context(STYLE)
def show(figure: Figure, alt: str, *, caption: str = "", label: str = "") -> Html:
    """The figure as a WebP image. It is closed, so that a notebook does not draw it twice.

    Args:
        figure: Any matplotlib figure.
        alt: What a reader who cannot see the figure should learn from it.
        caption: Plain text to stand under it.
        label: The name by which the book's prose links to a captioned figure.
    """
    if not alt.strip():
        raise InputError("the figure has no alt text; say in a sentence what it shows")
    if figure.canvas.manager:
        from matplotlib import pyplot  # slow to load, and only its own figures need closing

        pyplot.close(figure)
    pixels = _drawn(figure)
    image = BytesIO()
    imsave(image, pixels, format="webp", pil_kwargs={"quality": 82, "method": 2})
    height, width = np.array(pixels.shape[:2]) * SCREEN_PIXELS_PER_INCH / DOTS_PER_INCH
    image_tag = (
        f'<img class="picture" alt="{escape(alt)}" width="{width:.0f}" height="{height:.0f}" '
        'style="display:block;max-width:100%;height:auto;margin:0.4em auto" '
        f'src="{data_uri(image.getvalue(), "image/webp")}">'
    )
    return captioned(image_tag, caption, label)


def _drawn(figure: Figure) -> np.ndarray:
    """The figure's pixels, ``(rows, columns, 4)``, widened if its edge would cut a label."""
    own_dpi = figure.dpi
    figure.set_dpi(DOTS_PER_INCH)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # straight to the canvas, since savefig would draw the figure twice
    pixels = np.asarray(canvas.buffer_rgba())
    if _seems_cut(figure, pixels):
        whole = Bbox.union([figure.bbox_inches, figure.get_tightbbox().padded(CLEARANCE)])
        file = BytesIO()
        figure.savefig(file, format="png", dpi=DOTS_PER_INCH, bbox_inches=whole)
        file.seek(0)
        pixels = imread(file)
    figure.set_dpi(own_dpi)
    return pixels


def _seems_cut(figure: Figure, pixels: np.ndarray) -> bool:
    """Whether ink meets the edge, or an axis's name lies beyond it. Measuring all would be slow."""
    edge = np.vstack([*pixels[[0, -1]], pixels[:, 0], pixels[:, -1]])
    names = [axis.label for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)]
    boxes = [name.get_window_extent() for name in names if name.get_text()]
    return bool(np.ptp(edge, axis=0).any()) or not all(map(figure.bbox.overlaps, boxes))

"""One frame of an explorer: what its function returns for one setting, as HTML."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

import pandas as pd
from matplotlib import pyplot
from matplotlib.figure import Figure

from sparseroom.course.controls import Control, Slider
from sparseroom.course.curves import Scores, chart, curve
from sparseroom.course.tables import table
from sparseroom.display import Html, show
from sparseroom.errors import InputError
from sparseroom.parallel import one_blas_thread


@dataclass(frozen=True)
class Frame:
    """The settings, the results as markup, and the scores that were among the results."""

    settings: Mapping[str, Any]
    markup: str
    scores: Scores = field(default_factory=dict)


def frame(function: Callable, settings: Mapping[str, Any], alt: str) -> Frame:
    """Call ``function(**settings)`` and lay its results out, one under another."""
    already_open = set(pyplot.get_fignums())
    try:
        with one_blas_thread():
            results = function(**settings)
        markup, scores = "", dict[str, float]()
        for part in results if isinstance(results, tuple | list) else [results]:
            if isinstance(part, Mapping):
                scores.update(part)
            else:
                markup += _markup(part, alt.format(**settings))
        return Frame(settings, markup, scores)
    finally:
        for number in set(pyplot.get_fignums()) - already_open:
            pyplot.close(number)


def frame_or_refusal(function: Callable, settings: Mapping[str, Any], alt: str) -> Frame:
    """The frame, or the reason why these settings have none."""
    try:
        return frame(function, settings, alt)
    except InputError as error:
        return Frame(settings, message(f"This setting cannot be used: {error}."))


def with_curves(shown: Frame, frames: Collection[Frame], controls: Mapping[str, Control]) -> str:
    """A frame's markup, under its scores against each slider, as far as ``frames`` give them."""
    if not shown.scores:
        return shown.markup
    span = [score for other in frames for score in other.scores.values()]

    def along(name: str, slider: Slider) -> str:
        present = shown.settings[name]
        in_line = [f for f in frames if {**f.settings, name: present} == shown.settings]
        return curve(slider, {f.settings[name]: f.scores for f in in_line}, present, span)

    curves = [along(n, c) for n, c in controls.items() if isinstance(c, Slider) and c.is_numeric]
    return chart(curves, shown.scores) + shown.markup


def message(text: str) -> str:
    """A notice that stands in place of a frame."""
    style = "border-left:4px solid #D55E00;padding:0.5em;line-height:1.4"
    return f'<p class="explorer-message" role="alert" style="{style}">{escape(text)}</p>'


def _markup(part: object, alt: str) -> str:
    match part:
        case Html():
            return part.text
        case Figure():
            return show(part, alt).text
        case pd.DataFrame():
            return table(part).text
        case str():
            return (
                f'<p style="margin:0.4em 0;line-height:1.4;white-space:pre-line">{escape(part)}</p>'
            )
    raise TypeError(
        f"an explorer shows figures, players, tables, text and scores, not {type(part)}"
    )

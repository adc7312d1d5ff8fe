"""One frame of an explorer: what its function returns for one setting, as HTML."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import pandas as pd
from matplotlib import pyplot
from matplotlib.figure import Figure

from sparseroom.course.tables import table
from sparseroom.display import Html, show
from sparseroom.errors import InputError
from sparseroom.parallel import one_blas_thread


def frame(function: Callable, settings: Mapping[str, Any], alt: str) -> str:
    """Call ``function(**settings)`` and lay its results out, one under another."""
    already_open = set(pyplot.get_fignums())
    try:
        with one_blas_thread():
            results = function(**settings)
        parts = results if isinstance(results, tuple | list) else [results]
        return "".join(_markup(part, alt.format(**settings)) for part in parts)
    finally:
        for number in set(pyplot.get_fignums()) - already_open:
            pyplot.close(number)


def frame_or_refusal(function: Callable, settings: Mapping[str, Any], alt: str) -> str:
    """The frame, or the reason why these settings have none."""
    try:
        return frame(function, settings, alt)
    except InputError as error:
        return message(f"This setting cannot be used: {error}.")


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
    raise TypeError(f"an explorer shows figures, players, tables and text, not {type(part)}")

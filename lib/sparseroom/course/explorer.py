"""Explorers: a function and its controls, live in a notebook and precomputed on the site."""

import os
from collections import deque
from collections.abc import Callable, Mapping
from itertools import product

import anywidget
import ipywidgets

from sparseroom.course.controls import Control
from sparseroom.course.frames import Frame, frame, frame_or_refusal, message, with_curves
from sparseroom.display import Html
from sparseroom.display.markup import captioned
from sparseroom.display.multitrack import script

STATIC_VARIABLE = "SPARSEROOM_STATIC"
KEPT_FRAMES = 100  # by a live explorer; a large one takes 300 kB


class PlayerScript(anywidget.AnyWidget):
    """Shows nothing, but runs the player's script, which an HTML widget would not."""

    _esm = f"{script()}\nexport default {{ render() {{}} }};"


def is_static() -> bool:
    """Whether this notebook is being run to build the site, where there will be no kernel."""
    return STATIC_VARIABLE in os.environ


def explore(
    function: Callable, *, alt: str = "", caption: str = "", label: str = "", **controls: Control
) -> Html | ipywidgets.Widget:
    """Let the reader change a function's arguments, and see and hear the result.

    Args:
        function: Takes a keyword for each control. Returns a figure, players, a table, a line
            of text or a dict of scores, or a tuple of these. Scores are drawn against each slider,
            on one scale. An ``InputError`` that it raises becomes a message. Its results are kept,
            so a setting that is visited again is not computed again.
        alt: The alt text of its figures; ``{name}`` stands for the value of that control.
        caption: Plain text to stand under the explorer.
        label: The name by which the book's prose links to it.
        **controls: A ``Slider`` or a ``Choice`` for each argument.
    """
    if is_static():
        return captioned(static_explorer(function, controls, alt).text, caption, label)
    widgets = {name: control.widget() for name, control in controls.items()}
    view = live_view(function, widgets, alt, caption, controls)
    return ipywidgets.VBox([*widgets.values(), view])


def live_view(
    function: Callable,
    widgets: Mapping[str, ipywidgets.ValueWidget],
    alt: str,
    caption: str = "",
    controls: Mapping[str, Control] | None = None,
) -> ipywidgets.Widget:
    """A view of the function's results, redrawn whenever one of the widgets changes its value.

    Scores are drawn against the sliders among ``controls``, at the settings visited so far.
    """
    view = ipywidgets.HTML().add_class("explorer-view")
    status = ipywidgets.Label(layout={"height": "1.8em"})
    frames: deque[Frame] = deque(maxlen=KEPT_FRAMES)

    def frame_at(settings: Mapping[str, object]) -> Frame:
        for kept in frames:
            if kept.settings == settings:
                return kept
        frames.append(frame_or_refusal(function, settings, alt))
        return frames[-1]

    def redraw(_change: object = None) -> None:
        status.value = "Working…"
        settings = {name: widget.value for name, widget in widgets.items()}
        try:
            view.value = with_curves(frame_at(settings), frames, controls or {})
        except Exception as error:
            # A widget's errors go to a log that few readers open: leave no old frame standing.
            view.value = message(f"{type(error).__name__}: {error}")
            raise
        finally:
            status.value = ""

    for widget in widgets.values():
        widget.observe(redraw, "value")
    redraw()
    under = [ipywidgets.HTML(captioned("", caption, "").text)] if caption else []
    return ipywidgets.VBox([PlayerScript(), status, view, *under])


def static_explorer(function: Callable, controls: Mapping[str, Control], alt: str) -> Html:
    """Every frame, each in a template, from which the site's ``explorer.js`` picks one."""
    start = {name: control.start for name, control in controls.items()}
    shown = {name: control for name, control in controls.items() if not control.live_only}
    opening = frame(function, start, alt)  # a refusal here is a fault in the chapter: let it rise
    frames = {}
    for indices in product(*(range(len(control.values)) for control in shown.values())):
        chosen = {name: shown[name].values[i] for name, i in zip(shown, indices, strict=True)}
        settings = start | chosen
        key = "-".join(map(str, indices))
        frames[key] = opening if settings == start else frame_or_refusal(function, settings, alt)

    def content(one: Frame) -> str:
        return with_curves(one, frames.values(), shown)

    templates = [f'<template data-key="{key}">{content(f)}</template>' for key, f in frames.items()]
    inputs = "".join(control.html() for control in shown.values())
    return Html(
        '<div class="explorer" role="group" aria-label="Explorer">'
        f'<form class="explorer-controls" autocomplete="off">{inputs}</form>'
        f'<div class="explorer-view">{content(opening)}</div>{"".join(templates)}</div>'
    )

"""An explorer's scores against one of its sliders, as a small SVG, which costs nothing to draw."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from sparseroom.course.controls import Slider

type Scores = Mapping[str, float]

WIDTH, HEIGHT = 330, 180  # pixels
LEFT, RIGHT, TOP, BOTTOM = 40, 312, 10, 138  # the edges of the plotted area
INSET = 8  # from the first stop to the vertical axis
LETTER = 7.5  # the width of a digit
# No colour of the first five talkers, and each shows on white and on black.
LOOKS = (("currentColor", "none"), ("#3E9BD1", "6 3"), ("#999933", "2 3"))


def curve(slider: Slider, points: Mapping[float, Scores], present: float, span: ArrayLike) -> str:
    """A line for each score, with a large dot at the present setting.

    Args:
        slider: Gives the horizontal axis.
        points: The scores at each of its values for which they are known.
        present: The value that it has now, which is one of those.
        span: Scores that the vertical axis must reach.
    """
    warp = np.log if slider.log else np.asarray
    ends = warp([min(slider.values), max(slider.values)])
    levels = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*_range_of(span))

    def across(value: float) -> float:
        return float(np.interp(warp(value), ends, [LEFT + INSET, RIGHT]))

    def down(score: float) -> float:
        return float(np.interp(score, [levels[0], levels[-1]], [BOTTOM, TOP]))

    parts = [_text((LEFT + RIGHT) / 2, HEIGHT - 6, slider.label)]
    for level in levels:
        parts += [_rule(f"M{LEFT} {down(level):.1f}H{RIGHT}", 0.2)]
        parts += [_text(LEFT - 6, down(level) + 4, f"{level:zg}".replace("-", "−"), "end")]
    stops = sorted(zip(map(across, slider.values), slider.captions, strict=True))
    parts += [_text(x, BOTTOM + 18, caption) for x, caption in _uncrowded(stops)]
    parts += [_rule(f"M{across(present):.1f} {TOP}V{BOTTOM}", 0.6)]
    for name, (colour, dashes) in zip(points[present], cycle(LOOKS)):
        known = {v: s[name] for v, s in sorted(points.items()) if np.isfinite(s.get(name, np.nan))}
        dots = {value: (across(value), down(score)) for value, score in known.items()}
        parts += [_line([*dots.values()], colour, dashes)]
        parts += [_dot(*at, 5.5 if value == present else 2.5, colour) for value, at in dots.items()]
    alt = f"{' and '.join(points[present])} against {slider.label}, which is now {present:.3g}."
    return (
        f'<svg class="explorer-curve" role="img" aria-label="{escape(alt)}" font-size="13" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" style="flex:1 1 260px;max-width:400px" '
        f'fill="currentColor">{"".join(parts)}</svg>'
    )


def chart(curves: Sequence[str], scores: Scores) -> str:
    """The curves side by side, under a key that gives the present scores."""
    key = "".join(
        '<span><svg width="28" height="10" aria-hidden="true" style="vertical-align:baseline">'
        f"{_line([(0, 5), (24, 5)], *look)}</svg>{escape(name)}: <b>{value:.3g}</b></span>"
        for (name, value), look in zip(scores.items(), cycle(LOOKS))
    )
    row = '<div style="display:flex;flex-wrap:wrap;justify-content:center;gap:0 1.5em">{}</div>'
    return row.format(key) + row.format("".join(curves))


def _range_of(scores: ArrayLike) -> tuple[float, float]:
    """The least and the greatest, moved apart if they are one."""
    finite = np.extract(np.isfinite(scores), scores)
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    margin = (0.1 * abs(low) or 1.0) * (low == high)
    return low - margin, high + margin


def _uncrowded(stops: Sequence[tuple[float, str]]) -> list[tuple[float, str]]:
    """Those of the placed captions that clear the one before."""
    kept = [stops[0]]
    for x, caption in stops[1:]:
        if x - kept[-1][0] > LETTER * (len(caption + kept[-1][1]) / 2 + 1):
            kept.append((x, caption))
    return kept


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def _rule(path: str, opacity: float) -> str:
    return f'<path d="{path}" stroke="currentColor" opacity="{opacity}"/>'


def _line(places: Sequence[tuple[float, float]], colour: str, dashes: str) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
    look = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
    return f'<polyline points="{points}" {look}/>'


def _dot(x: float, y: float, radius: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>'

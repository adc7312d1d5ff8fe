"""The talkers from above, as a drawing that a player can light up and move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.display.angles import format_angle
from sparseroom.display.style import legible_on, talker_colour
from sparseroom.display.tracks import movers, moves, packed, rows_of, swept
from sparseroom.geometry import THIN, angles, direction, extent, normal, unit
from sparseroom.separation.plan import Talker
from sparseroom.separation.result import Result

# In the drawing's units, of which it is 320 wide.
RING, ARRAY, DOT = 112, 26, 12
LEAST_MIRROR = 3  # degrees of azimuth, under which a mirror image hides behind its talker
ARC_STEP = 4  # degrees between the points of a path


@dataclass(frozen=True)
class _Mark:
    """A talker on the compass, or their mirror image: where it rests, and where it is when."""

    number: int
    azimuth: float
    times: np.ndarray
    azimuths: np.ndarray
    mirrored: bool = False


def array_axes(mics: np.ndarray) -> np.ndarray:
    """The rows along which the microphones extend. Ambisonics, which has none, hears all three."""
    return extent(mics - mics.mean(axis=0)) if len(mics) else np.eye(3)


def hears_azimuth(axes: np.ndarray) -> bool:
    """False for a line that is not level, whose cone of mirror images has many azimuths."""
    return len(axes) > 1 or abs(axes[0, 2]) <= THIN


def mirror_azimuth(axes: np.ndarray, azimuth: float, elevation: float) -> float | None:
    """The other azimuth that sounds the same to a line or to a plane that is not level."""
    if len(axes) == 3:
        return None
    other = _reflected(axes, azimuth, elevation)
    return float(other) if _apart(other, azimuth) else None


def _reflected(axes: np.ndarray, azimuth: ArrayLike, elevation: ArrayLike) -> np.ndarray:
    rays, across = direction(azimuth, elevation), normal(axes)
    return angles(rays - 2 * (rays @ across)[..., None] * across)[0]


def _apart(azimuth: np.ndarray, other: ArrayLike) -> bool:
    return bool(np.any(abs((azimuth - other + 180) % 360 - 180) > LEAST_MIRROR))


def talker_map(result: Result) -> str:
    """A floor plan if everybody stays at a known position, or else a compass, if that helps."""
    if not result.located or not hears_azimuth(array_axes(result.setup.mics)):
        return ""
    placed = len(result.setup.mics) and np.isfinite(result.positions).all()
    draw = _floor_plan if placed and not movers(result.talkers) else _compass
    drawing, caption = draw(result)
    places = (f"{n} at {format_angle(t.angles[0])}°" for n, t in enumerate(result.talkers, 1))
    return (
        '<div class="map mt-map"><svg viewBox="-160 -150 320 300" role="img" '
        f'aria-label="The talkers seen from above: {", ".join(places)}">{drawing}</svg>'
        f'<div class="legend">From above. {caption}</div></div>'
    )


def _floor_plan(result: Result) -> tuple[str, str]:
    mics, talkers, room = result.setup.mics[:, :2], result.positions[:, :2], result.setup.room
    points = np.array([[0, 0], room.size[:2]]) if room else np.vstack([mics, talkers])
    size, middle = np.ptp(points, axis=0), (points.min(axis=0) + points.max(axis=0)) / 2
    scale = 2 * RING / size.max()
    mics, talkers = scale * (mics - middle), scale * (talkers - middle)
    corners = scale * size / 2 * [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]
    centre = mics.mean(axis=0)
    east = np.array([RING + DOT + 4, centre[1]])
    metres = 10 ** np.floor(np.log10(size.max()))
    bar = np.array([[-RING, -RING - 24], [-RING + scale * metres, -RING - 24]])
    parts = [
        _line(corners) if room else "",
        _line([centre, east], "dashed") + _text(np.add(east, [14, 0]), "0°"),
        _line(bar) + _text(bar[1] + [24, 0], f"{metres:g} m"),
        *map(_microphone, mics),
        *(_talker(number, place) for number, place in enumerate(talkers)),
    ]
    return "".join(parts), "Squares are microphones. Azimuth runs anticlockwise from 0°."


def _compass(result: Result) -> tuple[str, str]:
    mics = result.setup.mics
    axes = array_axes(mics)
    parts = [f'<circle class="line" r="{RING}"/>', _line([[0, 0], [RING, 0]], "dashed")]
    parts += [_text(direction(a)[:2] * [RING + 31, RING + 27], f"{a}°") for a in range(0, 360, 90)]
    caption = "The ring shows direction, not distance."
    if len(mics):
        offsets = (mics - mics.mean(axis=0))[:, :2]
        parts += map(_microphone, ARRAY * offsets / (np.linalg.norm(offsets, axis=1).max() or 1))
        caption += " Squares are microphones."
    else:
        parts.append(_microphone(np.zeros(2)))
        caption += " The square is the microphone, which faces 0°."
    if len(axes) == 1:
        parts.append(_line(np.outer([-RING, RING], unit(axes[0, :2])), "dashed"))
    marks = [mark for n, talker in enumerate(result.talkers) for mark in _marks(n, talker, axes)]
    parts += _on_rings(marks)
    if any(mark.mirrored for mark in marks):
        caption += " Hollow marks are mirror images, which fit equally well."
    if any(moves(mark.azimuths) for mark in marks):
        caption += " A faint arc is the path of a talker who moves."
    return "".join(parts), caption


def _marks(number: int, talker: Talker, axes: np.ndarray) -> list[_Mark]:
    """The talker, and their mirror image if it ever stands apart from them."""
    times, azimuths, elevations = rows_of(talker)
    marks = [_Mark(number, talker.angles[0], times, azimuths)]
    if len(axes) < 3 and _apart(others := _reflected(axes, azimuths, elevations), azimuths):
        other = float(_reflected(axes, *talker.angles))
        marks.append(_Mark(number, other, times, others, mirrored=True))
    return marks


def _on_rings(marks: Sequence[_Mark]) -> list[str]:
    """The paths, and over them the marks. Talkers, and those who stay, get first choice of ring."""
    paths, dots, taken = [], [], np.empty((0, 2))
    for mark in sorted(marks, key=lambda mark: (mark.mirrored, moves(mark.azimuths))):
        first, last = swept(mark.azimuths)
        arc = direction(np.linspace(first, last, 2 + int((last - first) / ARC_STEP)))[:, :2]
        radius = _free_radius(arc, taken)
        taken = np.vstack([taken, radius * arc])
        if moves(mark.azimuths) and not mark.mirrored:
            paths.append(_path(mark.number, radius * arc))
        track = f' data-radius="{radius}" data-track="{packed(mark.times, mark.azimuths)}"'
        place = radius * direction(mark.azimuth)[:2]
        dots.append(_talker(mark.number, place, mark.mirrored, track))
    return paths + dots


def _free_radius(arc: np.ndarray, taken: np.ndarray) -> int:
    """The ring's, or as far inside it as keeps a mark on this arc clearest of the others."""

    def clearance(radius: int) -> float:
        gaps = np.linalg.norm(radius * arc[:, None] - taken, axis=-1)
        return round(gaps.min(initial=2 * DOT))

    return max(range(RING, ARRAY + DOT, -DOT), key=clearance)


def _talker(number: int, place: np.ndarray, mirrored: bool = False, track: str = "") -> str:
    colour = talker_colour(number)
    return (
        f'<g class="{"mirror" if mirrored else "talker"}" data-talker="{number}"{track} '
        f'style="--colour:{colour};--ink:{legible_on(colour)}" transform="translate({_xy(place)})">'
        f'<circle class="glow" r="{DOT + 9}"/><circle class="dot" r="{DOT}"/>'
        f"<text>{number + 1}</text></g>"
    )


def _path(number: int, points: np.ndarray) -> str:
    return (
        f'<polyline class="path" style="--colour:{talker_colour(number)}" '
        f'points="{" ".join(map(_xy, points))}"/>'
    )


def _microphone(place: np.ndarray) -> str:
    return f'<path class="microphone" d="M{_xy(place)}m-3-3h6v6h-6z"/>'


def _line(points: Sequence | np.ndarray, kind: str = "") -> str:
    return f'<polyline class="line {kind}" points="{" ".join(map(_xy, points))}"/>'


def _text(place: np.ndarray, words: str) -> str:
    return f'<text transform="translate({_xy(place)})">{words}</text>'


def _xy(place: np.ndarray) -> str:
    """SVG's y runs downwards."""
    return f"{place[0]:z.1f},{-place[1]:z.1f}"

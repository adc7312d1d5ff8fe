"""Diagrams for the chapter on the reader's own recording."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Wedge

from sparseroom.course.diagrams.drawing import (
    GREY,
    angle,
    arrow,
    box,
    canvas,
    chain,
    label,
    panels,
    tint,
)
from sparseroom.display.style import COLOURS, INK
from sparseroom.geometry import direction


def two_clocks() -> Figure:
    """One sound, and the instants at which two recorders sample it."""
    figure, ax = canvas(6.4, 2.9)
    times = np.linspace(1.1, 6.2, 300)
    ax.plot(times, 2.45 + 0.2 * np.sin(5 * times) + 0.1 * np.sin(12 * times), color=GREY)
    label(ax, (0.1, 2.45), "sound", ha="left")
    rows = [("phone 1", 1.65, 1.2, 0.8, INK), ("phone 2", 0.75, 2.35, 0.62, COLOURS[4])]
    for name, height, start, period, colour in rows:
        ticks = np.arange(start, 6.2, period)
        label(ax, (0.1, height), name, ha="left")
        ax.plot([start, 6.2], [height, height], color=colour, lw=1)
        ax.plot(ticks, np.full_like(ticks, height), "o", color=colour)
        for number, tick in enumerate(ticks):
            label(ax, (tick, height + 0.2), str(number), color=colour)
    ax.plot([1.2, 1.2], [0.45, 1.65], ":", color=GREY)
    spans = [
        (1.2, 2.35, 0.52, "$\\delta$"),
        (4.4, 5.2, 1.48, "$1 / f_s$"),
        (4.21, 4.83, 0.52, "$1 / ((1 + \\varepsilon) f_s)$"),
    ]
    for left, right, height, text in spans:
        arrow(ax, (left, height), (right, height), arrowstyle="<|-|>", mutation_scale=9, lw=1)
        label(ax, ((left + right) / 2, height - 0.2), text)
    return figure


def coherence_drift() -> Figure:
    """The room sets each frequency's phase anyhow, and the clocks turn it in proportion."""
    figure, axes = panels(3, 6.4, 2.6)
    for kilohertz, (ax, room) in enumerate(zip(axes, (40, -100, 170), strict=True), 1):
        circle, turn = direction(np.arange(361))[:, :2], 18 * kilohertz
        ax.plot(*circle.T, color="0.8", lw=1)
        ax.plot([-1, 1], [0, 0], ":", color="0.8", lw=1)
        ax.add_patch(Wedge((0, 0), 1, room - turn, room, color=tint(COLOURS[4], 0.25)))
        arrow(ax, (0, 0), direction(room)[:2], INK)
        arrow(ax, (0, 0), direction(room - turn)[:2], COLOURS[4], linestyle="--")
        label(ax, (0, 1.3), f"{kilohertz} kHz")
        label(ax, (0, -1.3), f"turns by −{turn}°")
        ax.set(xlim=(-1.15, 1.15), ylim=(-1.5, 1.5))
    return figure


def route() -> Figure:
    """What happens to a recording between the files and the report."""
    figure, ax = canvas(6.8, 2.3)
    steps = [
        (0.85, 1.8, "the files", GREY),
        (2.55, 1.8, "bring to\none clock", COLOURS[4]),
        (4.25, 1.8, "check the\nchannels", COLOURS[4]),
        (5.95, 1.8, "dereverberate\n(WPE)", COLOURS[6]),
        (5.95, 0.5, "find sources\nat onsets", COLOURS[4]),
        (4.25, 0.5, "separate\nevery source", COLOURS[6]),
        (2.55, 0.5, "keep those\nthat speak", COLOURS[4]),
        (0.85, 0.5, "voices, rest\nand report", GREY),
    ]
    chain(ax, [box(ax, (x, y), text, (1.38, 0.75), colour) for x, y, text, colour in steps])
    return figure


def diffuse_field() -> Figure:
    """Plane waves from all sides, and the extra path of one of them to the further microphone."""
    figure, (ax,) = panels(1, 5.0, 3.4)
    for turn in np.radians(np.arange(20, 380, 30)):
        u = np.array([np.cos(turn), np.sin(turn)])
        arrow(ax, 2.15 * u, 1.75 * u, "0.7")
    u = np.array([np.cos(np.radians(50)), np.sin(np.radians(50))])
    far, near = np.array([-1.0, -0.4]), np.array([1.0, -0.4])
    foot = far + (near - far) @ u * u
    arrow(ax, 2.15 * u, 1.75 * u, COLOURS[4])
    ax.plot(*np.transpose([far, near]), "^-", color=INK, ms=11, lw=1)
    ax.plot(*np.transpose([far, foot]), color=COLOURS[4], lw=3)
    ax.plot(*np.transpose([near, near + 1.35 * (foot - near)]), "--", color=GREY)
    angle(ax, far, 0.5, 0, 50, "$\\Theta$")
    label(ax, (0, -0.68), "$d_\\mathrm{mic}$")
    label(ax, (-1.05, 0.4), "$d_\\mathrm{mic}\\cos\\Theta$")
    label(ax, (0.95, 0.45), "wavefront")
    ax.set(xlim=(-2.3, 2.3), ylim=(-2.2, 2.2))
    return figure


def mirror_image() -> Figure:
    """A talker and the mirror image in a line array are equally far from every microphone."""
    figure, (ax,) = panels(1, 6.0, 2.8)
    mics, talker = np.c_[np.linspace(-0.9, 0.9, 4), np.zeros(4)], np.array([1.7, 1.0])
    ax.axhline(0, color=GREY, lw=0.8, linestyle=":")
    for place, style, name in ((talker, "-", "talker"), (talker * [1, -1], "--", "mirror image")):
        for mic in mics:
            ax.plot(*np.transpose([mic, place]), style, color=COLOURS[0], lw=1)
        ax.plot(*place, "o", ms=13, color=COLOURS[0], mfc=COLOURS[0] if style == "-" else "white")
        label(ax, (place[0] + 0.2, place[1]), name, ha="left")
    ax.plot(*mics.T, "^", color=INK, ms=11)
    label(ax, (2.3, 0.15), "the array's axis")
    ax.set(xlim=(-1.4, 3.3), ylim=(-1.2, 1.2))
    return figure

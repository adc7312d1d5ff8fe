"""Diagrams for the chapter on measured rooms."""

import numpy as np
from matplotlib.figure import Figure

from sparseroom.course.diagrams.drawing import GREY, arrow, box, canvas, chain, join, label
from sparseroom.display.style import COLOURS, INK


def measurement() -> Figure:
    """A probe passes through the room, and the recording is divided by the probe."""
    figure, ax = canvas(6.8, 2.6)
    probe = box(ax, (0.6, 1.75), "probe\n$s$", (1.0, 0.7), GREY)
    names = {2.15: "loudspeaker", 3.7: "room", 5.25: "microphone"}
    path = [box(ax, (x, 1.75), name, (1.25, 0.7), COLOURS[6]) for x, name in names.items()]
    division = box(ax, (3.7, 0.45), "divide the\nspectra, $X/S$", (1.5, 0.7), COLOURS[4])
    chain(ax, [probe, *path])
    ax.plot([1.525, 1.525, 5.875, 5.875], [2.18, 2.28, 2.28, 2.18], color=COLOURS[6], lw=1.2)
    label(ax, (3.7, 2.44), "what is measured: $h$", color=COLOURS[6])
    join(ax, probe, division, bend=0.2)
    join(ax, path[-1], division)
    label(ax, (5.45, 1.05), r"$x = h \ast s + e$")
    join(ax, division, box(ax, (5.95, 0.45), r"estimate $\hat h$", (1.3, 0.5), GREY))
    return figure


def harmonics() -> Figure:
    """A sweep and its harmonics are parallel lines, which deconvolution stands upright."""
    figure = Figure(figsize=(6.8, 3.0))
    recorded, deconvolved = figure.subplots(1, 2, sharey=True)
    octaves = np.array([0, 8])  # at two a second, from 31.25 Hz
    for order, colour, style in (1, INK, "-"), (2, COLOURS[4], "--"), (3, COLOURS[6], ":"):
        name = "the sweep" if order == 1 else f"harmonic {order}"
        f, early = 31.25 * order * 2.0**octaves, np.log2(order) / 2
        recorded.plot(octaves / 2, f, style, color=colour, label=name)
        deconvolved.plot([-early, -early], f, style, color=colour)
    for start in 1.5, 2.5, 3.5:
        f = 31.25 * 4**start
        arrow(recorded, (start, f), (0, f), GREY, lw=1)
    deconvolved.axvspan(0, 0.4, color="0.88")
    label(deconvolved, (0.2, 500), "keep")
    recorded.set(title="As recorded", xlabel="time (s)", ylabel="frequency (Hz)", yscale="log")
    recorded.set(xlim=(0, 4), ylim=(31.25, 8000))
    recorded.set_yticks([125, 500, 2000, 8000], ["125", "500", "2000", "8000"])
    recorded.minorticks_off()
    deconvolved.set(title="Deconvolved", xlabel="time (s)")
    deconvolved.set(xlim=(-1, 0.5), xticks=[-1, -0.5, 0, 0.5])
    figure.legend(loc="outside upper center", ncols=3, fontsize=11)
    return figure

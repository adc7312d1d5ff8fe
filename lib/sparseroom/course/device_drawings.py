"""Each device from above, drawn from its data."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from sparseroom.course.diagrams.drawing import GREY, arrow, label, tint
from sparseroom.display.style import COLOURS, WIDTH
from sparseroom.geometry import distances
from sparseroom.setup.devices import Device


def draw_devices(shown: list[Device], columns: int) -> Figure:
    """A panel for each device, or for each half of one."""
    views = [(device, *view) for device in shown for view in device.views.items()]
    rows = -(-len(views) // columns)
    figure = Figure(figsize=(WIDTH, rows * (WIDTH / columns + 0.3)))
    for n, (device, part, mics) in enumerate(views, 1):
        ax = figure.add_subplot(rows, columns, n, aspect="equal")
        _from_above(ax, device, mics)
        across = 1000 * (2 * device.radius or distances(device.mics, device.mics).max())
        name = f"{device.name}, {part}" if part else device.name
        ax.set_title(f"{name}\n{across:.0f} mm across", fontsize="small")
    return figure


def _from_above(ax: Axes, device: Device, mics: dict[int, list[float]]) -> None:
    reach = np.linalg.norm(device.mics, axis=1).max()
    ax.set(xlim=(-1.2, 1.75), ylim=(-1.35, 1.65))
    ax.set_axis_off()
    rim = GREY if device.baffle else "none"
    ax.add_patch(Circle((0, 0), 1, fc=tint(GREY, 0.1), ec=rim, zorder=0))
    arrow(ax, (0, 0), (1.4, 0), GREY, zorder=1)
    arrow(ax, (0, 0), (0, 1.4), GREY, zorder=1)
    label(ax, (1.44, 0), "0°", ha="left", fontsize="small")
    label(ax, (0, 1.44), "90°", va="bottom", fontsize="small")
    for channel, (x, y, _) in mics.items():
        ax.plot(x / reach, y / reach, "o", ms=15, mfc=tint(COLOURS[0], 0.25), mec=COLOURS[0])
        label(ax, (x / reach, y / reach - 0.01), str(channel), fontsize=9)

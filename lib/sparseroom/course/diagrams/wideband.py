"""Diagrams for the chapter on wide-band recovery."""

import numpy as np
from matplotlib.figure import Figure

from sparseroom.course.diagrams.drawing import (
    GREY,
    arrow,
    box,
    canvas,
    chain,
    join,
    label,
    panels,
    tint,
)
from sparseroom.display.style import COLOURS, INK


def two_terms() -> Figure:
    """The dry voices meet the room in one term of the cost, and the window in the other."""
    figure, ax = canvas(6.8, 2.5)
    box(ax, (0.7, 1.25), "dry voices\n$s$", (1.2, 0.75), GREY)
    box(ax, (6.3, 1.25), "cost\n$J$", (0.8, 0.75), GREY)
    rows = [
        (2.0, COLOURS[6], "the room, $Hs$\nexact convolution", "misfit to $x$,\nover $\\sigma^2$"),
        (0.5, COLOURS[4], "the STFT, $\\Psi s$\n48 ms window", "each power,\nover its $\\gamma$"),
    ]
    for y, colour, transform, term in rows:
        first = box(ax, (2.6, y), transform, (1.75, 0.75), colour)
        second = box(ax, (4.65, y), term, (1.45, 0.75), colour)
        arrow(ax, (1.3, 1.25), (1.725, y))
        join(ax, first, second)
        arrow(ax, (5.375, y), (5.9, 1.25 + (y - 1.25) / 5))
    return figure


def priors() -> Figure:
    """The unit balls of the ℓ1 synthesis and analysis penalties, for three atoms in a plane."""
    figure, axes = panels(2, 6.6, 3.3)
    turns = np.radians([90, 210, 330])
    Psi = np.sqrt(2 / 3) * np.c_[np.cos(turns), np.sin(turns)]  # a tight frame
    across = Psi @ [[0, 1], [-1, 0]]
    across /= abs(across @ Psi.T).sum(axis=1, keepdims=True)
    titles = ["Synthesis: corners\nalong the atoms", "Analysis: corners at right\nangles to them"]
    for ax, corners, title in zip(axes, (Psi, across), titles, strict=True):
        ring = np.vstack([corners, -corners])
        ring = ring[np.argsort(np.arctan2(ring[:, 1], ring[:, 0]))]
        ax.fill(*ring.T, fc=tint(COLOURS[6]), ec=COLOURS[6], lw=1.6)
        ax.plot(*ring.T, "o", color=COLOURS[6], ms=5)
        for number, atom in enumerate(Psi, 1):
            arrow(ax, (0, 0), atom)
            label(ax, 1.25 * atom, f"$\\phi_{number}$")
        ax.set(xlim=(-1.1, 1.1), ylim=(-0.9, 1.15), title=title)
    return figure


def zigzag() -> Figure:
    """Steepest descent and conjugate gradients, in a valley and with the valley made round."""
    figure, axes = panels(2, 6.8, 3.2)
    U, start = np.diag([1.0, 9.0]), np.array([-3.0, -0.5])  # the solution is the origin
    steepest = [start]
    for _ in range(12):
        r = -U @ steepest[-1]
        steepest.append(steepest[-1] + r @ r / (r @ U @ r) * r)
    conjugate = np.array([*steepest[:2], [0, 0]])
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 200)).view(float).reshape(-1, 2)
    views = [(np.eye(2), "As it is"), (np.sqrt(U), "Stretched until round")]
    for ax, (stretch, title) in zip(axes, views, strict=True):
        for s in (*steepest[:2], steepest[4]):
            contour = np.sqrt(s @ U @ s) * circle / np.sqrt(U.diagonal())
            ax.plot(*(contour @ stretch).T, color="0.78", lw=1)
        ax.plot(*(steepest @ stretch).T, ".-", color=COLOURS[4], lw=1.2, label="steepest descent")
        ax.plot(*(conjugate @ stretch).T, "o--", color=COLOURS[6], label="conjugate gradients")
        ax.plot(0, 0, "*", color=INK, ms=12, label="solution")
        ax.set(xlim=(-3.5, 3.5), ylim=(-1.6, 1.6) if ax is axes[0] else (-3.5, 3.5), title=title)
    axes[0].set_xlim(-3.5, 0.5)
    legend = axes[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=3, fontsize=11)
    return figure


def learning() -> Figure:
    """The voices and the responses are refitted in turn, starting from the image model."""
    figure, ax = canvas(6.8, 2.6)
    size = (1.7, 0.75)
    model = box(ax, (0.85, 2.05), "image model\n$H_0$", (1.4, 0.75), GREY)
    loop = [
        box(ax, (3.0, 2.05), "responses\n$H = H_0 + \\Delta H$", size, COLOURS[6]),
        box(ax, (5.7, 2.05), "voices $s$,\nwith a large $\\sigma^2$", size, COLOURS[4]),
        box(ax, (5.7, 0.55), "misfit\n$x - Hs$", size, GREY),
        box(ax, (3.0, 0.55), "correction $\\Delta H$,\nshrunk", size, COLOURS[6]),
    ]
    chain(ax, [model, *loop, loop[0]])
    label(ax, (4.35, 2.27), "solve")
    label(ax, (4.35, 1.12), "correlate\nwith $s$")
    return figure

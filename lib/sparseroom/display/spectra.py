"""Spectrograms. Those of one figure share one scale of level."""

from collections.abc import Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.image import AxesImage

from sparseroom.display.style import STYLE, WIDTH, legible_on, talker_colour
from sparseroom.errors import InputError
from sparseroom.stft import Stft

VIEWING_STFT = Stft(512, overlap=4)  # 32 ms at 16 kHz: shows both harmonics and syllables
MOST_COLUMNS = 1500  # no figure has more pixels across

# Margins and gaps, in inches. Fitting them to the labels would take longer than the drawing.
LEFT, RIGHT, ABOVE, BELOW = 0.68, 1.02, 0.3, 0.52
BETWEEN_COLUMNS, BETWEEN_ROWS, GAP, BAR = 0.32, 0.46, 0.16, 0.12


def draw_spectrogram(
    ax: Axes,
    spectrum: np.ndarray,
    fs: float,
    stft: Stft,
    *,
    peak: float | None = None,
    range_db: float = 60.0,
) -> AxesImage:
    """Draw ``(bins, frames)`` coefficients in decibels, against seconds and kilohertz.

    Args:
        ax: Where to draw.
        spectrum: Complex coefficients, or their magnitudes.
        fs: The sampling rate, in hertz.
        stft: The transform that gave them.
        peak: The magnitude that is 0 dB. By default, the largest.
        range_db: How far below the peak the scale ends.
    """
    bins, frames = spectrum.shape
    starts = np.arange(0, frames, -(-frames // MOST_COLUMNS))
    magnitude = np.maximum.reduceat(np.abs(spectrum), starts, axis=1)
    peak = (magnitude.max() if peak is None else peak) or 1.0
    level = 20 * np.log10(np.maximum(magnitude / peak, 10 ** (-range_db / 20)))
    seconds, kilohertz = stft.hop / fs, fs / stft.size / 1000  # of one frame, and of one bin
    extent = (-seconds / 2, (frames - 0.5) * seconds, -kilohertz / 2, (bins - 0.5) * kilohertz)
    ax.set(xlabel="time (s)", ylabel="frequency (kHz)")
    return ax.imshow(
        level,
        origin="lower",
        aspect="auto",
        extent=extent,
        cmap="magma",
        clim=(-range_db, 0),
        interpolation_stage="data",
    )


@matplotlib.rc_context(STYLE)
def plot_spectrograms(
    signals: Mapping[str, np.ndarray],
    fs: float,
    *,
    talkers: Sequence[int | None] | None = None,
    stft: Stft = VIEWING_STFT,
    columns: int = 3,
    top: float | None = None,
    range_db: float = 60.0,
) -> Figure:
    """Draw a spectrogram of each signal, in rows.

    Args:
        signals: A signal ``(samples,)`` for each label.
        fs: The sampling rate, in hertz.
        talkers: For each signal, the talker whose colour its label takes (from 0), or None.
        stft: The transform to look through.
        columns: The most spectrograms in a row.
        top: The highest frequency shown, in hertz. By default, all.
        range_db: How far below the loudest point of the figure the scale ends.
    """
    if not signals or any(np.ndim(signal) != 1 for signal in signals.values()):
        raise InputError("a spectrogram shows one channel; give signals of shape (samples,)")
    magnitudes = [np.abs(stft.forward(signal)) for signal in signals.values()]
    peak = max(magnitude.max() for magnitude in magnitudes)
    columns = min(columns, len(signals))
    figure, grid = _panels(-(-len(signals) // columns), columns)
    panels = zip(signals, magnitudes, talkers or [None] * len(signals), strict=True)
    for index, (label, magnitude, talker) in enumerate(panels):
        ax = figure.add_subplot(grid[index])
        image = draw_spectrogram(ax, magnitude, fs, stft, peak=peak, range_db=range_db)
        colour = "white" if talker is None else talker_colour(talker)
        badge = {"facecolor": colour, "edgecolor": "none", "boxstyle": "round,pad=0.2"}
        ax.set_title(label, y=1, color=legible_on(colour), bbox=badge, parse_math=False)
        ax.set_xlim(0, max(map(len, signals.values())) / fs)
        ax.set_ylim(0, (top or fs / 2) / 1000)
        if index % columns:
            ax.set(ylabel="", yticklabels=[])
        if index + columns < len(signals):
            ax.set(xlabel="", xticklabels=[])
    bottoms, tops, _, rights = grid.get_grid_positions(figure)
    bar = (rights[-1] + GAP / WIDTH, bottoms[-1], BAR / WIDTH, tops[0] - bottoms[-1])
    figure.colorbar(image, cax=figure.add_axes(bar), label="level (dB)")
    return figure


def _panels(rows: int, columns: int) -> tuple[Figure, GridSpec]:
    """An empty figure, and the places of its panels."""
    height = 1.0 + 1.55 * rows
    figure = Figure(figsize=(WIDTH, height))
    figure.set_layout_engine("none")
    return figure, figure.add_gridspec(
        rows,
        columns,
        left=LEFT / WIDTH,
        right=1 - RIGHT / WIDTH,
        bottom=BELOW / height,
        top=1 - ABOVE / height,
        wspace=BETWEEN_COLUMNS * columns / (WIDTH - LEFT - RIGHT),
        hspace=BETWEEN_ROWS * rows / (height - ABOVE - BELOW),
    )

"""``report.html``: one page that needs no other file, with a map, spectrograms and players."""

from collections.abc import Sequence
from html import escape

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from sparseroom.audio import Recording
from sparseroom.display.angles import format_angle
from sparseroom.display.pictures import show
from sparseroom.display.players import players
from sparseroom.display.room import plot_room
from sparseroom.display.spectra import plot_spectrograms
from sparseroom.display.style import STYLE, legible_on, talker_colour
from sparseroom.separation.result import Result

PREVIEW_SECONDS = 20

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Talkers in {name}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 48em; margin: 2em auto; padding: 0 1em; }}
h1 {{ font-size: 1.5em; overflow-wrap: anywhere; }}
.verdict {{ border-left: 6px solid #009e73; background: #f4f4f4; padding: 0.1em 1em; }}
.doubtful {{ border-color: #d55e00; }}
table {{ border-collapse: collapse; }}
th, td {{ padding: 0.2em 1em 0.2em 0; text-align: left; border-bottom: 1px solid #ccc; }}
</style>
</head>
<body>
<main>
<h1>Talkers in {name}</h1>
{body}
</main>
</body>
</html>
"""


def report(result: Result, recording: Recording, name: str) -> str:
    """The page for a result. ``name`` is the recording's, and is shown as plain text."""
    parts = [
        _verdict(result),
        f"<p>Talkers found: {len(result.talkers)}, by the method {escape(result.method)}, in "
        f"{recording.seconds:.1f} s of {recording.channels} channels at {recording.fs} Hz. "
        "Whatever is in no talker's file is in rest.wav.</p>",
    ]
    if others := [note for note in result.notes if note not in result.warnings]:
        parts.append(f"<h2>What you should know</h2>{_sentences(others)}")
    if result.talkers:
        with matplotlib.rc_context(STYLE):
            parts += [_where(result), _voices(result, recording), _fit(result)]
    return PAGE.format(name=escape(name), body="\n".join(parts))


def _verdict(result: Result) -> str:
    if result.warnings:
        words = f"<p><b>This result may be wrong.</b></p>{_sentences(result.warnings)}"
        return f'<div class="verdict doubtful">{words}</div>'
    words = (
        "Nothing was found wrong with the recording or the setup, and no other speech was detected."
    )
    return f'<div class="verdict"><p><b>This result looks right.</b> {words}</p></div>'


def _sentences(notes: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(note[0].upper() + note[1:])}.</li>" for note in notes)
    return f"<ul>{items}</ul>"


def _where(result: Result) -> str:
    rows = ""
    for number, talker in enumerate(result.talkers, 1):
        place = ", ".join(f"{x:z.2f}" for x in talker.position or ()) or "distance unknown"
        rows += (
            f"<tr><td>talker_{number}.wav</td><td>{format_angle(talker.azimuth, 1)}°</td>"
            f"<td>{format_angle(talker.elevation, 1)}°</td><td>{place}</td></tr>"
        )
    head = "<tr><th>File</th><th>Azimuth</th><th>Elevation</th><th>x, y, z (m)</th></tr>"
    picture = show(plot_talkers(result), "The talkers seen from above, as the table lists them.")
    return f"<h2>Where they are</h2>{picture.text}<table>{head}{rows}</table>"


def plot_talkers(result: Result) -> Figure:
    """A floor plan if the talkers' positions are known, and otherwise a compass."""
    setup = result.setup
    if np.isfinite(result.positions).all():
        room = setup.shoebox() if setup.room else None
        return plot_room(room, mics=setup.mics, talkers=result.positions, cell=setup.search.cell)
    figure = Figure(figsize=(4.5, 4.2), layout="constrained")
    ax = figure.add_subplot(projection="polar")
    ax.set_title("Azimuth from above; the ring is the horizon")
    for index, talker in enumerate(result.talkers):
        place = np.radians(talker.azimuth), np.cos(np.radians(talker.elevation))
        colour = talker_colour(index)
        ax.plot([place[0]] * 2, [0, place[1]], "-o", color=colour, markersize=16, markevery=[1])
        ax.annotate(str(index + 1), place, ha="center", va="center", color=legible_on(colour))
    ax.set(ylim=(0, 1.15), yticks=[1], yticklabels=[])
    return figure


def _voices(result: Result, recording: Recording) -> str:
    """A long recording is previewed where each talker says most."""
    fs, voices = result.fs, result.voices
    energies = np.array([np.sum(second**2, axis=1) for second in voices.stretches(fs)]).T
    window = np.ones(min(PREVIEW_SECONDS, energies.shape[1]))
    starts = [int(np.convolve(energy, window, "valid").argmax()) for energy in energies]
    previews = {
        f"Talker {index + 1}" + (f", from {start} s" if start else ""): voices.read(
            start * fs, (start + PREVIEW_SECONDS) * fs
        )[index].copy()
        for index, start in enumerate(starts)
    }
    mixture = recording.read(starts[0] * fs, (starts[0] + PREVIEW_SECONDS) * fs)
    mixture = mixture[mixture.std(axis=1, dtype=float).argmax()]
    sounds = {"A microphone": mixture - mixture.mean(), **previews}
    colours = [None, *range(len(previews))]
    figure = plot_spectrograms(sounds, fs, talkers=colours, top=min(8000, fs / 2))
    picture = show(figure, "Spectrograms of one microphone and of each separated voice.")
    return (
        f"<h2>What they say</h2><p>Up to {PREVIEW_SECONDS} s of each, at one gain. "
        f"The files hold everything.</p>{players(sounds, fs, talkers=colours).text}{picture.text}"
    )


def _fit(result: Result) -> str:
    fitted = "".join(
        f"<li>{key.replace('_', ' ')}: {value:.4g}</li>"
        for key, value in result.details.items()
        if not isinstance(value, str)
    )
    return (
        f"<h2>How well the model fitted</h2><p>The fit is <b>{result.fit:.2f}</b>. It says how "
        "closely the recording matches what the setup predicts for these talkers, from 0 for "
        "chance to 1. A wrong setup lowers it, and so do a missing talker, noise and echoes.</p>"
        + (f"<p>The room, as fitted:</p><ul>{fitted}</ul>" if fitted else "")
    )

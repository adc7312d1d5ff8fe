"""``report.html``: the verdict, the player, who spoke how long and from where, and the files."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

import numpy as np

from sparseroom.audio import Recorder, Recording
from sparseroom.display.angles import format_angle
from sparseroom.display.calibration import calibration_table
from sparseroom.display.contents import REST, descriptions, voice_files
from sparseroom.display.multitrack import HELD_SECONDS
from sparseroom.display.result_player import result_player
from sparseroom.display.style import talker_colour
from sparseroom.display.talker_map import array_axes, hears_azimuth, mirror_azimuth
from sparseroom.display.tracks import movers, moves, rows_of, swept
from sparseroom.geometry import angle_between, direction
from sparseroom.separation.plan import Talker
from sparseroom.separation.result import Result

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Talkers in {name}</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>Talkers in {name}</h1>
{body}
</main>
</body>
</html>
"""
ADVICE = (
    "<p>Play the microphone, below. If you hear speech, check that any setup gives the "
    "microphones in the channels' order and in metres, or give <code>--talkers</code>. "
    "If you hear none, check that the right input was recorded.</p>"
)


def report(result: Result, recording: Recording, name: str) -> str:
    """The page for a result. ``name`` is the recording's, and is shown as plain text."""
    parts = [
        _verdict(result),
        f"<p>Talkers found: {len(result.talkers)}, by the method {escape(result.method)}, in "
        f"{_duration(recording.seconds)} of {recording.channels} channels at {recording.fs} Hz."
        f"{_who_moved(movers(result.talkers))}</p><h2>Listen</h2>",
        _listen(result, recording),
    ]
    if result.talkers:
        parts.append(_table(result, recording.seconds))
    if result.recorders:
        parts.append(_recorders(result.recorders))
    if others := [note for note in result.notes if note not in result.warnings]:
        parts.append(f"<h2>What you should know</h2>{_sentences(others)}")
    parts += [_files(result), _fit(result) if result.talkers else ""]
    style = (files("sparseroom.display") / "report.css").read_text("utf-8")
    return PAGE.format(name=escape(name), style=style, body="\n".join(parts))


def _verdict(result: Result) -> str:
    if not result.talkers:
        reasons = _sentences(result.warnings or ["no sound stood out as speech from one place"])
        words = f"<p><b>No talker was found.</b></p>{reasons}{ADVICE}"
    elif result.warnings:
        words = f"<p><b>This result may be wrong.</b></p>{_sentences(result.warnings)}"
    else:
        return (
            '<div class="verdict"><p><b>This result looks right.</b> Nothing was found wrong with '
            "the recording or the setup, and no other speech was detected.</p></div>"
        )
    return f'<div class="verdict doubtful">{words}</div>'


def _sentences(notes: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(note[0].upper() + note[1:])}.</li>" for note in notes)
    return f"<ul>{items}</ul>"


def _who_moved(numbers: Sequence[int]) -> str:
    if not numbers:
        return ""
    *others, last = map(str, numbers)
    who = f"Talkers {', '.join(others)} and {last}" if others else f"Talker {last}"
    return f" {who} moved."


def _listen(result: Result, recording: Recording) -> str:
    """The player. A long recording's voices stay in their files, so that the page stays small."""
    if recording.seconds <= HELD_SECONDS:
        beside, where = [], "The sounds are inside this page, so it can be sent alone."
    else:
        beside = [*voice_files(len(result.talkers)), REST]
        where = (
            "This page holds only the microphone, at low quality. The other lanes play from the "
            "WAV files beside it, so send the whole folder."
        )
    return (
        f"{result_player(result, recording, beside).text}"
        "<p>Click a lane to move there; on the time line, the arrow keys move and the space bar "
        "plays. Bars mark a talker's turns, and the rest is whatever is in no talker's file. "
        f"All lanes share one gain. {where}</p>"
    )


def _duration(seconds: float) -> str:
    """As 42.5 s, 2:05 or 1:02:05."""
    if seconds < 60:
        return f"{seconds:.1f} s"
    hours, minutes, rest = int(seconds) // 3600, int(seconds) // 60 % 60, int(seconds) % 60
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def _table(result: Result, seconds: float) -> str:
    moved = bool(movers(result.talkers))
    cells = [_speech(talker, seconds) | _place(talker, result, moved) for talker in result.talkers]
    key = "Shares are of the whole recording, and levels are against the loudest talker."
    if not result.located:
        key += " No geometry was used, so there are no directions."
    if "Moved" in cells[0]:
        key += " Directions are where each spoke most, and a range of azimuth runs anticlockwise."
    heads = [f'style="--colour:{talker_colour(n)}">{n + 1}' for n in range(len(cells))]
    return f"<h2>Who spoke</h2>{_grid('Talker', heads, cells)}<p>{key}</p>"


def _recorders(recorders: Sequence[Recorder]) -> str:
    cells = [
        {
            "Offset": f"{one.offset:+z.3f} s",
            "Drift": f"{one.drift_ppm:+z.1f} ppm",
            "Length": _duration(one.seconds),
            "Gain": f"{one.gain_db:+z.0f} dB",
        }
        for one in recorders
    ]
    heads = [f'class="name">{escape(one.name)}' for one in recorders]
    return (
        f"<h2>The recorders</h2>{_grid('Recorder', heads, cells)}<p>Each was brought to the first "
        "file's clock. Its offset is when it started, and its drift is the samples that it took "
        "beyond each million of the first's.</p>"
    )


def _grid(what: str, heads: Sequence[str], cells: Sequence[dict[str, str]]) -> str:
    """A table with a row for each of ``cells``. A head is an attribute, ``>`` and its markup."""
    titles = "".join(f'<th scope="col">{title}</th>' for title in [what, *cells[0]])
    rows = "".join(
        f'<tr><th scope="row" {head}</th>{"".join(f"<td>{c}</td>" for c in row.values())}</tr>'
        for head, row in zip(heads, cells, strict=True)
    )
    return (
        f'<div class="scrolls" role="region" aria-label="The {what.lower()}s" tabindex="0">'
        f"<table><thead><tr>{titles}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _speech(talker: Talker, seconds: float) -> dict[str, str]:
    spoken = sum(stop - start for start, stop in talker.turns)
    return {
        "Speaking time": f"{_duration(spoken)} ({spoken / seconds:.0%})",
        "Turns": str(len(talker.turns)),
        "Level": f"{talker.level_db:z.0f} dB",
    }


def _place(talker: Talker, result: Result, moved: bool) -> dict[str, str]:
    """Only what the array can tell. ``moved`` says whether anybody did."""
    if talker.azimuth is None or talker.elevation is None:
        return {}
    mics = result.setup.mics
    axes = array_axes(mics)
    if not hears_azimuth(axes):
        upwards = axes[0] * np.sign(axes[0, 2])
        angle = angle_between(direction(talker.azimuth, talker.elevation), upwards)
        return {"Angle from the line's upper end": f"{angle:.1f}°"}
    other = None if talker.position else mirror_azimuth(axes, talker.azimuth, talker.elevation)
    azimuths = [talker.azimuth] if other is None else [talker.azimuth, other]
    cells = {"Azimuth": " or ".join(f"{format_angle(azimuth, 1)}°" for azimuth in azimuths)}
    if moved:
        cells["Moved"] = _movement(rows_of(talker)[1])
    if len(axes) > 1:
        cells["Elevation"] = f"{format_angle(talker.elevation, 1)}°"
    if np.isfinite(result.positions).any():
        cells["x, y, z (m)"] = ", ".join(f"{x:z.2f}" for x in talker.position or ()) or "unknown"
    return cells


def _movement(azimuths: np.ndarray) -> str:
    first, last = swept(azimuths)
    if round(last - first) == 360:
        return "all round"
    return f"{format_angle(first)}° to {format_angle(last)}°" if moves(azimuths) else "no"


def _files(result: Result) -> str:
    items = "".join(
        f'<li><a href="{file}">{file}</a>: {what}</li>'
        for file, what in descriptions(len(result.talkers)).items()
    )
    return (
        '<section class="files"><h2>The files</h2>'
        f"<p>These links work while this page is in its folder.</p><ul>{items}</ul></section>"
    )


def _fit(result: Result) -> str:
    return (
        f"<h2>How well the model fitted</h2><p>The fit is <b>{result.fit:.2f}</b>. It says how "
        "closely the recording matches the waves that are predicted for these talkers, from 0 for "
        "chance to 1. A missing talker lowers it, and so do noise, echoes and a wrong setup.</p>"
        + calibration_table(result.details)
    )

"""Eleven real talkers, recorded dry at 16 kHz. A name starts with f (female) or m (male).

The recordings keep their own licences, and some are share-alike: see :func:`credit`.
"""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import soundfile

from sparseroom.audio import faded
from sparseroom.errors import InputError

FS = 16000
TAIL = 0.2  # seconds of silence that end an excerpt, in which a room's echoes die away
FADE = 0.01  # seconds at each end of the speech, so that a cut makes no click

_FOLDER = Path(__file__).parent
_CREATIVE_COMMONS = re.compile(r"CC-([A-Z-]+)-(\d\.\d)")


@cache
def names() -> tuple[str, ...]:
    """The talkers' names, in alphabetical order."""
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.flac")))


def load(name: str) -> np.ndarray:
    """A talker's whole recording, 10 to 31 s long, shape ``(samples,)``."""
    return _decoded(_file(name)).astype(float)


def credit(name: str) -> str:
    """One line that says whose recording this is, its licence, its source and what was changed."""
    entry = _entry(name)
    line = "{credit}. Licence: {licence}. From {package}; {changes}.".format_map(entry)
    if terms := _CREATIVE_COMMONS.match(entry["licence"]):
        line += f" https://creativecommons.org/licenses/{terms[1].lower()}/{terms[2]}/"
    return line


def attribution(names: Sequence[str]) -> str:
    """The text to keep with a sound made from these talkers: credits, and the notices required."""
    entries = [_entry(name) for name in names]
    text = "".join(f"{credit(name)}\n" for name in names)
    text += "\nThis sound is an adaptation: the recordings were changed further to make it.\n"
    if any("-SA-" in entry["licence"] for entry in entries):
        text += "It is offered under CC BY-SA 3.0, and adaptations of it must be shared alike.\n"
    for file in sorted({entry["licence_file"] for entry in entries if _needs_notice(entry)}):
        text += f"\n==== {Path(file).name} ====\n\n{(_FOLDER / file).read_text('utf-8')}"
    return text


def talkers(
    names: Sequence[str], seconds: float, *, rng: np.random.Generator | None = None
) -> np.ndarray:
    """Equally loud excerpts, each of RMS 1, shape ``(talkers, samples)``.

    A recording that is too short is looped. No excerpt falls wholly in a pause.

    Args:
        names: Whose speech to take.
        seconds: The whole length, of which the last 0.2 s is silence.
        rng: Draws where each excerpt starts. Without it they start as early as they can.
    """
    if isinstance(names, str):
        raise InputError(f"talkers takes a list of names; give [{names!r}]")
    if not TAIL + 2 * FADE <= seconds < np.inf:
        raise InputError(f"an excerpt cannot last {seconds:g} s; give {TAIL + 2 * FADE:g} or more")
    signals = np.zeros((len(names), round(seconds * FS)))
    spoken = signals.shape[1] - round(TAIL * FS)
    for signal, name in zip(signals, names, strict=True):
        signal[:spoken] = faded(_excerpt(_file(name), spoken, rng), FADE * FS)
    return signals / np.sqrt(np.mean(signals**2, axis=1, keepdims=True))


def draw(count: int, seconds: float, rng: np.random.Generator) -> np.ndarray:
    """Excerpts ``(count, samples)``, as from :func:`talkers`, of talkers picked at random.

    Args:
        count: How many talkers, up to eleven.
        seconds: The length of each excerpt.
        rng: Draws the talkers, and where each excerpt starts.
    """
    if not 0 <= count <= len(names()):
        raise InputError(f"cannot draw {count} different talkers; ask for up to {len(names())}")
    return talkers(rng.choice(names(), count, replace=False).tolist(), seconds, rng=rng)


def _entry(name: str) -> dict:
    return json.loads((_FOLDER / "manifest.json").read_text("utf-8"))[_file(name).name]


def _needs_notice(entry: dict) -> bool:
    """Creative Commons asks only for the licence's address. BSD and MIT ask for their text."""
    return not _CREATIVE_COMMONS.match(entry["licence"])


def _file(name: str) -> Path:
    if name not in names():
        raise InputError(f"no talker is called {name!r}; choose from {', '.join(names())}")
    return _FOLDER / f"{name}.flac"


@cache
def _decoded(file: Path) -> np.ndarray:
    """Single precision holds the samples exactly, and all the talkers in under 20 MB."""
    return soundfile.read(file, dtype="float32")[0]


def _excerpt(file: Path, length: int, rng: np.random.Generator | None) -> np.ndarray:
    starts = _loud_starts(file, length)
    start = starts[0] if rng is None else rng.choice(starts)
    return _decoded(file).take(start + np.arange(length), mode="wrap").astype(float)


@lru_cache(maxsize=11)
def _loud_starts(file: Path, length: int) -> np.ndarray:
    """Where a stretch starts that has at least a quarter of the average stretch's energy."""
    recording = _decoded(file).astype(float)
    if length > len(recording):
        recording = np.resize(recording, len(recording) + length)
    running = np.append(0, np.cumsum(recording**2))
    energies = running[length:] - running[:-length]  # of the stretch that starts at each sample
    return np.flatnonzero(energies >= energies.mean() / 4).astype(np.int32)

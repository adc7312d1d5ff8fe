"""Audio players. Those of one comparison share one gain, so a quiet signal sounds quiet."""

from collections.abc import Mapping, Sequence
from html import escape
from io import BytesIO
from itertools import starmap

import numpy as np
import soundfile

from sparseroom.audio import resample
from sparseroom.display.markup import Html, data_uri
from sparseroom.display.style import talker_colour
from sparseroom.errors import InputError
from sparseroom.parallel import in_threads

HEADROOM = 0.8  # MP3 overshoots the peaks that it is given
MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)


def players(
    signals: Mapping[str, np.ndarray],
    fs: int,
    *,
    talkers: Sequence[int | None] | None = None,
    peak: float = 0.0,
    lossless: bool = False,
) -> Html:
    """A labelled player for each signal.

    Args:
        signals: A signal for each label: ``(samples,)``, or ``(2, samples)`` for stereo.
        fs: The sampling rate, in hertz.
        talkers: For each signal, the talker whose colour it takes (from 0), or None.
        peak: The amplitude that plays at full level, unless a signal goes higher. Give several
            calls the same value to make them share a gain.
        lossless: Use FLAC, for when a faint artefact is the point. MP3 is a quarter of the size.
    """
    sounds = {label: np.atleast_2d(signal) for label, signal in signals.items()}
    for label, sound in sounds.items():
        if sound.ndim > 2 or len(sound) > 2 or not sound.size:
            raise InputError(f"{label!r} has shape {sound.shape}; give one channel of it, or two")
        if np.iscomplexobj(sound) or not np.isfinite(sound).all():
            raise InputError(f"{label!r} cannot be played; give real, finite samples")
    peak = max([peak, *(np.abs(sound, dtype=float).max() for sound in sounds.values())])
    gain = HEADROOM / peak if peak > 0 else 1.0
    sources = in_threads(lambda sound: _encode(gain * sound, fs, lossless), sounds.values())
    cards = starmap(_card, zip(sounds, sources, talkers or [None] * len(sounds), strict=True))
    return Html(
        '<div class="players" style="display:grid;gap:0.5em 1em;margin:0.5em 0;align-items:end;'
        f'grid-template-columns:repeat(auto-fill,minmax(min(215px,100%),1fr))">{"".join(cards)}</div>'
    )


def _encode(sound: np.ndarray, fs: int, lossless: bool) -> str:
    file = BytesIO()
    if lossless:
        soundfile.write(file, sound.T, int(fs), format="FLAC")
        return data_uri(file.getvalue(), "audio/flac")
    rate = next((rate for rate in MP3_RATES if rate >= fs), MP3_RATES[-1])
    soundfile.write(file, resample(sound, fs, rate).T, rate, format="MP3")
    return data_uri(file.getvalue(), "audio/mpeg")


def _card(label: str, source: str, talker: int | None) -> str:
    colour = "#999999" if talker is None else talker_colour(talker)
    return (
        f'<div style="border-left:4px solid {colour};padding-left:0.5em;line-height:1.4">'
        f'<div style="font-size:0.9em;overflow-wrap:anywhere">{escape(label)}</div>'
        f'<audio controls preload="metadata" aria-label="{escape(label)}" '
        f'style="display:block;width:100%;height:36px" src="{source}"></audio></div>'
    )

"""One trial of the playground's settings: run it, show it, and write it out as Python."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from sparseroom import separate, speech
from sparseroom.acoustics import Room
from sparseroom.course.playground.settings import Settings
from sparseroom.course.tables import table
from sparseroom.display import Html, players, plot_room, plot_spectrograms, show
from sparseroom.errors import InputError
from sparseroom.experiments.scenes import CELL, RUNNING_TALKERS, Scene, simulate
from sparseroom.metrics import match_positions, score
from sparseroom.metrics.scoring import FLOOR
from sparseroom.separation.result import Result

SECONDS = 2.0
VOICES = (*RUNNING_TALKERS, "m2_ru_nsh")
MOST_MICS = 8
MOST_BSBL_WORK = 30_000  # a unit takes about a quarter of a millisecond

SCRIPT = """\
import numpy as np

from sparseroom import separate, speech
from sparseroom.acoustics import Room
from sparseroom.experiments.scenes import simulate
from sparseroom.metrics import score

room = Room.from_rt60({s.size}, {s.rt60})
mics = [
{mics}]
talkers = [
{talkers}]
voices = [
{voices}]

rng = np.random.default_rng({s.seed})
dry = speech.talkers(voices, {seconds}, rng=rng)
scene = simulate(dry, talkers, mics, rng, room=room, snr={s.snr}, mismatch={s.mismatch})
result = separate(
    scene.audio,
    scene.fs,
    scene.setup,
{keywords})
scores = score(scene.dry, result.signals, scene.fs)
print("SIR (dB):", scores.sir.round(1))
print("SDR (dB):", scores.sdr.round(1))
"""


def script(settings: Settings) -> str:
    """A program that needs only the library, and prints the scores that the playground shows."""

    def lines(items: list | tuple) -> str:
        return "".join(f"    {item},\n" for item in items).replace("'", '"')

    return SCRIPT.format(
        s=settings,
        seconds=SECONDS,
        mics=lines(settings.mics),
        talkers=lines(settings.talkers),
        voices=lines([repr(name) for name in VOICES[: len(settings.talkers)]]),
        keywords=lines([f"{name}={value!r}" for name, value in _keywords(settings).items()]),
    )


def run(settings: Settings) -> tuple[Scene, Result]:
    """Record the scene, and separate it."""
    check_work(settings)
    scene = _scene(settings.without_method())
    with _notes_unlogged():
        return scene, separate(scene.audio, scene.fs, scene.setup, **_keywords(settings))


def check_work(settings: Settings) -> None:
    """Refuse what cannot be, or would keep the kernel busy for too long."""
    if settings.rt60 < (shortest := Room(settings.size, absorption=1.0).rt60):
        raise InputError(
            f"even walls that absorb everything give this room an RT60 of {shortest:.3f} s by "
            f"Sabine's formula; raise RT60 to {np.ceil(100 * shortest) / 100:g} s, or make the "
            "room smaller"
        )
    if len(settings.mics) < 2:
        raise InputError("one microphone cannot tell places apart; add another")
    if settings.method == "bsbl" and settings.structure == "bins":
        mics, cells, block = len(settings.mics), len(settings.cells), settings.block_size
        if mics**2 * block * (cells + mics * block) > MOST_BSBL_WORK:
            raise InputError(
                "bsbl would be too heavy here; use smaller blocks, fewer microphones or a "
                "smaller room, or run the Python for this setting yourself"
            )


def outcome(settings: Settings) -> tuple[Html | str, ...]:
    """The scores, the floor plan, the spectrograms, the player, and the method's own notes."""
    scene, result = run(settings)
    count = len(scene.dry)
    scores = score(scene.dry, result.signals, scene.fs)
    places = result.positions[np.isfinite(result.positions).all(axis=1)]
    errors = match_positions(scene.sources, places).errors
    rows = {
        "talker": np.arange(1, count + 1),
        "SIR before (dB)": _sir_before(settings.without_method()),
        "SIR (dB)": scores.sir,
        "SDR (dB)": scores.sdr,
        "position error (cm)": np.where(np.isfinite(errors), 100 * errors, np.nan),
    }

    heard = [talker for talker in range(count) if scores.order[talker] >= 0]
    voices = result.signals[scores.order[heard]]
    # The voices have the level of speech at 1 m. Bring the microphone to that of their sum.
    gain = (voices.sum(axis=0).std() or 1.0) / scene.audio[0].std()
    signals = {"Microphone 1": gain * scene.audio[0]}
    signals |= {f"Talker {n + 1}": voice for n, voice in zip(heard, voices, strict=True)}

    # With no voice, the method's own notes would blame the room for what λ has done.
    notes = _silences(settings, heard) + (list(result.notes) if heard else [])
    located = f"{np.sum(errors < CELL / 2)} of {count} talkers located to within half a cell"
    spectrograms = plot_spectrograms(signals, scene.fs, talkers=[None, *heard], columns=4)
    return (
        f"{settings.method.upper()}: mean SIR {scores.sir.mean():.1f} dB, "
        f"mean SDR {scores.sdr.mean():.1f} dB; {located}.",
        table(rows, digits=1),
        *(f"Note: {note}." for note in notes),
        players(signals, scene.fs, talkers=[None, *heard]),
        _floor_plan(settings.without_method(), tuple(map(tuple, places)), located),
        show(spectrograms, "Spectrograms of the first microphone and of each separated talker."),
    )


def _silences(settings: Settings, heard: list[int]) -> list[str]:
    """A note on the talkers who have no voice, if there are any."""
    missing = [str(n + 1) for n in range(len(settings.talkers)) if n not in heard]
    if not missing:
        return []
    who = f"talker {' or '.join(missing)}" if heard else "anyone"
    note = f"no voice came out for {who}, and silence scores {FLOOR:.0f} dB"
    if "lam" in settings.options:
        note += (
            f". λ is how much of the recording the solver may leave unexplained, and at "
            f"{settings.lam:g} it left {'these voices' if heard else 'all of it'}; lower λ"
        )
    return [note]


# The next three are kept from one trial to the next, since a new method leaves them as they were.
@lru_cache(maxsize=1)
def _scene(settings: Settings) -> Scene:
    room = Room.from_rt60(settings.size, settings.rt60)
    rng = np.random.default_rng(settings.seed)
    dry = speech.talkers(VOICES[: len(settings.talkers)], SECONDS, rng=rng)
    conditions = {"snr": settings.snr, "mismatch": settings.mismatch}
    return simulate(dry, settings.talkers, settings.mics, rng, room=room, cell=CELL, **conditions)


@lru_cache(maxsize=1)
def _sir_before(settings: Settings) -> np.ndarray:
    scene = _scene(settings)
    return score(scene.dry, np.tile(scene.audio[0], (len(scene.dry), 1)), scene.fs).sir


@lru_cache(maxsize=1)
def _floor_plan(settings: Settings, found: tuple, located: str) -> Html:
    scene = _scene(settings)
    plan = plot_room(scene.room, cell=CELL, mics=scene.mics, talkers=scene.sources, found=found)
    return show(plan, f"The floor plan, with {len(scene.mics)} microphones and {located}.")


def _keywords(settings: Settings) -> dict:
    return {"talkers": len(settings.talkers), "method": settings.method, **settings.options}


@contextmanager
def _notes_unlogged() -> Iterator[None]:
    """The notes are shown with the scores. Logged as well, they would pile up under the panel."""
    log = logging.getLogger("sparseroom")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)

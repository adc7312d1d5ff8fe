"""``separate``: survey the recording, let a method make a plan, and carry it out."""

import logging
from dataclasses import replace
from numbers import Integral
from typing import Any

from numpy.typing import ArrayLike
from tqdm.auto import tqdm

from sparseroom.audio import Recording
from sparseroom.errors import InputError
from sparseroom.limits import MOST_TALKERS
from sparseroom.parallel import one_blas_thread
from sparseroom.separation import notes
from sparseroom.separation.clocks import on_one_clock
from sparseroom.separation.direct import DirectRoute
from sparseroom.separation.fallback import second_opinion
from sparseroom.separation.methods import choose
from sparseroom.separation.microphones import microphones
from sparseroom.separation.outcome import Outcome, carry_out
from sparseroom.separation.progress import Watched, new_bar
from sparseroom.separation.refusals import check_shape
from sparseroom.separation.relay import relay
from sparseroom.separation.result import Result
from sparseroom.separation.study import Study
from sparseroom.setup import Setup

log = logging.getLogger("sparseroom")


def separate(
    audio: ArrayLike,
    fs: int,
    setup: Setup | None = None,
    talkers: int | None = None,
    method: str = "auto",
    *,
    progress: bool = False,
    **options: Any,
) -> Result:
    """Find the talkers in a recording, and recover each one's voice.

    Args:
        audio: ``(channels, samples)``, at any level.
        fs: Its sample rate, in hertz.
        setup: The array, and what else is known. Without it the talkers get no directions.
        talkers: How many there are. By default they are counted. If more are heard, those who
            never speak at once are joined, as after a change of seats; then the loudest are kept.
        method: ``"auto"``; one of the single-pass solvers ``"omp"``, ``"iht"``, ``"l1l2"``,
            ``"mfocuss"``, ``"msbl"``, ``"tmsbl"`` and ``"bsbl"``; or ``"odl"``.
        progress: Show a progress bar.
        **options: For the single-pass solvers, ``structure`` (``"frames"``, ``"bins"`` or
            ``"harmonic"``), ``block_size``, and the solver's own, such as ``p`` and ``lam``.

    Raises:
        InputError: With the cause and the mend, for input that cannot be used.
    """
    recording = Recording.of(audio, fs)
    setup = Setup() if setup is None else setup
    return separate_recording(recording, setup, talkers, method, options, new_bar(progress))


def separate_recording(
    recording: Recording,
    setup: Setup,
    talkers: int | None,
    method: str,
    options: dict[str, Any],
    bar: tqdm,
) -> Result:
    """As :func:`separate`, for a recording. The voices go to a file, so memory stays bounded."""
    if not isinstance(setup, Setup):
        raise InputError("setup must be a Setup; read a file with Setup.load(path)")
    if talkers is not None and not (isinstance(talkers, Integral) and 1 <= talkers <= MOST_TALKERS):
        raise InputError(f"talkers is {talkers}; give a whole number from 1 to {MOST_TALKERS}")
    make_plan = choose(method, setup, talkers, options)
    check_shape(recording, setup)
    recording, told = on_one_clock(recording, setup)
    recording, order_notes = microphones(recording, setup)
    told += order_notes
    used = setup
    if recording.recorders and setup.array.is_open and method == "auto":
        used = setup.without_geometry()
        told.append(notes.UNSYNCHRONISED)
    watched = Watched(recording.store, recording.length, bar)
    recording = replace(recording, store=watched)
    with bar, one_blas_thread():
        watched.begin("Listening", passes=2 + used.array.has_geometry)  # walkers take a third
        study, parts = relay(recording, used, make_plan)
        outcome = carry_out(study, parts, recording, setup.mics, talkers, watched.begin)
        if method == "auto" and (blind := reconsidered(study, outcome, talkers)):
            study, parts = blind, [replace(parts[0], study=blind)]
            outcome = carry_out(study, parts, recording, setup.mics, talkers, watched.begin)
    told += (*study.notes, *outcome.notes)
    warnings = tuple(note.text for note in told if note.warns)
    for warning in warnings:
        log.warning(warning)
    found, level = outcome.roster, study.survey.level
    return Result(
        talkers=found.talkers,
        voices=found.voices.select(range(len(found.talkers)), level),
        method=method,
        fit=study.plan.fit,
        notes=(*warnings, *(note.text for note in told if not note.warns)),
        setup=setup,
        details=study.plan.details,
        warnings=warnings,
        rest=outcome.rest.select([0], level),
        recorders=recording.recorders,
    )


def reconsidered(study: Study, outcome: Outcome, talkers: int | None) -> Study | None:
    """The study with a blind plan, if that does better than the geometry did."""
    inputs = study.inputs
    if not (study.survey.level and inputs.setup.array.has_geometry):
        return None
    direct = DirectRoute(
        inputs(study.survey.audio), inputs.setup, talkers, excerpted=not study.survey.whole
    )
    plan = second_opinion(study.plan, direct, bool(outcome.speech_left))
    return replace(study, plan=plan) if plan else None

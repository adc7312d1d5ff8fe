"""``separate``: survey the recording, let a method make a plan, and carry it out."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tqdm.auto import tqdm

from sparseroom.audio import Recording, resample
from sparseroom.errors import InputError
from sparseroom.limits import FS, MOST_TALKERS
from sparseroom.parallel import one_blas_thread
from sparseroom.separation import notes
from sparseroom.separation.blocks import in_blocks
from sparseroom.separation.inputs import Inputs, choose_inputs
from sparseroom.separation.joining import merged
from sparseroom.separation.methods import choose
from sparseroom.separation.microphones import microphones
from sparseroom.separation.movement import follow
from sparseroom.separation.plan import Plan
from sparseroom.separation.progress import Watched, new_bar
from sparseroom.separation.rest import speech_in, subtract
from sparseroom.separation.result import Result
from sparseroom.separation.roster import roster
from sparseroom.separation.survey import Survey, prepare, survey
from sparseroom.separation.treble import add_treble
from sparseroom.separation.trust import POOR_FIT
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
        setup: The array, and what else is known.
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
    recording, first_notes = microphones(recording, setup)
    watched = Watched(recording.store, recording.length, bar)
    recording = replace(recording, store=watched)
    with bar, one_blas_thread():
        watched.begin("Listening", passes=2)
        studied = survey(recording)
        watched.begin("Locating", passes=1)
        inputs = choose_inputs(studied, setup, thinned=method == "auto")
        if method == "auto" and studied.level and setup.array.has_geometry:
            studied, walkers = follow(recording, studied, inputs)
            make_plan = partial(make_plan, walkers=walkers)
        plan = make_plan(inputs(studied.audio), inputs.setup) if studied.level else Plan()
        watched.begin("Separating", passes=1.1)  # the blocks overlap
        energies = np.zeros(len(plan.talkers))

        def measured(block: np.ndarray) -> np.ndarray:
            energies[:] += np.einsum("nt,nt->n", block, block)
            return block

        blocks = map(measured, _voices(plan, inputs, studied, recording))
        sources = Recording.spooled(blocks, len(plan.talkers), recording.fs)
        watched.begin("Checking", passes=3.1)
        found = roster(plan, sources, energies, setup.mics, talkers)
        microphone = recording.select([inputs.reference], 1 / (studied.level or 1))
        rest = Recording.spooled(subtract(found.sources, microphone), 1, recording.fs)
        unfiled = merged([found.unfiled, (*speech_in(rest, microphone),)])
    told = [*first_notes, *studied.notes, *inputs.notes, *plan.notes, *found.notes]
    if studied.level and not plan.talkers:
        told.append(notes.NOBODY)
    elif plan.talkers and plan.fit < POOR_FIT:
        told.append(notes.poor_fit(plan.fit))
    if unfiled:
        told.append(notes.speech_left(unfiled))
    warnings = tuple(note.text for note in told if note.warns)
    for warning in warnings:
        log.warning(warning)
    return Result(
        talkers=found.talkers,
        voices=found.voices.select(range(len(found.talkers)), studied.level),
        method=method,
        fit=plan.fit,
        notes=(*warnings, *(note.text for note in told if not note.warns)),
        setup=setup,
        details=plan.details,
        warnings=warnings,
        rest=rest.select([0], studied.level),
    )


def _voices(
    plan: Plan, inputs: Inputs, studied: Survey, recording: Recording
) -> Iterator[np.ndarray]:
    """The voices at the recording's rate, a block at a time, with the level divided out."""
    fs = recording.fs

    def finish(voices: np.ndarray, block: np.ndarray) -> np.ndarray:
        voices = resample(voices, FS, fs, block.shape[1])
        if fs <= FS:
            return voices
        return add_treble(voices, (block[inputs.reference] / studied.level).astype(np.float32), fs)

    def process(start: int, stop: int) -> np.ndarray:
        block = recording.read(start, stop)
        return finish(plan.recover(inputs(prepare(block / studied.level, fs)), start / fs), block)

    if not plan.talkers:
        yield np.zeros((0, recording.length))
    elif plan.voices is not None and studied.whole:
        yield finish(plan.voices, recording.read(0, recording.length))
    else:
        yield from in_blocks(process, recording.length, fs)

"""``separate``: survey the recording, let a method make a plan, and carry it out."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tqdm.auto import tqdm

from sparseroom.audio import Recording, resample
from sparseroom.errors import InputError
from sparseroom.limits import MOST_TALKERS
from sparseroom.parallel import one_blas_thread
from sparseroom.separation.blocks import in_blocks
from sparseroom.separation.channels import check_channels
from sparseroom.separation.methods import Method, choose
from sparseroom.separation.plan import FS, Plan, Talker
from sparseroom.separation.refusals import check_scale
from sparseroom.separation.result import Result
from sparseroom.separation.survey import Survey, prepare, survey
from sparseroom.separation.treble import add_treble
from sparseroom.setup import Setup

log = logging.getLogger("sparseroom")


def separate(
    audio: ArrayLike,
    fs: int,
    setup: Setup,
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
        talkers: How many there are. By default they are counted.
        method: ``"auto"``; one of the single-pass solvers ``"omp"``, ``"iht"``, ``"l1l2"``,
            ``"mfocuss"``, ``"msbl"``, ``"tmsbl"`` and ``"bsbl"``; or ``"odl"``.
        progress: Show a progress bar.
        **options: For the single-pass solvers, ``structure`` (``"frames"``, ``"bins"`` or
            ``"harmonic"``), ``block_size``, and the solver's own, such as ``p`` and ``lam``.

    Raises:
        InputError: With the cause and the mend, for input that cannot be used.
    """
    recording = Recording.of(audio, fs)
    return separate_recording(recording, setup, talkers, method, options, progress)


def separate_recording(
    recording: Recording,
    setup: Setup,
    talkers: int | None,
    method: str,
    options: dict[str, Any],
    progress: bool,
) -> Result:
    """As :func:`separate`, for a recording. The voices go to a file, so memory stays bounded."""
    if not isinstance(setup, Setup):
        raise InputError("setup must be a Setup; read a file with Setup.load(path)")
    if talkers is not None and not (isinstance(talkers, Integral) and 1 <= talkers <= MOST_TALKERS):
        raise InputError(f"talkers is {talkers}; give a whole number from 1 to {MOST_TALKERS}")
    make_plan = choose(method, setup, talkers, options)
    bar_format = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    bar = tqdm(
        desc="Listening",
        total=recording.length,
        leave=False,
        disable=not progress,
        bar_format=bar_format,
    )
    with bar, one_blas_thread():
        studied = survey(recording, setup)
        bar.set_description_str("Locating")
        plan = _plan_on_sound_channels(make_plan, studied, setup)
        bar.set_description_str("Separating")
        energies = np.zeros(len(plan.talkers))

        def measured(block: np.ndarray) -> np.ndarray:
            energies[:] += np.einsum("nt,nt->n", block, block)
            bar.update(block.shape[1])
            return block

        blocks = map(measured, _voices(plan, studied, recording))
        voices = Recording.spooled(blocks, len(plan.talkers), recording.fs)
    order = np.argsort(-energies, kind="stable")
    notes = studied.notes + plan.notes
    for note in notes:
        log.warning(note)
    voices = voices.select(order, studied.level)
    found = tuple(plan.talkers[n] for n in order)
    return Result(found, voices, method, plan.fit, notes, setup, plan.details)


def _plan_on_sound_channels(make_plan: Method, studied: Survey, setup: Setup) -> Plan:
    """Leave out or mend the faulty channels, both now and in every block to come."""
    if not studied.level:
        return replace(Plan.nobody(), notes=("the recording is silent",))
    faults = check_channels(studied.audio, None if setup.array.ambisonics else setup.mics)
    kept, mics = np.setdiff1d(np.arange(len(studied.audio)), faults.dropped), setup.mics
    if faults.dropped:
        if setup.array.ambisonics or len(kept) < 2:
            cause = "; ".join(faults.losses)
            raise InputError(
                f"{cause}, and the rest is not enough; check the cables and the export"
            )
        setup = setup.with_channels(kept)
    if not setup.array.ambisonics and not setup.room:
        check_scale(studied.audio[kept], setup.mics)
    signs = np.where(np.isin(kept, faults.inverted), -1, 1).astype(np.float32)[:, None]
    plan = make_plan(studied.audio[kept] * signs, setup)
    inverted = np.setxor1d(faults.inverted, kept[list(plan.inverted)]).astype(int)
    return replace(
        plan,
        # Angles are from the centroid of all the microphones, those left out included.
        talkers=tuple(
            Talker.at(np.array(t.position), mics) if t.position else t for t in plan.talkers
        ),
        recover=lambda block: plan.recover(block[kept] * signs),
        notes=replace(faults, inverted=tuple(inverted)).notes + plan.notes,
    )


def _voices(plan: Plan, studied: Survey, recording: Recording) -> Iterator[np.ndarray]:
    """The voices at the recording's rate, a block at a time, with the level divided out."""
    levels = studied.audio.std(axis=1)
    reference = np.argmax(levels > levels.max() / 4)  # the first sound channel: W, in Ambisonics

    def finish(voices: np.ndarray, block: np.ndarray) -> np.ndarray:
        voices = resample(voices, FS, recording.fs, block.shape[1])
        if recording.fs <= FS:
            return voices
        return add_treble(
            voices, (block[reference] / studied.level).astype(np.float32), recording.fs
        )

    def process(block: np.ndarray) -> np.ndarray:
        return finish(plan.recover(prepare(block / studied.level, recording.fs)), block)

    if plan.voices is not None and studied.whole:
        yield finish(plan.voices, recording.read(0, recording.length))
    elif plan.talkers:
        yield from in_blocks(process, recording)
    else:
        yield np.zeros((0, recording.length))

"""What is learned from a recording before it is separated, and how it is then applied."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from sparseroom.audio import Recording, resample
from sparseroom.limits import FS
from sparseroom.separation import notes
from sparseroom.separation.auto import auto
from sparseroom.separation.blocks import in_blocks
from sparseroom.separation.inputs import Inputs, choose_inputs
from sparseroom.separation.methods import Method
from sparseroom.separation.movement import follow
from sparseroom.separation.notes import Note
from sparseroom.separation.plan import Plan
from sparseroom.separation.survey import Survey, prepare, survey
from sparseroom.separation.treble import add_treble
from sparseroom.separation.trust import POOR_FIT
from sparseroom.setup import Setup


@dataclass(frozen=True, eq=False)
class Study:
    """A survey of a recording, the channels that are used, and a method's plan for them."""

    survey: Survey
    inputs: Inputs
    plan: Plan

    @classmethod
    def of(cls, recording: Recording, setup: Setup, method: Method) -> Self:
        """Survey the recording, check its channels, and let the method make its plan."""
        studied = survey(recording)
        inputs = choose_inputs(studied, setup, thinned=method.func is auto)
        if not studied.level:
            return cls(studied, inputs, Plan())
        if method.func is auto:
            studied, walkers = follow(recording, studied, inputs)
            method = partial(method, walkers=walkers, excerpted=not studied.whole)
        return cls(studied, inputs, method(inputs(studied.audio), inputs.setup))

    @property
    def notes(self) -> list[Note]:
        """What is amiss with the recording, its channels and the plan."""
        plan, flips = self.plan, () if notes.MISFIT in self.plan.notes else self.inputs.flips
        told = [*self.survey.notes, *self.inputs.notes, *flips, *plan.notes]
        if self.survey.level and not plan.talkers:
            told.append(notes.NOBODY)
        elif plan.talkers and plan.fit < POOR_FIT:
            told.append(notes.poor_fit(plan.fit, plan.talkers[0].azimuth is not None))
        return told

    def voices(self, recording: Recording) -> Iterator[np.ndarray]:
        """The voices at the recording's rate, a block at a time, with the level divided out.

        The recording is the one that was studied, or with no geometry, a part of it.
        """
        fs, plan, inputs, level = recording.fs, self.plan, self.inputs, self.survey.level

        def finish(voices: np.ndarray, block: np.ndarray) -> np.ndarray:
            voices = resample(voices, FS, fs, block.shape[1])
            if fs <= FS:
                return voices
            return add_treble(voices, (block[inputs.reference] / level).astype(np.float32), fs)

        def process(start: int, stop: int) -> np.ndarray:
            block = recording.read(start, stop)
            return finish(plan.recover(inputs(prepare(block / level, fs)), start / fs), block)

        if not plan.talkers:
            yield from in_blocks(lambda a, b: np.zeros((0, b - a)), recording.length, fs)
        elif plan.voices is not None and self.survey.whole:
            yield finish(plan.voices, recording.read(0, recording.length))
        else:
            yield from in_blocks(process, recording.length, fs)

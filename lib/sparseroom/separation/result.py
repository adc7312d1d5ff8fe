"""What ``separate`` returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from sparseroom.audio import Recorder, Recording
from sparseroom.parallel import in_threads
from sparseroom.separation.blocks import spans
from sparseroom.separation.plan import Talker
from sparseroom.setup import Setup


@dataclass(frozen=True)
class Result:
    """The talkers in a recording, loudest first.

    Attributes:
        talkers: Where each is, and when each speaks.
        voices: What each said, readable a stretch at a time; ``signals`` is all of it.
        method: The name of the method that was asked for.
        fit: How well the recording matches what the setup predicts for all who were heard, from 0
            for chance to 1.
        notes: What was amiss, and what the array cannot tell.
        setup: The setup that was given.
        details: What else the method found, such as the calibrated room, as in ``result.json``.
        warnings: Those of the notes that mean that the result may be wrong.
        rest: One channel: what a microphone heard that is in none of the voices.
        recorders: The offset and drift of each, if the recording was made on several clocks.
    """

    talkers: tuple[Talker, ...]
    voices: Recording = field(repr=False)
    method: str
    fit: float
    notes: tuple[str, ...]
    setup: Setup = field(repr=False)
    details: dict[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    rest: Recording = field(repr=False, kw_only=True)
    recorders: tuple[Recorder, ...] = ()

    @cached_property
    def signals(self) -> np.ndarray:
        """The voices, ``(talkers, samples)``, at the recording's rate. They share one gain."""
        signals = np.empty((self.voices.channels, self.voices.length))
        edges = spans(self.voices.length, self.fs)  # a block at a time needs no second copy
        blocks = in_threads(lambda span: self.voices.read(*span), edges)
        for (start, stop), block in zip(edges, blocks, strict=True):
            signals[:, start:stop] = block
        return signals

    @property
    def fs(self) -> int:
        """The sample rate."""
        return self.voices.fs

    @property
    def located(self) -> bool:
        """Whether there are talkers with directions, which needs a geometry that fits."""
        return any(talker.azimuth is not None for talker in self.talkers)

    @property
    def positions(self) -> np.ndarray:
        """The talkers' positions ``(talkers, 3)``; NaN where they cannot be trusted."""
        return np.array([t.position or [np.nan] * 3 for t in self.talkers]).reshape(-1, 3)

"""Which sources get a file, with and without a number of talkers from the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sparseroom.geometry import unit
from sparseroom.localisation.counter import Kind, classify
from sparseroom.localisation.sources import CLEAR, SURE
from sparseroom.localisation.voicing import STFT
from sparseroom.separation import notes
from sparseroom.separation.notes import Note
from sparseroom.separation.plan import Plan, Separator, Talker
from sparseroom.spatial.covariance import TINY, power

# Shares of one voice's power that another explains. Two people's files share 0.1 or less, and up
# to 0.5 if there are too few microphones to part them.
SAME_VOICE = 0.6
SHARED_VOICE = 0.25  # too much for a source that does not stand out

# From the numbers of some sources to their separator, and their sounds in the audio studied.
Learn = Callable[[list[int]], tuple[Separator, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Choice:
    """The sources that get a file, the noises, and a plan that lacks only their description."""

    sources: list[int]
    noises: list[int]
    draft: Plan

    def plan(
        self, talkers: list[Talker], fit: float, told: list[Note], **details: float | str
    ) -> Plan:
        """The plan, once the route has described these sources and judged its fit."""
        told = [*told, *self.draft.notes]
        return replace(self.draft, talkers=(*talkers,), fit=fit, notes=(*told,), details=details)


def choose_talkers(learn: Learn, strengths: Sequence[float], wanted: int | None) -> Choice:
    """Separate every source, and keep the people. Noises are cancelled, and echoes forgotten.

    If more people are heard than are wanted, the loudest are kept. If fewer, other sources make up
    the number, but no voice is given twice.

    Args:
        learn: Fits a separator.
        strengths: How far each source stands out, as a track's ``strength`` says.
        wanted: The user's number of talkers, if any.
    """
    if not len(strengths):
        return Choice([], [], Plan(notes=(notes.NOBODY,)))
    sources = list(range(len(strengths)))
    separator, voices = learn(sources)
    kinds = classify(voices, np.less(strengths, SURE).tolist())
    people = [n for n in sources if kinds[n] is Kind.TALKER and strengths[n] > CLEAR]
    others = sorted(set(sources) - set(people), key=lambda n: (kinds[n] is not Kind.TALKER, n))
    limits = np.where(np.greater(strengths, CLEAR), SAME_VOICE, SHARED_VOICE)
    unique = distinct(voices, people + others, limits)
    people = [n for n in people if n in unique]
    fillers = [n for n in others if n in unique][: max((wanted or 0) - len(people), 0)]
    noises = [
        n for n in others if kinds[n] is Kind.NOISE and strengths[n] > CLEAR and n not in fillers
    ]
    if people + fillers and len(needed := sorted(people + fillers + noises)) < len(sources):
        sources, (separator, voices) = needed, learn(needed)
    energies = dict(zip(sources, np.vecdot(voices, voices), strict=True))
    kept = sorted(people + fillers, key=lambda n: -energies[n])[:wanted]
    outputs = [sources.index(n) for n in kept]
    told = [notes.not_speech(len(noises))] * bool(noises) + _about_count(
        len(people), len(kept), wanted
    )
    draft = Plan((), separator, tuple(outputs), len(people), notes=(*told,), voices=voices[outputs])
    return Choice(kept, noises, draft)


def distinct(voices: np.ndarray, order: list[int], limits: np.ndarray) -> list[int]:
    """The voices, in order, whose coherence with each one kept before is under their limit."""
    spectra = STFT.forward(voices)
    coherence = power(unit(spectra) @ unit(spectra).conj().mT)  # (bins, voices, voices)
    powers = np.vecdot(spectra, spectra).real
    explained = np.einsum("fn,fnm->nm", powers / (powers.sum(axis=0) + TINY), coherence)
    kept: list[int] = []
    for n in order:
        if np.maximum(explained, explained.T)[n, kept].max(initial=0) < limits[n]:
            kept.append(n)
    return kept


def _about_count(heard: int, kept: int, wanted: int | None) -> list[Note]:
    if wanted is None:
        return [] if heard else [notes.NOBODY]
    if heard > wanted:
        return [notes.too_few_asked(heard, wanted)]
    return [notes.too_many_asked(heard, wanted, kept)] if heard < wanted else []

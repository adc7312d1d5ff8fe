"""Which sources get a file, with and without a number of talkers from the user."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sparseroom.geometry import unit
from sparseroom.localisation.counter import Kind, classify
from sparseroom.localisation.sources import CLEAR
from sparseroom.localisation.track import Track
from sparseroom.localisation.voicing import STFT
from sparseroom.separation import notes
from sparseroom.separation.notes import Note
from sparseroom.separation.plan import Plan, Separator, Talker
from sparseroom.spatial.covariance import TINY, power

# Shares of one voice's power that another explains. Two people's files share 0.1 or less, and up
# to 0.5 if there are too few microphones to part them.
SAME_VOICE = 0.6
SHARED_VOICE = 0.25  # too much for a source that does not stand out at all
SURE = 0.25  # the strength from which a source may share the most

# From some sources to their separator, and their sounds in the audio that was studied.
Learn = Callable[[list[Track]], tuple[Separator, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Choice:
    """The sources that get a file, the noises, and a plan that lacks only their description."""

    talkers: list[Track]
    noises: list[Track]
    draft: Plan

    def plan(self, talkers: list[Talker], fit: float, told: list[Note], **details: Any) -> Plan:
        """The plan, once the route has described these sources and measured its fit."""
        told = [*told, *self.draft.notes]
        tracks = (*self.talkers,)
        return replace(
            self.draft, talkers=(*talkers,), fit=fit, notes=(*told,), details=details, tracks=tracks
        )


def choose_talkers(learn: Learn, tracks: list[Track], wanted: int | None) -> Choice:
    """Separate every source, and keep the people. Noises are cancelled, and echoes forgotten.

    If fewer people are heard than are wanted, other sources make up the number, but no voice is
    given twice. If more are, all are kept until their turns are known.

    Args:
        learn: Fits a separator.
        tracks: The sources.
        wanted: The user's number of talkers, if any.
    """
    if not tracks:
        return Choice([], [], Plan())
    separator, voices = learn(tracks)
    people, fillers, noises = sort_sources(voices, tracks, wanted or 0)
    sources = [track for track in tracks if track in people + fillers + noises]
    if not people + fillers:
        return Choice([], [], Plan())
    if len(sources) < len(tracks):
        separator, voices = learn(sources)
    loudest = np.argsort(-np.vecdot(voices, voices))
    outputs = [int(n) for n in loudest if sources[n] not in noises]
    told = [notes.not_speech(len(noises))] if noises else []
    if wanted and wanted > len(people):
        told.append(notes.too_few(len(people), wanted, len(outputs)))
    draft = Plan((), separator, (*outputs,), len(people), notes=(*told,), voices=voices[outputs])
    return Choice([sources[n] for n in outputs], noises, draft)


def sort_sources(
    voices: np.ndarray, tracks: list[Track], wanted: int
) -> tuple[list[Track], list[Track], list[Track]]:
    """The people; those that make up the wanted number; and the noises. The rest are echoes."""
    kinds, clear = classify(voices, tracks), [track.strength > CLEAR for track in tracks]
    speaks = [kind is Kind.TALKER for kind in kinds]
    ranked = sorted(range(len(tracks)), key=lambda n: (not speaks[n], not clear[n]))
    limits = np.interp([track.strength for track in tracks], [0, SURE], [SHARED_VOICE, SAME_VOICE])
    unique = distinct(voices, ranked, limits)
    people = [tracks[n] for n in unique if speaks[n] and clear[n]]
    fillers = [tracks[n] for n in unique[len(people) : wanted]]
    noises = [tracks[n] for n in ranked if kinds[n] is Kind.NOISE and clear[n]]
    return people, fillers, [track for track in noises if track not in fillers]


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

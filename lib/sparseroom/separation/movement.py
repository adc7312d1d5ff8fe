"""A second pass over the whole recording, which hears from where each moment's sound comes.

It finds those who walk, and makes sure that everybody is in the excerpts that are studied.
"""

import numpy as np

from sparseroom.audio import Recording
from sparseroom.localisation.places import is_wide
from sparseroom.localisation.track import Track
from sparseroom.localisation.tracklets import Tracklet, detect, link
from sparseroom.localisation.walks import find_walks, people
from sparseroom.parallel import in_threads
from sparseroom.separation.blocks import spans
from sparseroom.separation.inputs import Inputs
from sparseroom.separation.survey import MOST_EXCERPTS, Survey, from_excerpts, prepare, windows

EXCERPTS_EACH = 2  # or 4 s
MOST_RESERVED = 12  # excerpts; the rest are for any sound that the tracker does not hear


def follow(
    recording: Recording, studied: Survey, inputs: Inputs
) -> tuple[Survey, tuple[Track, ...]]:
    """A better survey, and a track for each walker. Unknown or spread microphones follow none."""
    if not inputs.setup.array.has_geometry:
        return studied, ()
    array = inputs.setup.array_model(len(inputs.channels))
    if is_wide(array):
        return studied, ()

    def detections(edges: tuple[int, int]) -> np.ndarray:
        block = inputs(prepare(recording.read(*edges) / studied.level, recording.fs))
        times, rays = detect(block, array)
        return np.column_stack([edges[0] / recording.fs + times, rays])

    found = np.vstack([*in_threads(detections, spans(recording.length, recording.fs))])
    tracklets = link(found[:, 0], found[:, 1:])
    if tracklets and studied.excerpts:
        starts = windows(recording)
        reserved = starts[clearest(tracklets, starts / recording.fs)].tolist()
        chosen = [*dict.fromkeys([*reserved, *studied.excerpts])][:MOST_EXCERPTS]
        studied = from_excerpts(recording, chosen, studied.level, studied.notes)
    return studied, tuple(Track.along(path, studied.times) for path in find_walks(tracklets, array))


def clearest(tracklets: list[Tracklet], starts: np.ndarray) -> np.ndarray:
    """For each person, the windows in which their detections most outnumber everybody else's.

    Args:
        tracklets: Of the whole recording.
        starts: Of the windows, in seconds.

    Returns:
        Indices of windows: everybody's best, the most talkative first; then their second best.
    """
    heard = [np.hstack([tracklet.times for tracklet in own]) for own, _ in people(tracklets)]
    counts = np.array([np.histogram(times, [*starts, np.inf])[0] for times in heard])
    counts = counts[np.argsort(-counts.sum(axis=1))]
    best = np.argsort(-(counts**2) / (counts.sum(axis=0) + 1), axis=1)[:, :EXCERPTS_EACH]
    return best.T[np.take_along_axis(counts, best, axis=1).T > 0][:MOST_RESERVED]

"""Beamformers that follow a talker: a new one for each turn, and for each stride of a walk.

A head that moves by 3 cm changes every echo in the treble. So a filter that is learned from one
turn beats one that is learned from the whole meeting, although it has far fewer frames.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import ndimage

from sparseroom.spatial import filtered, wpd
from sparseroom.spatial.beamformers import WPD_DELAY

# All were tuned on simulated meetings and walks, and on dEchorate. A frame is 16 ms.
CLEAR_SHARE = 0.045  # of a frame's points, which a silent talker seldom wins clearly
HANGOVER = 16  # frames on each side of the clear ones, for soft starts and ends
BRIDGE = 64  # frames; a shorter gap does not call for a new filter
CROWDED = 0.8  # of a span's frames
LONGEST_SPAN = 900  # frames
LEAST_FRAMES = 80  # that a filter is learned from; a shorter span borrows from its neighbours
STRIDE = 0.4  # metres along a path, which is drawn 2 m away: an angle of 11°
LOW = slice(256)  # the bins below 4 kHz; above, echoes die too soon to repay a past
UNKNOWNS = 21  # of a filter, at most, so that few channels get a longer past
MOST_TAPS = 4  # past frames; WPE has removed the later echoes
FRAMES_PER_UNKNOWN = 12
SHRINKAGE = 0.03  # the diagonal loading of a filter with as many unknowns as frames
LEAST_MASK = 0.05


def activity(densities: np.ndarray) -> np.ndarray:
    """When each source may be sounding, ``(sources, frames)``. It errs on the side of yes.

    Args:
        densities: ``(bins, sources + 1, frames)`` in the band of speech. The last is the noise's.
    """
    posteriors = densities[:, :-1] / densities.sum(axis=1, keepdims=True)
    wins = np.square(np.square(posteriors))  # near 0, unless the posterior is near 1
    clear = ndimage.uniform_filter1d(wins.mean(axis=0), 5) > CLEAR_SHARE
    widened = ndimage.maximum_filter1d(clear, 2 * HANGOVER + BRIDGE + 1)
    return ndimage.minimum_filter1d(widened, BRIDGE + 1)


def spans(active: np.ndarray, walked: np.ndarray) -> Iterator[slice]:
    """The runs of active frames, cut where the talker has walked a stride, or spoken for long.

    Args:
        active: ``(frames,)``.
        walked: The metres covered in each frame.
    """
    wear = np.cumsum(np.maximum(ndimage.uniform_filter1d(walked, 31) / STRIDE, 1 / LONGEST_SPAN))
    for start, stop in np.flatnonzero(np.diff(active, prepend=False, append=False)).reshape(-1, 2):
        first, last = wear[start], wear[stop - 1]
        cuts = np.searchsorted(wear, np.linspace(first, last, int(last - first) + 2)[1:-1])
        yield from (slice(*edges) for edges in pairwise([start, *cuts, stop]))


def effort(active: np.ndarray) -> int:
    """2 for a span ``(sources, frames)`` that others talk through, which is harder; otherwise 1."""
    return 2 if np.mean(active.sum(axis=0) > 1) > CROWDED else 1


def beamformed(
    white: np.ndarray, beam: np.ndarray, mask: np.ndarray, span: slice, rounds: int
) -> np.ndarray:
    """A voice ``(bins, frames)`` in one span, from a WPD beamformer that is learned there.

    The masked beam gives a filter with no past, whose cleaner voice gives one with a past.

    Args:
        white: The spectra, ``(bins, components, frames)``.
        beam: The output of a beam that is steered to the talker, ``(bins, frames)``.
        mask: The talker's posteriors, of the same shape.
        span: The frames that are wanted.
        rounds: How often the filter with a past is learned. Its length grows with this too.
    """
    context = max((LEAST_FRAMES - span.stop + span.start) // 2, HANGOVER // 2)
    around = slice(max(span.start - context, 0), span.stop + context)
    x, q = np.ascontiguousarray(white[..., around]), mask[:, None, around]
    _, components, frames = x.shape

    def wpd_voice(x: np.ndarray, estimate: np.ndarray, taps: int) -> np.ndarray:
        loading = SHRINKAGE * components * (1 + taps) / frames
        return filtered(x, wpd(x, estimate, taps=taps, loading=loading), delay=WPD_DELAY)

    voice = wpd_voice(x, beam[:, None, around] * q, 0)
    unknowns = min(rounds * UNKNOWNS, frames // FRAMES_PER_UNKNOWN)
    taps = min(max(unknowns // components - 1, 1), MOST_TAPS)
    gains = np.sqrt(np.sqrt(LEAST_MASK + q[LOW]))
    for _ in range(rounds):
        voice[LOW] = wpd_voice(x[LOW], gains * voice[LOW], taps)
    return voice[:, 0, span.start - around.start : span.stop - around.start]

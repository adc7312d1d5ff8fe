"""Simulated conversations round a table, in which it is known who spoke when, and from where."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from sparseroom import speech
from sparseroom.acoustics import Room, add_noise, arrays, convolve, impulse_responses
from sparseroom.arguments import as_count
from sparseroom.audio import faded
from sparseroom.errors import InputError
from sparseroom.experiments.scenes import Scene
from sparseroom.geometry import angles, direction
from sparseroom.setup import Setup
from sparseroom.speech import FS

MEETING_ROOM = Room.from_rt60((6.0, 5.0, 2.8), 0.3)
TABLE = 0.8  # metres from the floor to the microphones
SITTING = (1.2, 1.2)  # a mouth's distance from the array on the floor plan, and its height
STANDING = (1.7, 1.6)
SWAY = 0.03  # metres along each axis: the standard deviation of a seated turn's place
STRIDE = 0.04  # metres from one of a walker's responses to the next

RATE = 100  # frames a second, in which turns and paths are laid out
FRAME = FS // RATE
TURN = (200, 350)  # frames: the shortest and the longest that is aimed for
GAP = (30, 80)  # frames between turns that do not overlap
INTERRUPTION = (0.3, 0.6)  # the share of a turn that remains when another cuts in


@dataclass(frozen=True, kw_only=True)
class Conversation(Scene):
    """A scene whose talkers take turns. Its ``sources`` are where they are at the start.

    Attributes:
        names: Whose speech each talker has, for :func:`sparseroom.speech.credit`.
        turns: For each talker, the start and the stop of each turn, in seconds.
        paths: Where each mouth is, 100 times a second, ``(talkers, points, 3)``.
        images: Each talker alone at the microphones, ``(talkers, mics, samples)``.
    """

    names: tuple[str, ...]
    turns: tuple[tuple[tuple[float, float], ...], ...]
    paths: np.ndarray
    images: np.ndarray

    def places(self, times: ArrayLike) -> np.ndarray:
        """Where each talker is at some times in seconds, ``(talkers, times, 3)``."""
        points = np.round(np.multiply(times, RATE)).astype(int)
        return self.paths.take(points, axis=1, mode="clip")

    def azimuths(self, times: ArrayLike) -> np.ndarray:
        """Each talker's azimuth from the array at these times, in degrees, ``(talkers, times)``."""
        return angles(self.places(times) - self.mics.mean(axis=0))[0]

    def speaking(self, times: ArrayLike) -> np.ndarray:
        """Whether each talker is in a turn at these times, ``(talkers, times)``."""
        return np.array([np.searchsorted(np.ravel(t), times, "right") % 2 == 1 for t in self.turns])


def conversation(
    talkers: int,
    seconds: float,
    rng: np.random.Generator,
    *,
    overlap: float = 0.3,
    speed: float = 0.0,
    arc: float = 120.0,
    changes_seat: bool = False,
    room: Room = MEETING_ROOM,
    mics: ArrayLike | None = None,
    snr: float = 30.0,
) -> Conversation:
    """Record people who take turns of about three seconds, by convolution in time.

    They sit evenly round the array, 1.2 m from it, and each turn comes from a few centimetres off
    the seat. The first talker may move. With one seed, the words and the order of the turns are
    the same at every ``overlap`` and ``speed``.

    Args:
        talkers: How many take part, up to eleven. Each speaks once before any speaks again.
        seconds: The length of the recording.
        rng: Draws the voices, the turns, the sway and the noise.
        overlap: The share of turns that begin before the one before has ended, from 0 to 1.
        speed: If above 0, the first talker walks to and fro at this many metres a second, 1.7 m
            from the array. There, 1 m/s is 34° a second.
        arc: The length of that walk, in degrees. Its middle is behind the walker's seat.
        changes_seat: Whether the first talker's turns in the second half come from a new seat,
            between the next two talkers.
        room: The room.
        mics: Offsets ``(mics, 3)`` from the middle of the table. By default, a ring of six with a
            radius of 5 cm.
        snr: Of the white noise, in dB.

    Returns:
        The recording and its truth. The setup states the microphones, and not the room.
    """
    talkers = as_count("talkers", talkers)
    if talkers > len(speech.names()):
        raise InputError(f"there are {len(speech.names())} voices; ask for no more talkers")
    if not 0 <= overlap <= 1:
        raise InputError(f"overlap is {overlap:g}; give a share from 0 to 1")
    if not (0 <= speed < np.inf and 0 < arc < np.inf):
        raise InputError("give a speed of 0 or more, and an arc of more than 0 degrees")
    if speed and changes_seat:
        raise InputError("a talker who walks has no seat; give speed or changes_seat, not both")
    if not 2 <= seconds < np.inf:
        raise InputError(f"a conversation cannot last {seconds:g} s; give 2 or more")

    names = tuple(rng.choice(speech.names(), talkers, replace=False).tolist())
    words_rng, sway_rng, noise_rng = rng.spawn(3)
    dry, turns = _script(names, round(seconds * RATE), overlap, words_rng)
    if not all(turns):
        raise InputError(f"not all {talkers} get a turn in {seconds:g} s; allow 4 s for each")

    middle = np.array([0.52 * room.size[0], 0.48 * room.size[1], 0])  # off the room's symmetries
    offsets = arrays.circle([0, 0, 0], count=6, radius=0.05) if mics is None else mics
    positions = middle + np.add(offsets, [0, 0, TABLE])
    times = np.arange(dry.shape[1] // FRAME + 1) / RATE
    seats = seat_azimuths(talkers)
    azimuths = np.tile(seats[:, None], len(times)).astype(float)
    if changes_seat:
        leaves = max([len(times) // 2] + [b for a, b in turns[0] if a < len(times) // 2])
        azimuths[0, leaves:] += 540 / talkers
    paths = middle + _mouths(azimuths, *SITTING)
    for path, own in zip(paths, turns, strict=True):
        for start, stop in own:
            path[start:stop] += SWAY * sway_rng.standard_normal(3)
    if speed:
        walked = np.degrees(speed * times / STANDING[0])
        paths[0] = middle + _mouths(seats[0] + arc / 2 - abs(walked % (2 * arc) - arc), *STANDING)

    images = np.zeros((talkers, len(positions), dry.shape[1]), np.float32)
    for image, voice, path, own in zip(images, dry, paths, turns, strict=True):
        for start, stop in own:
            words = voice[start * FRAME : stop * FRAME]
            heard = _record_along(words, path[start:stop], room, positions)
            image[:, start * FRAME :][:, : heard.shape[1]] += heard[:, : len(voice) - start * FRAME]
    return Conversation(
        add_noise(images.sum(axis=0, dtype=float), snr, noise_rng),
        Setup(array={"positions": positions}),
        dry,
        paths[:, 0],
        room,
        names=names,
        turns=tuple(tuple((a / RATE, b / RATE) for a, b in own) for own in turns),
        paths=paths,
        images=images,
    )


def seat_azimuths(talkers: int) -> np.ndarray:
    """The directions of the seats from the middle of the table, in degrees.

    Args:
        talkers: How many sit at it.
    """
    return 70 + 360 * np.arange(talkers) / talkers


def _mouths(azimuths: np.ndarray, distance: float, height: float) -> np.ndarray:
    return distance * direction(azimuths) + [0, 0, height]


def _script(
    names: tuple[str, ...], frames: int, overlap: float, rng: np.random.Generator
) -> tuple[np.ndarray, list[list[tuple[int, int]]]]:
    """What each talker says, ``(talkers, samples)``, and their turns, in frames."""
    unsaid = [_fluent(name) for name in names]
    dry = np.zeros((len(names), frames * FRAME))
    turns: list[list[tuple[int, int]]] = [[] for _ in names]
    queue, owed = list(range(len(names))), 0.5
    start, end = GAP[0], frames - round(speech.TAIL * RATE)
    while True:
        who = queue.pop(0)
        if not queue:
            queue = rng.permutation(len(names)).tolist()
            queue = queue[::-1] if queue[0] == who else queue
        if turns[who]:
            start = max(start, turns[who][-1][1] + GAP[0])
        if start > end - RATE:
            return dry, turns
        words, unsaid[who] = _next_words(unsaid[who], int(rng.integers(*TURN)))
        stop = min(start + len(words), end)
        said = faded(words[: stop - start].ravel(), speech.FADE * FS)
        dry[who, start * FRAME : stop * FRAME] = said / said.std()
        turns[who].append((start, stop))
        gap, early = int(rng.integers(*GAP)), round(rng.uniform(*INTERRUPTION) * len(words))
        interrupted, owed = divmod(owed + overlap, 1)  # spread evenly, so that the share is met
        start = start + len(words) - early if interrupted else stop + gap


def _fluent(name: str) -> np.ndarray:
    """A talker's recording as ``(frames, samples)``, with no pause longer than 0.2 s."""
    recording = speech.load(name)
    frames = recording[: len(recording) // FRAME * FRAME].reshape(-1, FRAME)
    return frames[ndimage.binary_dilation(_audible(frames), iterations=RATE // 10)]


def _audible(frames: np.ndarray) -> np.ndarray:
    """Whether each frame is within 25 dB of the mean power."""
    return frames.var(axis=1) > 10**-2.5 * frames.var()


def _next_words(frames: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """About so many frames, cut at a lull and trimmed; and the frames rolled on past them."""
    powers = ndimage.uniform_filter1d(frames.var(axis=1), 5)
    cut = length - GAP[0] + int(powers[length - GAP[0] : length + GAP[0]].argmin())
    first, last = np.flatnonzero(_audible(frames)[:cut])[[0, -1]]
    return frames[first : last + 1], np.roll(frames, -cut, axis=0)


def _record_along(words: np.ndarray, path: np.ndarray, room: Room, mics: np.ndarray) -> np.ndarray:
    """What the microphones hear of words from a path ``(frames, 3)``, echoes and all.

    Triangular windows that sum to one cut the words into pieces, and each piece is convolved with
    the response from the place at its middle.
    """
    travelled = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    knots = np.unique(np.linspace(0, len(path) - 1, int(travelled / STRIDE) + 1).round())
    responses = impulse_responses(room, path[knots.astype(int)], mics, FS)
    taps = responses.shape[-1]
    heard, frames = np.zeros((len(mics), len(words) + taps)), np.arange(len(words)) / FRAME
    for n, knot in enumerate(knots):
        window = np.interp(frames, knots, knots == knot)
        first, last = np.flatnonzero(window)[[0, -1]]
        piece = np.pad((window * words)[first : last + 1], (0, taps))
        heard[:, first : first + len(piece)] += convolve(responses[:, [n]], piece[None])
    return heard

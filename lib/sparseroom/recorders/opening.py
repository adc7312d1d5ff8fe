"""Open several files as the channels of one recording."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from sparseroom.audio import Recorder, Recording
from sparseroom.recorders import refusals
from sparseroom.recorders.alignment import Match, match
from sparseroom.recorders.groups import in_step_with
from sparseroom.recorders.listening import is_lively, liveliest, monitor

SLACK_SECONDS = 0.1  # by which one array's files may differ in length, as a codec's padding does


def read(*paths: str | Path) -> tuple[np.ndarray, int]:
    """Read audio files as one recording, and bring several recorders to one clock.

    Files of one array are taken as they are. Others are brought to the first file's time, rate,
    length and level, with zeros where they were not running.

    Args:
        paths: One or more files, in any format that the command takes.

    Returns:
        ``audio``, shaped ``(channels, samples)`` with the channels in the order given, and ``fs``.
    """
    recording = open_together(paths)
    return recording.read(0, recording.length), recording.fs


def open_together(paths: Sequence[str | Path], names: Sequence[str] | None = None) -> Recording:
    """The files' channels in the order given, at the first file's time, rate and length.

    Args:
        paths: The files.
        names: What messages and ``recorders`` call them; by default, their own names.
    """
    refusals.check_count(paths)
    names = names or _names(paths)
    files: list[Recording] = []
    for path, name in zip(paths, names, strict=True):
        files.append(Recording.open(path, name))
        refusals.check_channels(files)
    if len(files) == 1:
        return files[0]
    refusals.check_files(files, names)

    first, (own, *others) = files[0], _arrays(files)
    refusals.check_recorders([own, *others], files, names)
    matches: dict[int, Match] = {}
    reference = monitor(files[own[0]]) if others else first
    for group in others:
        found = match(reference, files[group[0]])
        if found is None:
            raise refusals.stranger(group[0], [own, *others], files, names)
        refusals.check_match(found, first, names[group[0]], names[0])
        if not (found.in_step(first) and found.recording.fs == first.fs):
            matches |= {n: found.of(files[n]) for n in group}

    parts, recorders = [], []
    edges = pairwise(accumulate((file.channels for file in files), initial=0))
    for n, (file, name, edge) in enumerate(zip(files, names, edges, strict=True)):
        channels = tuple(range(*edge))
        if found := matches.get(n):
            parts.append(found.aligned(first, found.clock.gain))
            recorders.append(found.recorder(name, channels, first, found.clock.gain))
        else:
            parts.append(file.excerpt(0, first.length))
            left_out = max(file.seconds - first.seconds, 0)
            recorders.append(Recorder(name, channels, seconds=file.seconds, left_out=left_out))
    return replace(Recording.stacked(parts), recorders=tuple(recorders) if matches else ())


def _names(paths: Sequence[str | Path]) -> list[str]:
    """The files' names; or their paths, if two have one name, as phones' files often do."""
    names = [Path(path).name for path in paths]
    return names if len(set(names)) == len(names) else [str(path) for path in paths]


def _arrays(files: list[Recording]) -> list[list[int]]:
    """The files in groups that each share a rate, a length, a start and a clock."""
    channels = [liveliest(file) for file in files]
    groups, left = [], list(range(len(files)))
    while left:
        leader = files[left[0]]
        alike = [n for n in left if _same_shape(files[n], leader)]
        together = Recording.stacked([channels[n].excerpt(0, leader.length) for n in alike])
        groups.append([alike[m] for m in [0, *in_step_with(together, 0, range(1, len(alike)))]])
        left = [n for n in left if n not in groups[-1]]
    # An array's dead microphone agrees with nothing. It is kept, for the channel checks to name.
    array = max(groups, key=len)
    for group in groups:
        might_belong = len(group) == 1 < len(array) and _same_shape(
            files[group[0]], files[array[0]]
        )
        if might_belong and not is_lively(channels[group[0]]):
            array.append(group.pop())
    return sorted(filter(None, groups), key=min)


def _same_shape(one: Recording, other: Recording) -> bool:
    return one.fs == other.fs and abs(one.seconds - other.seconds) <= SLACK_SECONDS

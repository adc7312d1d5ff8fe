"""Why some files cannot be one recording, and what to do about it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sparseroom import limits
from sparseroom.audio import Recording
from sparseroom.errors import InputError
from sparseroom.recorders.alignment import Match, match
from sparseroom.recorders.listening import glimpses, is_lively, liveliest, monitor
from sparseroom.recorders.resampling import blocks


def check_count(paths: Sequence[str | Path]) -> None:
    """Before any file is opened."""
    if not paths:
        raise InputError("there is no recording; give at least one file")
    if len(paths) > limits.MOST_CHANNELS:
        raise InputError(
            f"{len(paths)} files are past the limit of {limits.MOST_CHANNELS}; use fewer"
        )


def check_channels(files: list[Recording]) -> None:
    """As each file is opened."""
    if sum(file.channels for file in files) > limits.MOST_CHANNELS:
        raise InputError(
            f"the files' channels are past the limit of {limits.MOST_CHANNELS}; use fewer"
        )


def check_files(files: list[Recording], names: Sequence[str]) -> None:
    """Refuse a file that is too coarse, too short, or the same as another."""
    seen: dict[tuple[int, int], str] = {}
    for file, name in zip(files, names, strict=True):
        if file.fs < limits.LOWEST_RATE:
            raise InputError(
                f"the sample rate of '{name}' is {file.fs} Hz; record at "
                f"{limits.LOWEST_RATE} Hz or more"
            )
        if file.seconds < limits.SHORTEST_SECONDS:
            raise InputError(f"'{name}' lasts only {file.seconds:.2g} s; leave it out")
        samples = np.hstack([glimpse.read(0, file.fs // 4) for glimpse in glimpses(file)])
        key = (file.length, hash(samples.tobytes()))
        if key in seen and np.ptp(samples):  # two dead microphones are alike, too
            raise InputError(f"'{seen[key]}' and '{name}' are the same recording; give it once")
        seen[key] = name


def check_recorders(groups: list[list[int]], files: list[Recording], names: Sequence[str]) -> None:
    """Refuse files on several clocks that are too many, too short or not all numbers."""
    if len(groups) == 1:
        return
    if len(groups) > limits.MOST_RECORDERS:
        raise InputError(
            f"the files come from {len(groups)} recorders, and the limit is "
            f"{limits.MOST_RECORDERS}; keep those that lay nearest to the talkers"
        )
    for file, name in zip(files, names, strict=True):
        if file.seconds < limits.LEAST_OVERLAP_SECONDS:
            raise InputError(
                f"'{name}' lasts {file.seconds:.1f} s, and files that are not of one array need "
                f"{limits.LEAST_OVERLAP_SECONDS} s in common to be synchronised; record for longer"
            )
        if not all(np.isfinite(block).all() for block in blocks(file)):
            raise InputError(f"'{name}' has samples that are not numbers; export it again")


def check_match(found: Match, first: Recording, name: str, first_name: str) -> None:
    """Refuse a recorder that was found, but lies past a limit."""
    if abs(found.offset) > limits.LARGEST_OFFSET_SECONDS:
        raise InputError(
            f"'{name}' and '{first_name}' start {abs(found.offset) / 60:.1f} minutes apart, and "
            f"the limit is {limits.LARGEST_OFFSET_SECONDS / 60:g}; trim the earlier one"
        )
    if abs(ppm := 1e6 * found.clock.drift) > limits.LARGEST_DRIFT_PPM:
        raise InputError(
            f"the clocks of '{name}' and '{first_name}' differ by {abs(ppm):.0f} ppm, and the "
            f"limit is {limits.LARGEST_DRIFT_PPM}; export both again, with no change of speed"
        )
    if (seconds := found.overlap(first)) < limits.LEAST_OVERLAP_SECONDS:
        raise InputError(
            f"'{name}' overlaps '{first_name}' for only {seconds:.1f} s, and "
            f"{limits.LEAST_OVERLAP_SECONDS} s are needed; leave it out"
        )


def stranger(
    unmatched: int, groups: list[list[int]], files: list[Recording], names: Sequence[str]
) -> InputError:
    """The error for a file that does not match the first. Either of them may be the stranger."""
    own, next_group, *rest = groups
    odd, known = unmatched, own[0]
    for n in (odd, known):
        if not is_lively(liveliest(files[n])):
            return InputError(f"'{names[n]}' holds only silence or steady noise; leave it out")
    if len(own) == 1 and unmatched == next_group[0]:  # nothing has matched the first file yet
        ours, theirs = monitor(files[0]), monitor(files[unmatched])
        others = [files[group[0]] for group in rest]
        vouched = len(next_group) > 1 or any(match(theirs, other) for other in others)
        if vouched and not any(match(ours, other) for other in others):
            odd, known = known, odd
    return InputError(
        f"'{names[odd]}' shares no sound with '{names[known]}': it is from another occasion, or "
        f"they overlap for under {limits.LEAST_OVERLAP_SECONDS} s, or start over "
        f"{limits.LARGEST_OFFSET_SECONDS / 60:g} minutes apart; leave it out, and put first the "
        "file that ran throughout"
    )

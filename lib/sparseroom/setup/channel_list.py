"""Lists of channels, as people type them. Channels count from 1."""

import re
from collections import Counter
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from sparseroom.errors import InputError
from sparseroom.limits import MOST_CHANNELS

RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
EXAMPLE = "give channel numbers, as in 2,3,4,5 or 2-5"


def read_channels(given: Any) -> tuple[int, ...]:
    """The channels in a list of numbers, or in text such as ``2,3,4,5``, ``2-5`` or ``7 8 1-4``."""
    channels = _in_text(given) if isinstance(given, str) else given
    channels = [*channels] if isinstance(channels, Iterable) else [channels]
    for channel in channels:
        if isinstance(channel, bool) or not isinstance(channel, Integral):
            raise InputError(f"{channel!r} is not a whole number; {EXAMPLE}")
        _check_number(int(channel))
    for channel, count in Counter(channels).items():
        if count > 1:
            raise InputError(f"channel {channel} is listed {count} times; list each once")
    if len(channels) < 2:
        raise InputError(f"separation needs at least two channels; {EXAMPLE}")
    return tuple(map(int, channels))


def _in_text(text: str) -> list[int]:
    tidy = re.sub(r"\s*(?:[-–—]|\.\.)\s*", "-", text.strip().strip("[]()"))
    channels: list[int] = []
    for part in re.findall(r"[^\s,;]+", tidy):
        if not (match := RANGE.fullmatch(part)):
            raise InputError(f"{part!r} is neither a channel nor a range; {EXAMPLE}")
        first, last = int(match[1]), int(match[2] or match[1])
        _check_number(max(first, last))
        step = 1 if first <= last else -1
        channels += range(first, last + step, step)
    return channels


def _check_number(channel: int) -> None:
    if channel < 1:
        raise InputError(f"there is no channel {channel}; count the channels from 1")
    if channel > MOST_CHANNELS:
        raise InputError(f"channel {channel} is past the limit of {MOST_CHANNELS}; {EXAMPLE}")

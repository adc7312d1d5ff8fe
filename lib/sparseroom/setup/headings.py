"""The words of a sheet of positions: which axis a heading names, and in what unit."""

import re
from collections.abc import Iterable

from sparseroom.errors import InputError

MILLIMETRE = 0.001
UNITS = {  # by the metres in each
    1.0: "m|met(?:re|er)s?",
    0.01: "cm|centimet(?:re|er)s?",
    MILLIMETRE: "mm|millimet(?:re|er)s?",
    0.0254: r"in(?=\W*$|[)\]])|inch|inches",  # "in" is a preposition, unless nothing follows
    0.3048: "ft|feet",
}
FILLER = {"mic", "microphone", "pos", "position", "coord", "coordinate", "axis", "of", "in"}
WORD = re.compile(r"(?:mic|pos|position)(?=[xyz](?![a-z])|pos)|[xyz](?=pos|coord)|[^\W\d_]+")


def words(text: str) -> list[str]:
    """The runs of letters, in lower case. ``micPosX`` is three words."""
    return WORD.findall(text.lower())


def units_in(text: str) -> set[float]:
    """The metres in each unit that the text declares. "A 5 cm ring" declares none."""
    text = re.sub(r"\d ?[^\W\d_]+", "", text.lower()).replace("_", " ")
    return {metres for metres, names in UNITS.items() if re.search(rf"\b(?:{names})\b", text)}


def axis_of(heading: str) -> str | None:
    """The one of x, y and z that a heading names. A height is z."""
    axes = set(words(heading)) & set("xyz") or {"z" for word in words(heading) if word == "height"}
    return axes.pop() if len(axes) == 1 else None


def axis_columns(headings: list[str]) -> list[int]:
    """The columns of x, y and z. Any other, such as "error in x", is a label."""
    columns = []
    for axis in "xyz":
        named = [i for i, heading in enumerate(headings) if axis_of(heading) == axis]
        named = [i for i in named if axis in words(headings[i])] or named  # z before "height"
        found = [i for i in named if _is_plain(headings[i])]
        found = found or [i for i in named if len(units_in(headings[i])) == 1]
        if len(found) != 1:
            given = " and ".join(repr(headings[i]) for i in named)
            raise InputError(
                f"cannot tell {axis} and its unit from {given}; "
                f"head one column like '{axis} (cm)', with m, cm, mm, in or ft"
            )
        columns += found
    return columns


def scales(headings: list[str], remarks: Iterable[str]) -> list[float]:
    """The metres in each heading's unit. None means metres, unless the sheet names another."""
    units = [units_in(heading) for heading in headings]
    if not all(units):
        for text in (*headings, *remarks):
            if units_in(text) - {1.0}:
                raise InputError(
                    f"{text!r} names a unit, but not every coordinate's heading does; "
                    "give it in all three, as in x (cm), y (cm), z (cm)"
                )
    return [unit.pop() if unit else 1.0 for unit in units]


def _is_plain(heading: str) -> bool:
    """Whether it holds only an axis, at most one unit, and words that change nothing."""
    others = [word for word in words(heading) if word not in FILLER and not units_in(word)]
    return len(others) == 1 and len(units_in(heading)) <= 1 and not re.search(r"\d", heading)

"""The tables of a setup file, each checked by itself, and the reading of the file."""

import re
import tomllib
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    field_validator,
    model_serializer,
    model_validator,
)

from sparseroom.errors import InputError
from sparseroom.geometry import distances
from sparseroom.limits import LONGEST_SIDE, MOST_CHANNELS
from sparseroom.setup.channel_list import read_channels
from sparseroom.setup.devices import device_named
from sparseroom.setup.sheet import MOST_BYTES, read_positions
from sparseroom.spherical.a_format import USUAL_RADIUS

Positive = Annotated[float, Field(gt=0)]
Point = tuple[float, float, float]

SAME_PLACE = 0.0005  # metres
GEOMETRY = ("positions", "baffle", "ambisonics")  # the keys that a device stands for
# A table's heading or a key, of those that a setup may open with. A sheet's title is neither.
TOML_LINE = re.compile(
    rb"^\W*\[\s*(array|room|search)\s*\]|^\W*(array|positions|device|channels|ambisonics"
    rb"|speed_of_sound)[\w.]*\s*=",
    re.IGNORECASE | re.MULTILINE,
)


class Table(BaseModel):
    """A table of the setup file: immutable, blind to letter case, and strict about its keys."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        return cls._completed(cls.tidied(given)) if isinstance(given, dict) else given

    @classmethod
    def tidied(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The same keys in lower case. One that is unknown or repeated is refused."""
        table = {}
        for key, value in given.items():
            name = str(key).lower()
            if name not in cls.model_fields:
                known = get_close_matches(name, cls.model_fields) or cls.model_fields
                raise InputError(f"unknown key {key!r}; here you can use {', '.join(known)}")
            if name in table or isinstance(value, bool):
                raise InputError(f"give {name} once, and not as true or false")
            table[name] = value.tolist() if isinstance(value, np.ndarray) else value
        return table

    @classmethod
    def _completed(cls, table: dict[str, Any]) -> dict[str, Any]:
        """The table, with what its keys imply."""
        return table


def _hyphenated(name: Any) -> Any:
    """``a-format``, for ``A format`` or ``A_Format``."""
    return "-".join(name.lower().replace("_", " ").split()) if isinstance(name, str) else name


class ArrayTable(Table):
    """The ``[array]`` table: where the microphones are, and which channels they fill.

    A ``device`` fills in ``positions``, ``baffle`` and ``ambisonics``.
    """

    positions: tuple[Point, ...] | None = None
    baffle: Literal["rigid-sphere"] | None = None
    ambisonics: Literal["ambix", "n3d", "fuma", "a-format"] | None = None
    device: str | None = None
    channels: tuple[int, ...] | None = None

    @property
    def is_open(self) -> bool:
        """Whether the microphones stand in the open at known places, and not on a sphere."""
        return bool(self.positions) and not self.baffle

    @property
    def has_geometry(self) -> bool:
        """Whether anything says how sound from a direction reaches the channels."""
        return bool(self.positions or self.ambisonics)

    @property
    def count(self) -> int:
        """How many microphones the geometry has; 0 if it leaves that to the recording."""
        return 4 if self.ambisonics == "a-format" else len(self.positions or ())

    @property
    def numbers(self) -> tuple[int, ...]:
        """Each microphone's channel in a whole recording, counting from 1."""
        if self.device and not self.channels:
            return (*device_named(self.device).channels,)
        return self.channels or (*range(1, self.count + 1),)

    @property
    def capsule_radius(self) -> float:
        """Of a tetrahedral microphone, in metres."""
        return device_named(self.device).radius if self.device else USUAL_RADIUS

    @classmethod
    def _completed(cls, table: dict[str, Any]) -> dict[str, Any]:
        if table.get("device") is None:
            return table
        device = device_named(str(table["device"]))
        for key in GEOMETRY:
            stated = table.get(key)
            if stated is not None and (
                key == "positions" or _hyphenated(stated) != vars(device)[key]
            ):
                raise InputError(f"give either the device {device.name} or {key}, not both")
        return table | {
            "device": device.name,
            "positions": None if device.ambisonics else device.mics,
            "baffle": device.baffle,
            "ambisonics": device.ambisonics,
        }

    @model_serializer(mode="wrap")
    def _as_stated(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        filled_in = GEOMETRY if self.device else ()
        return {key: value for key, value in dump(self).items() if key not in filled_in}

    @field_validator("baffle", "ambisonics", mode="before")
    @classmethod
    def _in_lower_case(cls, name: Any) -> Any:
        return _hyphenated(name)

    @field_validator("channels", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return given if given is None else read_channels(given)

    @field_validator("positions", mode="before")
    @classmethod
    def _rows_of_three(cls, rows: Any) -> Any:
        if isinstance(rows, str | Path):
            return read_positions(Path(rows))
        if not isinstance(rows, list | tuple):
            return rows
        rows = [row.tolist() if isinstance(row, np.ndarray) else row for row in rows]
        widths = {len(row) if isinstance(row, list | tuple) else 1 for row in rows}
        if len(rows) == 3 and len(widths) == 1 and widths.isdisjoint({1, 3}):
            raise InputError(
                "3 rows not of 3 numbers look transposed; give [x, y, z] for each channel"
            )
        if widths - {3}:
            raise InputError(
                "give one row [x, y, z] for each channel, with points as decimal marks"
            )
        return rows

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.positions is not None and self.ambisonics:
            raise InputError("give either positions or ambisonics")
        if self.channels and self.count and len(self.channels) != self.count:
            owner = self.device or self.ambisonics or "the setup"
            raise InputError(
                f"{len(self.channels)} channels are listed, and {owner} has {self.count} "
                "microphones; list one channel for each"
            )
        if self.positions is None:
            if self.baffle:
                raise InputError("a baffle needs positions; give them, or leave it out")
            return self
        if not 2 <= len(self.positions) <= MOST_CHANNELS:
            raise InputError(
                f"there are {len(self.positions)} positions; "
                f"separation needs 2 to {MOST_CHANNELS} channels, each with a position"
            )
        gaps = distances(self.positions, self.positions)
        for first, second in np.take(self.numbers, np.argwhere(np.triu(gaps < SAME_PLACE, 1))[:1]):
            raise InputError(
                f"channels {first} and {second} are in the same place; give each its own position"
            )
        if gaps.max() > LONGEST_SIDE:
            raise InputError(
                f"the array is {gaps.max():.0f} m wide, more than any room up to the limit of "
                f"{LONGEST_SIDE:g} m; give positions in metres, not centimetres"
            )
        return self


class RoomTable(Table):
    """The ``[room]`` table: a shoebox, and a first guess at how much its walls absorb."""

    size: tuple[Positive, Positive, Positive]
    absorption: Annotated[float, Field(gt=0, le=1)] | None = None
    rt60: Positive | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.absorption and self.rt60:
            raise InputError("give absorption or rt60, not both")
        if max(self.size) > LONGEST_SIDE:
            raise InputError(
                f"a side of {max(self.size):g} m is past the limit of {LONGEST_SIDE:g} m; "
                "give the room's size in metres, not centimetres"
            )
        if self.rt60 and self.rt60 > 20:
            raise InputError(f"an rt60 of {self.rt60:g} s is too long; give it in seconds")
        return self


class SearchTable(Table):
    """The ``[search]`` table: what is known of where the talkers are."""

    height: float | None = None
    cell: Positive | None = None


def read_tables(
    path: Path, find: Callable[[str], Path], names: Mapping[Path, str] | None = None
) -> dict[str, Any]:
    """A setup file's tables.

    Args:
        path: A TOML file, or a sheet of positions.
        find: Gives the path of a positions file from the name that the TOML file states.
        names: What messages call a file, if not by its own name.
    """
    names = names or {}
    name = names.get(path, path.name)
    if not path.is_file():
        raise InputError(f"there is no setup file '{path}'; check the name and the folder")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"'{name}' is over 1 MB, too large for a setup; give the TOML or CSV file")
    if not name.lower().endswith(".toml") and not TOML_LINE.search(path.read_bytes()):
        return {"array": {"positions": read_positions(path, name)}}
    tables = _read_toml(path, name)
    for table in (table for table in tables.values() if isinstance(table, dict)):
        for key, value in table.items():
            if key.lower() == "positions" and isinstance(value, str):
                sheet = find(value)
                table[key] = read_positions(sheet, names.get(sheet))
    return tables


def _read_toml(path: Path, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{name} is not valid TOML: {error}; "
            "write decimals with a point, and names in straight quotes"
        ) from None
    except RecursionError, ValueError:  # Python's own limits on nesting and on digits
        raise InputError(
            f"{name} nests too deeply, or holds too long a number; give plain numbers, "
            "and positions as a list of [x, y, z]"
        ) from None

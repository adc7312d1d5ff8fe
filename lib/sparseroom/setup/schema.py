"""What the user knows about a recording: the array, perhaps the room, perhaps where to look."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
import tomli_w
from pydantic import Field, ValidationError, model_validator

from sparseroom.acoustics.room import Room
from sparseroom.arrays import Array, OpenArray
from sparseroom.errors import InputError
from sparseroom.geometry import SPEED_OF_SOUND
from sparseroom.limits import MOST_CELLS, MOST_CHANNELS
from sparseroom.setup.tables import (
    ArrayTable,
    RoomTable,
    SearchTable,
    Table,
    read_tables,
)
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.rigid import RigidSphere


class Setup(Table):
    """An immutable description of how a recording was made.

    Load one from a TOML file, or build it from the same tables::

        Setup(array={"positions": mics}, room={"size": [3, 3, 3], "rt60": 0.2})

    Args:
        speed_of_sound: In metres per second.
        array: The table ``[array]`` of a :doc:`setup file </book/appendices/command>`, as a dict.
            Its ``positions`` are ``(mics, 3)``, in metres.
        room: The table ``[room]``, or a :class:`sparseroom.acoustics.Room`, if the room is known.
        search: The table ``[search]``, which says where the talkers may be.
    """

    speed_of_sound: Annotated[float, Field(ge=300, le=400)] = SPEED_OF_SOUND
    array: ArrayTable = ArrayTable()
    room: RoomTable | None = None
    search: SearchTable = SearchTable()
    _kept: tuple[int, ...] = ()

    def __init__(self, /, **tables: Any) -> None:
        if isinstance(tables.get("room"), Room):
            tables["room"] = asdict(tables["room"])
            tables.setdefault("speed_of_sound", tables["room"]["speed_of_sound"])
            del tables["room"]["speed_of_sound"]
        try:
            super().__init__(**tables)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(key for key in first["loc"] if isinstance(key, str))
            cause = first["msg"].removeprefix("Value error, ")
            cause = cause.replace("Field required", "this is missing or too short; fill it in")
            raise InputError(
                f"{place}: {cause[0].lower()}{cause[1:]}" if place else cause
            ) from None

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a setup file. A positions file that it names is looked for beside it."""
        return cls(**read_tables(Path(path), Path(path).parent.joinpath))

    def save(self, path: str | Path) -> None:
        """Write a setup file that :meth:`load` reads back as this setup."""
        Path(path).write_text(tomli_w.dumps(self.model_dump(exclude_defaults=True)), "utf-8")

    @property
    def mics(self) -> np.ndarray:
        """The positions ``(channels, 3)``. Ambisonics has none."""
        return np.array(self.array.positions or ()).reshape(-1, 3)

    def shoebox(self, absorption: float = 0.4) -> Room:
        """The room as stated. ``absorption`` stands in where the setup gives no figure."""
        if self.room is None:
            raise InputError("the setup has no [room]; give its size")
        if self.room.rt60:
            return Room.from_rt60(self.room.size, self.room.rt60, self.speed_of_sound)
        return Room(self.room.size, self.room.absorption or absorption, self.speed_of_sound)

    def array_model(self, channels: int) -> Array:
        """The array, for a recording with so many channels."""
        if self.array.ambisonics:
            return Ambisonics.from_channels(channels, self.array.ambisonics)
        kind = RigidSphere.fit if self.array.baffle else OpenArray
        return kind(self.mics, self.speed_of_sound)

    def with_channels(self, channels: np.ndarray) -> Self:
        """The setup of a recording that keeps only these channels."""
        positions = self.mics[channels].tolist() if self.array.positions else None
        array = ArrayTable(positions=positions, baffle=self.array.baffle)
        fewer = self.model_copy(update={"array": array})
        fewer._kept = tuple(self.recorded_channels[channels].tolist())
        return fewer

    def without_geometry(self) -> Self:
        """The setup of the same channels, if nothing is known of where they are."""
        bare = type(self)(speed_of_sound=self.speed_of_sound)
        bare._kept = tuple(self.recorded_channels.tolist())
        return bare

    @property
    def recorded_channels(self) -> np.ndarray:
        """Which channel of the user's recording, from 0, each microphone is.

        If the setup does not say how many there are, this counts up to the limit.
        """
        return np.array(self._kept or range(len(self.mics) or MOST_CHANNELS))

    @model_validator(mode="after")
    def _check(self) -> Self:
        height, cell = self.search.height, self.search.cell
        if self.room is None:
            if cell:
                raise InputError("[search] cell divides a room; give [room] size, or leave it out")
            return self
        room = self.shoebox()
        for outside in np.flatnonzero(~room.contains(self.mics))[:1]:
            raise InputError(
                f"channel {outside + 1}, at {self.mics[outside].tolist()}, is outside the room; "
                "give positions in metres, not centimetres, measured from a floor corner"
            )
        if height is not None and not 0 < height < room.size[2]:
            raise InputError(f"a height of {height:g} m is outside the room; give it in metres")
        if cell and cell > min(room.size[:2]):
            raise InputError(f"a cell of {cell:g} m is larger than the room; give it in metres")
        if cell and room.size[0] * room.size[1] > MOST_CELLS * cell**2:
            raise InputError(
                f"cells of {cell:g} m would be more than the limit of {MOST_CELLS}; "
                "make them larger, or leave cell out to search without a grid"
            )
        return self

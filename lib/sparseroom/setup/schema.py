"""What the user knows about a recording: the array, perhaps the room, perhaps where to look."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
import tomli_w
from numpy.typing import ArrayLike
from pydantic import Field, ValidationError, model_validator

from sparseroom.acoustics.room import Room
from sparseroom.arrays import Array, OpenArray
from sparseroom.errors import InputError
from sparseroom.geometry import SPEED_OF_SOUND
from sparseroom.limits import MOST_CELLS, MOST_CHANNELS
from sparseroom.setup.channel_list import read_channels
from sparseroom.setup.devices import device_named
from sparseroom.setup.tables import ArrayTable, RoomTable, SearchTable, Table, read_tables
from sparseroom.spherical.a_format import ConvertedAFormat
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.rigid import RigidSphere


class Setup(Table):
    """An immutable description of how a recording was made.

    Load one from a TOML file, or build it from the same tables::

        Setup(array={"positions": mics}, room={"size": [3, 3, 3], "rt60": 0.2})

    Args:
        speed_of_sound: In metres per second.
        array: The table ``[array]`` of a :doc:`setup file </book/appendices/command>`, as a dict.
            Its ``positions`` are ``(mics, 3)``, in metres; or it names a ``device``.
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
        """Read a setup file, or a sheet of positions. A sheet that it names lies beside it."""
        return cls.from_options(path)

    @classmethod
    def from_options(
        cls,
        path: str | Path | None = None,
        device: str | None = None,
        channels: str | Sequence[int] | None = None,
        *,
        find: Callable[[str], Path] | None = None,
        names: Mapping[Path, str] | None = None,
    ) -> Self:
        """The setup that the options ``--setup``, ``--device`` and ``--channels`` describe.

        Args:
            path: A setup file, or a sheet of positions.
            device: A device's name. The file must then state no other geometry.
            channels: Such as ``"2-5"`` or ``[2, 3, 4, 5]``. They replace any that the file lists.
            find: Gives the path of the sheet that the file names, if that is not beside it.
            names: What messages call each file, if not by its own name.
        """
        tables = {}
        if path is not None:
            tables = read_tables(Path(path), find or Path(path).parent.joinpath, names)
        tables = cls.tidied(tables)
        if isinstance(stated := tables.get("array", {}), dict):
            array = tables["array"] = ArrayTable.tidied(stated)
            if device is not None:
                name = device_named(device).name
                if device_named(str(array.setdefault("device", name))).name != name:
                    raise InputError(
                        f"the setup's device is {array['device']}, not {name}; give only one"
                    )
            if channels is not None:
                array["channels"] = read_channels(channels)
        return cls(**tables)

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
        if self.array.ambisonics == "a-format":  # it is converted as it is read
            return ConvertedAFormat(radius=self.array.capsule_radius)
        if self.array.ambisonics:
            return Ambisonics.from_channels(channels, self.array.ambisonics)
        kind = RigidSphere.fit if self.array.baffle else OpenArray
        return kind(self.mics, self.speed_of_sound)

    def with_channels(self, channels: np.ndarray) -> Self:
        """The setup of a recording that keeps only these channels."""
        positions = self.mics[channels].tolist() if self.array.positions else None
        array = ArrayTable(positions=positions, baffle=self.array.baffle)
        return self.model_copy(update={"array": array}).numbered(self.recorded_channels[channels])

    def without_geometry(self) -> Self:
        """The setup of the same channels, if nothing is known of where they are."""
        return type(self)(speed_of_sound=self.speed_of_sound).numbered(self.recorded_channels)

    def numbered(self, channels: ArrayLike) -> Self:
        """The same setup, with these as its :attr:`recorded_channels`."""
        copy = self.model_copy()
        copy._kept = tuple(np.asarray(channels).tolist())
        return copy

    @property
    def recorded_channels(self) -> np.ndarray:
        """Which channel of the user's recording, from 0, each microphone is.

        If the setup does not say how many there are, this counts up to the limit.
        """
        stated = [number - 1 for number in self.array.numbers]
        return np.array(self._kept or stated or range(MOST_CHANNELS))

    @model_validator(mode="after")
    def _check(self) -> Self:
        height, cell = self.search.height, self.search.cell
        if not self.array.has_geometry and (self.room or height is not None or cell):
            table = "[room]" if self.room else "[search]"
            raise InputError(
                f"{table} is of no use without the microphones' places; "
                f"give [array] positions, or leave {table} out"
            )
        if self.array.device and self.room:
            raise InputError(
                f"the device {self.array.device} has no place in the room; leave [room] out, or "
                "give positions measured from a floor corner instead of the device"
            )
        if self.room is None:
            if cell:
                raise InputError("[search] cell divides a room; give [room] size, or leave it out")
            return self
        room = self.shoebox()
        for outside in np.flatnonzero(~room.contains(self.mics))[:1]:
            channel, place = self.array.numbers[outside], self.mics[outside].tolist()
            raise InputError(
                f"channel {channel}, at {place}, is outside the room; "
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

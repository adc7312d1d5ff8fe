"""Devices by name. The facts are in ``devices.toml``, and listing them loads no NumPy."""

import re
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from sparseroom.errors import InputError


@dataclass(frozen=True)
class Device:
    """An array that is sold, or that recorded a corpus. ``devices.toml`` explains each key."""

    name: str
    title: str
    source: str
    recorded: int
    channels: list[int]
    second_hand: bool = False
    remark: str = ""
    positions: list[list[float]] | None = None
    directions: list[list[float]] | None = None
    layout: str = ""
    radius: float = 0.0
    baffle: str | None = None
    ambisonics: str | None = None

    @property
    def mics(self) -> list[list[float]]:
        """The microphones' positions in metres, in the order of ``channels``."""
        if self.positions:
            return self.positions
        from sparseroom.geometry import direction
        from sparseroom.spherical import layouts

        if self.directions:
            return (self.radius * direction(*zip(*self.directions, strict=True))).tolist()
        return (self.radius * getattr(layouts, self.layout)()).tolist()

    @property
    def views(self) -> dict[str, dict[int, list[float]]]:
        """Each channel's position: in one unnamed group if all are level, or else by halves."""
        mics = dict(zip(self.channels, self.mics, strict=True))
        lower = {channel: mic for channel, mic in mics.items() if round(mic[2], 4) < 0}
        upper = {channel: mic for channel, mic in mics.items() if channel not in lower}
        return {"upper half": upper, "lower half": lower} if lower else {"": upper}

    @property
    def shape(self) -> str:
        """What kind of array it is, in a word or two."""
        if not self.positions:
            return "rigid sphere" if self.baffle else "tetrahedron"
        extents = sum(len({*coordinates}) > 1 for coordinates in zip(*self.positions, strict=True))
        return "line" if extents == 1 else "flat"

    @property
    def channels_used(self) -> str:
        """Which channels are microphones, as in ``2-5 of 6``."""
        if len(self.channels) == self.recorded:
            return f"all {self.recorded}"
        return f"{self.channels[0]}-{self.channels[-1]} of {self.recorded}"


@cache
def devices() -> tuple[Device, ...]:
    """Every device that is known."""
    tables = tomllib.loads(files(__package__).joinpath("devices.toml").read_text("utf-8"))
    return tuple(
        Device(name, **{"channels": [*range(1, table["recorded"] + 1)]} | table)
        for name, table in tables.items()
    )


def device_named(name: str) -> Device:
    """The device with this name, whatever its letter case and whatever parts its words."""
    known, typed = {_squeezed(device.name): device for device in devices()}, _squeezed(name)
    if typed in known:
        return known[typed]
    named = [
        key
        for key, device in known.items()
        if typed and (key in typed or typed in key or typed in _squeezed(device.title))
    ]
    near = " or ".join(known[key].name for key in named or get_close_matches(typed, known))
    mend = f"did you mean {near}?" if near else "leave it out, or give a setup file with positions."
    raise InputError(f"there is no device {name!r}; {mend} 'sparseroom devices' lists them all")


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())

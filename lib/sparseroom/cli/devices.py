"""``sparseroom devices``: the arrays that ``--device`` knows."""

import textwrap

import click

from sparseroom.setup.devices import Device, device_named
from sparseroom.setup.devices import devices as known_devices

REACH = 5  # rows from a drawing's middle to its farthest microphone
ASPECT = 2  # a character is about twice as tall as it is wide
SECOND_HAND = "second-hand geometry: check the directions on a talker whose place you know"


@click.command()
@click.argument("name", nargs=-1, metavar="[NAME]")
def devices(name: tuple[str, ...]) -> None:
    """List the devices that --device knows, or show where 0 degrees lies on one."""
    click.echo(description(device_named(" ".join(name))) if name else listing())


def listing() -> str:
    """A row for each device."""
    rows = [("NAME", "MICROPHONES", "DEVICE")] + [
        (device.name, device.channels_used, device.title + " *" * device.second_hand)
        for device in known_devices()
    ]
    table = "\n".join(f"{name:<17}{channels:<13}{title}" for name, channels, title in rows)
    return f"{table}\n\n* {SECOND_HAND}\n'sparseroom devices NAME' shows one, with its source."


def description(device: Device) -> str:
    """What is known of a device, and a drawing of it."""
    facts = {
        "Use": f"--device {device.name}",
        "Microphones": f"{device.channels_used} channels ({device.shape})",
        "Source": device.source,
        "Beware": SECOND_HAND * device.second_hand,
        "Note": device.remark,
    }
    lines = [
        textwrap.fill(
            f"{heading + ':':<13}{fact}", 80, subsequent_indent=" " * 13, break_on_hyphens=False
        )
        for heading, fact in facts.items()
        if fact
    ]
    return "\n".join([device.title, *lines, *_views(device)])


def _views(device: Device) -> list[str]:
    """The device from above. Of one that is not flat, each half is drawn by itself."""
    reach = max(abs(coordinate) for mic in device.mics for coordinate in mic)
    return [
        f"\nThe {part or 'channels'}, seen from above:\n\n{drawing(mics, reach)}"
        for part, mics in device.views.items()
    ]


def drawing(mics: dict[int, list[float]], reach: float) -> str:
    """Each channel's number at its place, with x to the right and y up."""
    middle = ASPECT * REACH + 2
    rows = [" " * (2 * middle + 2)] * (2 * REACH + 1)
    for text, (x, y, _) in [("+", [0.0] * 3), *mics.items()]:
        row, column = REACH - round(REACH * y / reach), middle + round(ASPECT * REACH * x / reach)
        rows[row] = rows[row][:column] + f"{text:<2}" + rows[row][column + 2 :]
    rows[REACH] += " --> 0 degrees (x)"
    arrow = [" " * middle + text for text in ("90 degrees (y)", "^", "|")]
    return "\n".join([*arrow, "\n".join(row.rstrip() for row in rows).strip("\n")])

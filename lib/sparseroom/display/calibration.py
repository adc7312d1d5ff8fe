"""The calibrated room in words: each fitted value with its standard error."""

from typing import Any

import numpy as np

WALLS = ("x = 0", "far x", "y = 0", "far y", "floor", "ceiling")


def measured(details: dict[str, Any], name: str, digits: int, joint: str, part: Any = ...) -> str:
    """The values under a name, or that ``part`` of them, each as "value ± error"."""
    values, errors = (np.ravel(np.array(details[key])[part]) for key in (name, f"{name}_error"))
    least = 10.0**-digits  # an error is never rounded to nothing
    return joint.join(
        f"{value:z.{digits}f} ± {max(error, least):.{digits}f}"
        for value, error in zip(values, errors, strict=True)
    )


def calibration_table(details: dict[str, Any]) -> str:
    """A section of the report, or nothing if no room was calibrated."""
    if "size" not in details:
        return ""
    rows = {
        "Size (m)": measured(details, "size", 3, " by "),
        "Speed of sound (m/s)": measured(details, "speed_of_sound", 1, ""),
    }
    for index, wall in enumerate(WALLS):
        rows[f"Absorption, {wall}"] = measured(details, "wall_absorptions", 2, "", index)
    for index, channel in enumerate(details["channels"]):
        rows[f"Channel {channel}, position (m)"] = measured(details, "microphones", 3, ", ", index)
        rows[f"Channel {channel}, gain (dB)"] = measured(details, "gains_db", 1, "", index)
    body = "".join(
        f'<tr><th scope="row">{name}</th><td>{row}</td></tr>' for name, row in rows.items()
    )
    return (
        "<h2>The room, as calibrated from the speech</h2><p>Each value has its standard error. "
        "Echoes give only times, so a larger room with warmer air sounds the same: the errors "
        f"of all the lengths move together.</p><table><tbody>{body}</tbody></table>"
    )

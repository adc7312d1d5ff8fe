"""A result in a few lines, for a terminal."""

from sparseroom.display.angles import format_angle
from sparseroom.display.calibration import measured
from sparseroom.display.contents import voice_files
from sparseroom.separation.joining import seconds
from sparseroom.separation.plan import Talker
from sparseroom.separation.result import Result


def summary(result: Result) -> str:
    """A line for each recorder that was brought to the first's clock, and for each talker."""
    files = voice_files(len(result.talkers))
    lines = [
        f"{one.name}: offset {one.offset:+z.3f} s, drift {one.drift_ppm:+z.1f} ppm"
        for one in result.recorders[1:]
    ]
    lines += [f"{file}: {_where(t)}" for file, t in zip(files, result.talkers, strict=True)]
    if "size" in result.details:
        lines.append(f"Room, as calibrated: {measured(result.details, 'size', 3, ' by ')} m")
    return "\n".join([*lines, f"Talkers found: {len(result.talkers)}."])


def _where(talker: Talker) -> str:
    if talker.azimuth is None or talker.elevation is None:
        return f"speaks for {seconds(talker.turns):.1f} s"
    words = f"azimuth {format_angle(talker.azimuth)}, elevation {format_angle(talker.elevation)}"
    if talker.position:
        words += ", at ({:z.2f}, {:z.2f}, {:z.2f}) m".format(*talker.position)
    return words

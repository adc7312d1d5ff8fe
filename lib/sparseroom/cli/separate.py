"""``sparseroom separate``: a recording and its setup in, a folder of voices out."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Modules are never garbage, yet searching them for some takes a tenth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@click.command()
@click.argument("recording", type=PATH)
@click.option("--setup", type=PATH, required=True, help="The TOML file that describes the array.")
@click.option("--out", type=PATH, required=True, metavar="FOLDER", help="Where the results go.")
@click.option("--talkers", type=int, metavar="N", help="How many there are.  [default: count them]")
@click.option("--overwrite", is_flag=True, help="Replace a result that is already in FOLDER.")
@click.option(
    "--method",
    default="auto",
    show_default=True,
    metavar="NAME",
    help="auto; a single pass of omp, iht, l1l2, mfocuss, msbl, tmsbl or bsbl; or odl.",
)
@click.option("--structure", metavar="frames|bins|harmonic", help="What a solver's blocks are.")
@click.option("--block-size", type=int, metavar="B", help="Frames or bins in a block.")
@click.option("--p", type=float, metavar="P", help="The exponent of mfocuss.")
@click.option("--lam", type=float, metavar="L", help="The relative weight lambda.")
def separate(
    recording: Path,
    setup: Path,
    out: Path,
    talkers: int | None,
    overwrite: bool,
    method: str,
    **options: Any,
) -> None:
    """Find the talkers in RECORDING, and write each one's voice to a file."""
    os.environ["MPLBACKEND"] = "agg"  # the report's figures need no window
    with _uncollected():
        from sparseroom.audio import Recording
        from sparseroom.display.angles import format_angle
        from sparseroom.display.folder import check_folder, write_folder
        from sparseroom.separation.api import separate_recording
        from sparseroom.setup import Setup

    earlier = check_folder(out, overwrite, recording)
    described, opened = Setup.load(setup), Recording.open(recording)
    result = separate_recording(
        opened, described, talkers, method.lower(), options, progress=sys.stderr.isatty()
    )
    write_folder(result, out, opened, recording.name, earlier)
    for number, talker in enumerate(result.talkers, 1):
        azimuth, elevation = format_angle(talker.azimuth), format_angle(talker.elevation)
        line = f"talker_{number}.wav: azimuth {azimuth}, elevation {elevation}"
        if talker.position:
            line += ", at ({:z.2f}, {:z.2f}, {:z.2f}) m".format(*talker.position)
        click.echo(line)
    click.echo(f"Talkers found: {len(result.talkers)}. Results are in {click.format_filename(out)}")

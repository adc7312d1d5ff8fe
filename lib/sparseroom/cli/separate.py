"""``sparseroom separate``: a recording and its setup in, a folder of voices out."""

import gc
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)


class SpacedChannels(click.Command):
    """Takes ``--channels 2, 3, 4`` as one list, though the shell has split it at the spaces."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        joined: list[str] = []
        for word in args:
            continues = (
                re.fullmatch(r"[\d,\]-]+", word) and word != "--" and not Path(word).exists()
            )
            if continues and joined[-2:-1] == ["--channels"]:
                joined[-1] += f" {word}"
            else:
                joined.append(word)
        return super().parse_args(ctx, joined)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Modules are never garbage, yet searching them for some takes a tenth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@click.command(cls=SpacedChannels)
@click.argument("recordings", type=PATH, nargs=-1, required=True, metavar="RECORDING...")
@click.option(
    "--setup", type=PATH, help="A TOML file that describes the array, or a CSV of positions."
)
@click.option("--device", metavar="NAME", help="The array, if 'sparseroom devices' lists it.")
@click.option(
    "--channels",
    metavar="2,3,4,5",
    help="Which channels are the microphones, in order, counting from 1 through all the files.",
)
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
    recordings: tuple[Path, ...],
    setup: Path | None,
    device: str | None,
    channels: str | None,
    out: Path,
    talkers: int | None,
    overwrite: bool,
    method: str,
    **options: Any,
) -> None:
    """Find the talkers in RECORDING, and write each one's voice to a file."""
    os.environ["MPLBACKEND"] = "agg"  # the report's figures need no window
    with _uncollected():
        from sparseroom.display.folder import check_folder, write_folder
        from sparseroom.display.summary import summary
        from sparseroom.recorders import open_together
        from sparseroom.separation.api import separate_recording
        from sparseroom.separation.microphones import microphones
        from sparseroom.separation.progress import new_bar
        from sparseroom.setup import Setup

    earlier = check_folder(out, overwrite, recordings)
    described = Setup.from_options(setup, device, channels)
    opened = open_together(recordings)
    bar = new_bar(sys.stderr.isatty())
    result = separate_recording(opened, described, talkers, method.lower(), options, bar)
    heard, _ = microphones(opened, described)  # so that the report plays no playback channel
    write_folder(result, out, heard, recordings[0].name, earlier)
    click.echo(f"{summary(result)} Results are in {click.format_filename(out)}")

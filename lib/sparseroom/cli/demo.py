"""``sparseroom demo``: write two example recordings and their setups, and separate them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sparseroom.cli.separate import PATH, separate
from sparseroom.errors import InputError

if TYPE_CHECKING:
    from sparseroom.experiments.scenes import Scene

FILES = RECORDING, SETUP, CREDITS = "recording.wav", "setup.toml", "CREDITS.txt"
OUT = "separated"


@click.command()
@click.argument("folder", type=PATH, default="sparseroom-demo")
@click.option("--overwrite", is_flag=True, help="Replace an earlier demo in FOLDER.")
def demo(folder: Path, overwrite: bool) -> None:
    """Simulate five talkers in FOLDER and a meeting in FOLDER/meeting, and separate them."""
    import numpy as np

    from sparseroom.display.folder import check_folder
    from sparseroom.experiments.conversations import conversation
    from sparseroom.experiments.scenes import RUNNING_TALKERS, running_scene

    for place in (folder, folder / "meeting"):
        if not overwrite and any((place / name).exists() for name in FILES):
            raise InputError(f"'{place}' already holds a demo; choose another, or add --overwrite")
        check_folder(place / OUT, overwrite, [place / RECORDING])
    _save(running_scene(), RUNNING_TALKERS, folder)
    click.echo("Simulated five talkers at four microphones. Now running:")
    _separate(folder, overwrite)
    meeting = conversation(3, 16, np.random.default_rng(0), speed=0.4)
    _save(meeting, meeting.names, folder / "meeting")
    click.echo("\nSimulated a meeting of three, one of whom walks about. Now running:")
    _separate(folder / "meeting", overwrite)


def _save(scene: Scene, voices: Sequence[str], folder: Path) -> None:
    import soundfile

    from sparseroom import speech

    folder.mkdir(parents=True, exist_ok=True)
    audio = 0.9 * scene.audio.T / abs(scene.audio).max()
    soundfile.write(folder / RECORDING, audio, scene.fs, "PCM_24")
    scene.setup.save(folder / SETUP)
    (folder / CREDITS).write_text(speech.attribution(voices), "utf-8")


def _separate(folder: Path, overwrite: bool) -> None:
    recording, setup, out = folder / RECORDING, folder / SETUP, folder / OUT
    click.echo(f"  sparseroom separate {recording} --setup {setup} --out {out}")
    context = click.get_current_context()
    context.invoke(separate, recordings=(recording,), setup=setup, out=out, overwrite=overwrite)

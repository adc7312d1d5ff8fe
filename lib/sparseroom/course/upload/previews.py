"""Small copies of a long result's sounds, for the form to play.

A long report streams the WAV files beside it. From a server each would hold one of a browser's six
connections, and the other lanes and JupyterLab itself would stall. These are fetched whole.
"""

from pathlib import Path

import soundfile
import soxr

from sparseroom.display.sounds import STRETCH
from sparseroom.limits import FS

PREVIEWS = "previews"


def write_previews(folder: Path) -> None:
    """A copy of each WAV file, in 16 bits at the methods' own rate."""
    (folder / PREVIEWS).mkdir()
    for path in folder.glob("*.wav"):
        _write_preview(path, folder / PREVIEWS / f"{path.stem}.flac")


def previews_in(folder: Path) -> dict[str, str]:
    """The address of each copy from the folder, by the name of the file that it stands for."""
    copies = folder.glob(f"{PREVIEWS}/*.flac")
    return {f"{path.stem}.wav": f"{PREVIEWS}/{path.name}" for path in copies}


def _write_preview(source: Path, target: Path) -> None:
    with soundfile.SoundFile(source) as sound, soundfile.SoundFile(target, "w", FS, 1) as copy:
        resampler = soxr.ResampleStream(sound.samplerate, FS, 1)
        for stretch in sound.blocks(STRETCH, dtype="float32"):
            copy.write(resampler.resample_chunk(stretch, last=sound.tell() == sound.frames))

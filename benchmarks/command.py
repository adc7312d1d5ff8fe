"""Time each command from a cold start, as its input grows: ``python benchmarks/command.py``."""

import logging
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from timing import seconds

from sparseroom import Setup, separate, speech
from sparseroom.acoustics import arrays
from sparseroom.experiments.scenes import CELLS, simulate
from sparseroom.experiments.varanasi.scenes import make_scene, paper_array, scattered
from sparseroom.spherical.ambisonics import Ambisonics

COMMAND = Path(sys.executable).with_name("sparseroom")
SEPARATE = ("separate", "mix.wav", "--setup", "setup.toml", "--out", "out", "--overwrite")
# A child's peak memory starts from its parent's, so a small process in between measures it.
MEASURED = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], capture_output=True, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def cold(*arguments, environment=None):
    """The command's time and peak memory, as text."""
    measured, peaks = [sys.executable, "-c", MEASURED, COMMAND, *arguments], []
    taken = seconds(lambda: peaks.append(subprocess.check_output(measured, env=environment)), 1)
    return f"{taken:.1f} s, {int(peaks[0]) / 1024:.0f} MB"


def in_room(*, talkers=1, mics=4, length=6, cell=0.5, radius=0.9, with_room=True):
    rng = np.random.default_rng(7)
    layout = arrays.circle([1.45, 1.52, 1.2], count=mics, radius=radius)
    sources = rng.permutation(CELLS)[:talkers]
    scene = simulate(speech.draw(talkers, length, rng), sources, layout, rng, snr=30, cell=cell)
    return scene.audio, scene.setup if with_room else Setup(array=scene.setup.array)


def on_sphere(array, description, length=6):
    rng = np.random.default_rng(7)
    scene = make_scene(scattered(2, rng), rng, array=array, seconds=length, snr=20)
    return scene.audio, Setup(array=description)


def both_ways(title, audio, setup, **options):
    """The command, which also writes its files and report; then the call, in a warm process."""
    soundfile.write("mix.wav", audio.T / abs(audio).max(), speech.FS)
    setup.save("setup.toml")
    command = cold(*SEPARATE, *(f"--{name}={value}" for name, value in options.items()))
    call = partial(separate, audio, speech.FS, setup, **options)
    found = len(call().talkers)
    print(f"{title}: command {command}; Python {seconds(call, 1):.1f} s; {found} found", flush=True)


def separating():
    both_ways("1 talker, 4 microphones, 36 cells, 6 s", *in_room())
    empty_cache = os.environ | {"NUMBA_CACHE_DIR": "cache"}
    print("  The first run ever, which compiles:", cold(*SEPARATE, environment=empty_cache))
    both_ways("  60 s", *in_room(length=60))
    both_ways("  600 s", *in_room(length=600))
    both_ways("  324 cells", *in_room(cell=1 / 6))
    both_ways("  10 talkers", *in_room(talkers=10))
    both_ways("  32 microphones", *in_room(mics=32))

    rigid = {"positions": paper_array().positions, "baffle": "rigid-sphere"}
    for length in (6, 60):
        pair = partial(in_room, talkers=2, length=length)
        print(f"2 talkers, {length} s")
        both_ways("  l1l2", *pair(), method="l1l2", talkers=2)
        both_ways("  No room, 4 microphones", *pair(radius=0.1, with_room=False))
        both_ways("  No room, 32 microphones", *pair(radius=0.1, with_room=False, mics=32))
        both_ways("  Sphere", *on_sphere(paper_array(), rigid, length))
        both_ways("  Sphere, odl", *on_sphere(paper_array(), rigid, length), method="odl")
        both_ways("  Ambisonics", *on_sphere(Ambisonics(3), {"ambisonics": "ambix"}, length))


def teaching():
    print("demo:", cold("demo"))
    print("labs:", cold("labs", "labs"))
    shutil.copytree(files("sparseroom.course.labs") / "masters", "solved")
    print("grade, one solved copy of each lab:", cold("grade", "solved", "--seed=7"))
    print("reproduce varanasi-table1:", cold("reproduce", "varanasi-table1"))


def main():
    helping = seconds(lambda: subprocess.run([COMMAND, "--help"], capture_output=True, check=True))
    print(f"--help: {helping:.2f} s")
    with TemporaryDirectory() as folder, chdir(folder):
        separating()
        teaching()


if __name__ == "__main__":
    logging.disable()
    main()

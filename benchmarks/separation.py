"""Time separation and its parts beside their peers: ``python benchmarks/separation.py``."""

import logging
from functools import partial

import numpy as np
from fast_bss_eval.numpy import bss_eval_sources
from peers import mnmf, wpe_then_auxiva
from timing import seconds

from sparseroom import Setup, metrics, separate, speech
from sparseroom.acoustics import Room, dictionary, impulse_responses
from sparseroom.experiments.scenes import HEIGHT, NOISY, free_scene, grid_scene
from sparseroom.stft import Stft

LENGTHS = (3, 30)
LIVELY = Room.from_rt60((5.5, 4.5, 2.7), 0.35)


def race(title, scene, setup, peer_name, peer):
    count, voices = len(scene.dry), {}
    ours = seconds(
        lambda: voices.update(ours=separate(scene.audio, scene.fs, setup, count).signals), 2
    )
    theirs = seconds(lambda: voices.update(theirs=peer(scene.audio, count)), 1)
    sdr = {who: metrics.score(scene.dry, said, scene.fs).sdr.mean() for who, said in voices.items()}
    print(
        f"  {title}: {ours:.2f} s and SDR {sdr['ours']:.1f} dB; "
        f"{peer_name} takes {theirs / ours:.1f} times as long for {sdr['theirs']:.1f} dB"
    )


def separators(length, rng):
    scene = grid_scene(5, "large", rng, seconds=length)
    race("On the grid", scene, scene.setup, "FastMNMF2", mnmf)
    scene = free_scene(5, "large", rng, seconds=length, **NOISY)
    race("Anywhere, in noise", scene, scene.setup, "FastMNMF2", mnmf)
    scene = free_scene(3, "compact", rng, seconds=length, room=LIVELY, snr=30)
    race("No room given", scene, Setup(array=scene.setup.array), "WPE + AuxIVA", wpe_then_auxiva)


def scorers(length, rng):
    dry = speech.draw(5, length, rng)
    estimates = dry + 0.1 * rng.standard_normal(dry.shape)
    ours, theirs = (
        seconds(partial(f, dry, estimates)) for f in (metrics.bss_eval, bss_eval_sources)
    )
    print(f"  BSS Eval: {ours:.2f} s; fast-bss-eval takes {theirs / ours:.1f} times as long")


def dictionaries(cell, rng):
    scene, stft = grid_scene(1, "large", rng), Stft()
    places = scene.room, scene.room.cells(cell, HEIGHT), scene.mics
    ours = seconds(lambda: dictionary(*places, stft, scene.fs))
    theirs = seconds(lambda: np.fft.rfft(impulse_responses(*places, scene.fs), stft.size))
    print(
        f"Dictionary of {len(places[1])} cells: {ours:.3f} s; "
        f"pyroomacoustics and an FFT take {theirs / ours:.1f} times as long"
    )


def main():
    rng = np.random.default_rng(8)
    for length in LENGTHS:
        print(f"{length} s of audio")
        separators(length, rng)
        scorers(length, rng)
    for cell in (0.5, 1 / 6):
        dictionaries(cell, rng)


if __name__ == "__main__":
    logging.disable()
    main()

"""Score the default method where no room is given: ``python benchmarks/quality.py``."""

import logging
from functools import partial

import numpy as np
from peers import wpe_then_auxiva
from scipy.signal import fftconvolve

from sparseroom import Setup, metrics, separate
from sparseroom.acoustics import Room, arrays, impulse_responses
from sparseroom.experiments.baselines import auxiva
from sparseroom.experiments.scenes import HEIGHT, free_scene
from sparseroom.geometry import direction

SCENES, SECONDS = 20, 5
LIVELY = Room.from_rt60((5.5, 4.5, 2.7), 0.35)


def scenes(make):
    return (make(np.random.default_rng(seed)) for seed in range(900, 900 + SCENES))


def measure(title, make):
    rows = []
    for scene in scenes(make):
        setup = Setup(array=scene.setup.array)
        result = separate(scene.audio, scene.fs, setup)
        scores = metrics.score(scene.dry, result.signals, scene.fs, extra=["stoi", "pesq"])
        rays = (
            scene.sources - scene.mics.mean(axis=0),
            direction([t.azimuth for t in result.talkers]),
        )
        found = metrics.match_directions(*rays).errors < 10
        counted = len(result.talkers) == len(scene.dry)
        rows.append(
            [np.mean(x) for x in (counted, found, scores.sir, scores.sdr, scores.stoi, scores.pesq)]
        )
    line = "counted {:.0%}, located {:.0%}, SIR {:.1f}, SDR {:.1f}, STOI {:.2f}, PESQ {:.2f}"
    print(f"{title}:", line.format(*np.mean(rows, axis=0)))


def source_images(scene):
    """Each talker alone at the first microphone, which is what a blind separator estimates."""
    responses = impulse_responses(scene.room, scene.sources, scene.mics[:1], scene.fs)[0]
    return fftconvolve(responses, scene.dry, axes=1)[:, : scene.dry.shape[1]]


def beside_the_blind_peers(make):
    """SDR with the count given to all, against the dry voices and against the source images."""
    names, sdrs = ("ours", "WPE + AuxIVA", "AuxIVA"), []
    for scene in scenes(make):
        count, setup = len(scene.dry), Setup(array=scene.setup.array)
        ours = separate(scene.audio, scene.fs, setup, count).signals
        outputs = ours, wpe_then_auxiva(scene.audio, count), auxiva(scene.audio, count)
        truths = scene.dry, source_images(scene)
        sdrs.append([[metrics.score(t, y, scene.fs).sdr.mean() for y in outputs] for t in truths])
    for truth, rows in zip(("dry voices", "source images"), np.swapaxes(sdrs, 0, 1), strict=True):
        means = ", ".join(f"{n} {sdr:.1f}" for n, sdr in zip(names, rows.mean(axis=0), strict=True))
        behind = np.sum(rows[:, 0] < rows[:, 1:].max(axis=1))
        print(f"  count given, SDR against the {truth}: {means}; behind in {behind} scenes")


def counting_without_the_room(title, layout):
    """How many scenes get too few talkers, the right number, and too many."""
    tallies = []
    for talkers in (1, 2, 3):
        make = partial(free_scene, talkers, layout, seconds=SECONDS, room=LIVELY, snr=30)
        found = [separate(s.audio, s.fs, Setup(array=s.setup.array)).talkers for s in scenes(make)]
        signs = np.sign([len(some) - talkers for some in found])
        tallies.append(f"{talkers} talking {np.bincount(signs + 1, minlength=3)}")
    print(f"Too few, right, too many on {title}:", ", ".join(tallies))


def main():
    lively = partial(free_scene, 3, "compact", seconds=SECONDS, room=LIVELY, snr=30)
    measure("3 anywhere, compact, no room given", lively)
    beside_the_blind_peers(lively)
    centre = [2.9, 2.1, HEIGHT]
    counting_without_the_room("the compact array", "compact")
    counting_without_the_room("a ring of 8", arrays.circle(centre, count=8, radius=0.1))
    counting_without_the_room("a line of 4", arrays.line(centre, count=4, spacing=0.05))
    counting_without_the_room("the large array", "large")


if __name__ == "__main__":
    logging.disable()
    main()

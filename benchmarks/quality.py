"""Score the default method on random scenes: ``python benchmarks/quality.py``."""

import logging
from functools import partial

import numpy as np
from peers import wpe_then_auxiva

from sparseroom import Setup, metrics, separate
from sparseroom.acoustics import Room, arrays
from sparseroom.experiments.scenes import CLEAN, HEIGHT, NOISY, free_scene, grid_scene
from sparseroom.geometry import direction

SCENES, SECONDS = 20, 5
LIVELY = Room.from_rt60((5.5, 4.5, 2.7), 0.35)


def scenes(make):
    return (make(np.random.default_rng(seed)) for seed in range(900, 900 + SCENES))


def measure(title, make, with_room=True):
    rows = []
    for scene in scenes(make):
        setup = scene.setup if with_room else Setup(array=scene.setup.array)
        result = separate(scene.audio, scene.fs, setup)
        scores = metrics.score(scene.dry, result.signals, scene.fs, extra=["stoi", "pesq"])
        if with_room:
            found = metrics.match_positions(scene.sources, result.positions).errors < 0.05
        else:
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


def beside_the_blind_peer(make):
    """SDR with the count given to both."""
    sdrs = []
    for scene in scenes(make):
        count, setup = len(scene.dry), Setup(array=scene.setup.array)
        ours = separate(scene.audio, scene.fs, setup, count).signals
        both = ours, wpe_then_auxiva(scene.audio, count)
        sdrs.append([metrics.score(scene.dry, voices, scene.fs).sdr.mean() for voices in both])
    ours, theirs = np.transpose(sdrs)
    print(
        f"  with the count given: SDR {ours.mean():.1f} against the peer's {theirs.mean():.1f}; "
        f"behind in {np.sum(ours < theirs)} scenes, by at most {np.max(theirs - ours):.1f} dB"
    )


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
    for title, make, layout, conditions in [
        ("5 on the grid, large, clean", grid_scene, "large", CLEAN),
        ("5 anywhere, large, noisy", free_scene, "large", NOISY),
        ("5 anywhere, compact, noisy", free_scene, "compact", NOISY),
    ]:
        measure(title, partial(make, 5, layout, seconds=SECONDS, **conditions))
    lively = partial(free_scene, 3, "compact", seconds=SECONDS, room=LIVELY, snr=30)
    measure("3 anywhere, compact, no room given", lively, with_room=False)
    beside_the_blind_peer(lively)
    centre = [2.9, 2.1, HEIGHT]
    counting_without_the_room("the compact array", "compact")
    counting_without_the_room("a ring of 8", arrays.circle(centre, count=8, radius=0.1))
    counting_without_the_room("a line of 4", arrays.line(centre, count=4, spacing=0.05))
    counting_without_the_room("the large array", "large")


if __name__ == "__main__":
    logging.disable()
    main()

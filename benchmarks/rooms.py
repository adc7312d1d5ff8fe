"""True recordings, measured rooms and rooms known by tape: ``python benchmarks/rooms.py``."""

import logging
from time import perf_counter

import numpy as np
from peers import wpe_then_auxiva

from sparseroom import Setup, metrics, separate, speech
from sparseroom.acoustics import Room, RoomModel, add_noise, convolve
from sparseroom.acoustics.gradient import parameters_of
from sparseroom.experiments.scenes import FURNITURE, HEIGHT, NOISY, by_tape, free_scene, grid_scene
from sparseroom.localisation.echoes.locate import locate
from sparseroom.recordings import measured_room, true_recording

SEEDS, SECONDS, FS = range(900, 905), 8, speech.FS


def scores(dry, voices):
    marks = metrics.score(dry, voices, FS, extra=["stoi"])
    return [len(voices) == len(dry), marks.sir.mean(), marks.sdr.mean(), marks.stoi.mean()]


def report(title, rows):
    line = "counted {:.0%}, SIR {:.1f}, SDR {:.1f}, STOI {:.2f}"
    print(f"{title}:", line.format(*np.mean(rows, axis=0)), flush=True)


def true_recordings():
    for name in ("kinect", "ambisonic"):
        talkers = separate(*true_recording(name)).talkers
        print(f"{name}: azimuths", [round(talker.azimuth) for talker in talkers])


def measured(damped):
    """Three loudspeakers in different directions. Only the peer is told the count."""
    room, rows = measured_room(damped=damped), []
    responses = room.responses[:, [0, 1, 3]]
    responses /= np.linalg.norm(responses, axis=(0, 2), keepdims=True)
    for rng in map(np.random.default_rng, SEEDS):
        dry = speech.draw(3, SECONDS, rng)
        audio = add_noise(convolve(responses, dry), 30, rng)
        outputs = separate(audio, FS, room.setup).signals, wpe_then_auxiva(audio, 3)
        rows.append([scores(dry, voices) for voices in outputs])
    for who, some in zip(("ours", "WPE + AuxIVA"), np.swapaxes(rows, 0, 1), strict=True):
        report(f"measured room, damped {damped}, {who}", some)


def taped(talkers, layout, rt60, scatter, seeds=SEEDS):
    for rng in map(np.random.default_rng, seeds):
        room = Room.from_rt60((*rng.uniform(3, 5, 2), 3.0), rt60)
        scene = free_scene(talkers, layout, rng, seconds=SECONDS, room=room)
        yield by_tape(scene, rng, scatter=scatter)


def calibration(scenes):
    """The search and the calibration alone: their time, and how far the lengths are out."""
    seconds, stated_misses, misses, errors = [], [], [], []
    for scene in scenes:
        stated = RoomModel(scene.setup.shoebox(), scene.mics)
        start = perf_counter()
        model, _, error = locate(np.float32(scene.audio), stated, None, HEIGHT).calibration
        seconds.append(perf_counter() - start)
        true, told, fit = (parameters_of(m, scene.sources) for m in (scene.truth, stated, model))
        stated_misses.append(told.size - true.size)
        misses.append(fit.size - true.size)
        errors.append(error.size)
    millimetres = 1000 * np.sqrt(np.mean(np.square([stated_misses, misses, errors]), axis=(1, 2)))
    print(f"Calibration takes {np.mean(seconds):.1f} s, at most {max(seconds):.1f}, of {SECONDS} s")
    print("Sides, RMS in mm: stated {:.0f}, fitted {:.0f}, reported {:.0f}".format(*millimetres))


def with_and_without(talkers, layout, rt60, scatter):
    rows = []
    for scene in taped(talkers, layout, rt60, scatter, SEEDS[:2]):
        setups = scene.setup, Setup(array=scene.setup.array)
        rows.append([scores(scene.dry, separate(scene.audio, FS, s).signals) for s in setups])
    for who, some in zip(("with the room", "without"), np.swapaxes(rows, 0, 1), strict=True):
        report(f"{talkers} talkers, {layout}, scatter {scatter} dB, {who}", some)


def main():
    true_recordings()
    for damped in (True, False):
        measured(damped)
    for title, scatter in {"bare": -np.inf, "furnished": FURNITURE}.items():
        scenes = [*taped(5, "large", 0.2, scatter)]
        report(title, [scores(s.dry, separate(s.audio, FS, s.setup).signals) for s in scenes])
    calibration(scenes)
    for title, make, layout, conditions in [
        ("exact, on the grid", grid_scene, "large", {}),
        ("exact, noisy", free_scene, "large", NOISY),
        ("exact, noisy, compact", free_scene, "compact", NOISY),
    ]:
        draws = map(np.random.default_rng, SEEDS)
        scenes = (make(5, layout, rng, seconds=5, **conditions) for rng in draws)
        report(title, [scores(s.dry, separate(s.audio, FS, s.setup).signals) for s in scenes])
    with_and_without(5, "large", 0.2, scatter=-5)
    with_and_without(2, "compact", 0.4, scatter=-5)


if __name__ == "__main__":
    logging.disable()
    main()

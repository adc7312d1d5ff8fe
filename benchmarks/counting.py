"""Count talkers where a count is easily wrong: ``python benchmarks/counting.py``."""

import logging

import numpy as np
from scipy import signal

from sparseroom import Setup, separate, speech
from sparseroom.acoustics import Room, add_noise, arrays, record
from sparseroom.geometry import direction

SCENES, SECONDS, FS = 20, 6, speech.FS
SIZE, TABLE = (6, 5, 2.8), np.array([3.1, 2.3, 0.8])
RING = arrays.circle(TABLE, count=6, radius=0.045)


def seats(count, rng):
    """Places 1 to 1.8 m from the table's middle, at least 40° apart."""
    azimuths = rng.uniform(0, 360) + 60 * rng.permutation(6)[:count] + rng.uniform(0, 20, count)
    return TABLE + rng.uniform(1, 1.8, (count, 1)) * direction(azimuths) + [0, 0, 0.4]


def heard(sounds, places, mics=RING, rt60=0.35):
    return record(sounds, Room.from_rt60(SIZE, rt60), places, mics, FS, order=int(35 * rt60))


def beside_two_talkers(noise, rng):
    *talking, elsewhere = seats(3, rng)
    voices, other = heard(speech.draw(2, SECONDS, rng), talking), heard(noise[None], [elsewhere])
    return voices + 10 ** (-5 / 20) * other * voices.std() / other.std(), RING, 2


def fan(rng):
    rush = signal.lfilter([1], [1, -0.9], rng.standard_normal(SECONDS * FS))
    hum = np.sin(2 * np.pi * rng.uniform(100, 600) * np.arange(SECONDS * FS) / FS)
    return beside_two_talkers(rush + hum, rng)


def knocks(rng):
    blows = np.bincount(rng.integers(SECONDS * FS, size=6), minlength=SECONDS * FS)
    knock = rng.standard_normal(1600) * np.exp(-np.arange(1600) / 200)
    return beside_two_talkers(signal.fftconvolve(blows, knock)[: len(blows)], rng)


def live_room(rng):
    return heard(speech.draw(1, SECONDS, rng), seats(1, rng), rt60=0.9), RING, 1


def faint_talker(rng):
    voices = speech.draw(2, SECONDS, rng) * [[1], [10 ** (-15 / 20)]]
    return heard(voices, seats(2, rng)), RING, 2


def near_talker(rng):
    mics = arrays.circle(TABLE, count=5, radius=0.12)
    mouth = TABLE + 0.2 * direction([rng.uniform(0, 360)], [55])
    return heard(speech.draw(1, SECONDS, rng), mouth, mics), mics, 1


def shifting_talkers(rng):
    """Three take two turns each, from 3 cm off their seats, round four scattered microphones."""
    mics = TABLE + rng.uniform(-0.8, 0.8, (4, 3)) * [1, 1, 0]
    phrases = np.vstack(np.split(speech.draw(3, SECONDS, rng), 2, axis=1))
    turns = (np.eye(6)[..., None] * phrases).reshape(6, -1)
    places = np.tile(seats(3, rng), (2, 1)) + rng.normal(0, 0.03, (6, 3))
    return heard(turns, places, mics), mics, 3


def main():
    for make in (fan, knocks, live_room, faint_talker, near_talker, shifting_talkers):
        signs, warned = [], 0
        for rng in map(np.random.default_rng, range(700, 700 + SCENES)):
            audio, mics, talkers = make(rng)
            result = separate(add_noise(audio, 30, rng), FS, Setup(array={"positions": mics}))
            signs.append(np.sign(len(result.talkers) - talkers))
            warned += bool(result.warnings)
        few, right, many = np.bincount(np.add(signs, 1), minlength=3)
        print(f"{make.__name__}: {few} too few, {right} right, {many} too many; {warned} warned")


if __name__ == "__main__":
    logging.disable()
    main()

"""No geometry, and phones with clocks of their own: ``python benchmarks/phones.py``."""

import logging
from contextlib import chdir
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

import av
import numpy as np
import soundfile
from peers import wpe_then_auxiva, wpe_then_mnmf
from scipy.optimize import linear_sum_assignment
from timing import seconds

from sparseroom import metrics, read, separate
from sparseroom.acoustics.arrays import circle
from sparseroom.audio import resample
from sparseroom.experiments.conversations import conversation
from sparseroom.experiments.phones import draw_phones, phone_conversation
from sparseroom.speech import FS

SEEDS, SECONDS, OVERLAP = range(940, 944), 60, 0.6
KINDS = {
    "3 talkers, a ring of four": partial(
        conversation, 3, mics=circle([0, 0, 0], count=4, radius=0.032)
    ),
    "2 phones": partial(phone_conversation, 2),
    "3 phones": partial(phone_conversation, 3),
}
PEERS = {"WPE + AuxIVA": wpe_then_auxiva, "WPE + FastMNMF2": wpe_then_mnmf}


def stoi(scene, signals):
    """The mean over all turns, with the files given to the talkers in the best way."""
    totals = np.zeros((len(scene.dry), len(signals)))
    for total, dry, turns in zip(totals, scene.dry, scene.turns, strict=True):
        for span in (slice(int(start * FS), int(stop * FS)) for start, stop in turns):
            total += [metrics.stoi(dry[span], signal[span], FS) for signal in signals]
    return totals[linear_sum_assignment(-totals)].sum() / sum(map(len, scene.turns))


def judged(scene, result):
    """Whether the count is right, the DER, and the STOI."""
    error = metrics.diarisation_error(scene.turns, [t.turns for t in result.talkers], collar=0.25)
    signals = resample(result.signals, result.fs, FS, scene.audio.shape[1])
    return len(result.talkers) == len(scene.dry), error.rate, stoi(scene, signals)


def save_aac(name, sound, fs):
    with av.open(name, "w") as container:
        stream = container.add_stream("aac", fs, {"b": "128k"}, layout="mono")
        frame = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate, frame.pts = fs, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])


def recorded(audio, rng, aac):
    """The names of the files that phones make of the channels: WAV, or AAC at 48 and 44.1 kHz."""
    names, audio = [], 0.5 * audio / abs(audio).max()
    for n, phone in enumerate(draw_phones(len(audio), rng)):
        fs = (48000, 44100)[n % 2] if aac else FS
        sound = replace(phone, fs=fs, offset=min(phone.offset, 0)).record(audio[n], rng)
        names.append(f"phone{n}.{'m4a' if aac else 'wav'}")
        (save_aac if aac else soundfile.write)(names[-1], sound, fs)
    return names


def quality(title, make):
    rows = {}
    for rng in map(np.random.default_rng, SEEDS):
        scene = make(SECONDS, rng, overlap=OVERLAP)
        results = {"true positions": separate(scene.audio, FS, scene.setup)}
        if "phones" in title:
            results["WAV files"] = separate(*read(*recorded(scene.audio, rng, aac=False)))
            results["AAC files"] = separate(*read(*recorded(scene.audio, rng, aac=True)))
        else:
            results["no setup"] = separate(scene.audio, FS)
        for way, result in results.items():
            rows.setdefault(way, []).append(judged(scene, result))
    for way, scores in rows.items():
        counted, error, score = np.mean(scores, axis=0)
        print(
            f"{title}, {way}: {counted:.0%} counted; DER {error:.1%}; STOI {score:.3f}", flush=True
        )


def race(title, make):
    """The peers are told the count, and get the channels on one clock. We do not."""
    rng, voices = np.random.default_rng(SEEDS[0]), {}
    scene = make(SECONDS, rng, overlap=OVERLAP)
    names = recorded(scene.audio, rng, aac=False) if "phones" in title else []

    def ours():
        voices["ours"] = separate(*(read(*names) if names else (scene.audio, FS))).signals

    def theirs(peer):
        voices["theirs"] = peer(scene.audio, len(scene.dry))

    taken = seconds(ours, 2)
    print(f"{title}: {taken:.1f} s, STOI {stoi(scene, voices['ours']):.2f}")
    for name, peer in PEERS.items():
        ratio = seconds(partial(theirs, peer), 1) / taken
        print(f"  {name}: {ratio:.1f} times as long, STOI {stoi(scene, voices['theirs']):.2f}")


if __name__ == "__main__":
    logging.disable()
    with TemporaryDirectory() as folder, chdir(folder):
        for step in (race, quality):
            for title, make in KINDS.items():
                step(title, make)

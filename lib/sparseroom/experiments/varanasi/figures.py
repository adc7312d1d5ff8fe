"""Figures 1 to 3 and Table 1 of the paper, then more talkers, and rooms.

Every scene has gain, position and sound-speed errors. Scenes of one seed share their speech and
geometry, so neighbouring points of a curve differ only in what the axis says.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from sparseroom.errors import InputError
from sparseroom.experiments.experiment import Case, Experiment, Row, combinations
from sparseroom.experiments.varanasi.baselines import harmonic_ica, overcomplete, smoothed_music
from sparseroom.experiments.varanasi.scenes import Scene, make_scene, pair, paper_array, scattered
from sparseroom.experiments.varanasi.unmixing import band_scores, learn
from sparseroom.geometry import direction, unit
from sparseroom.limits import FS
from sparseroom.localisation.atoms import count_by_variance, gram_schmidt, screen
from sparseroom.localisation.odl import locate_by_learning
from sparseroom.localisation.onsets import Onsets
from sparseroom.localisation.sources import find_sources
from sparseroom.metrics import match_directions, mos_to_raw, score
from sparseroom.separation.api import separate
from sparseroom.separation.free_field.separators import STFT, LeastSquaresSeparator
from sparseroom.setup import Setup
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.arrays import SphericalArray
from sparseroom.stft import Stft

MISSED = 180.0  # degrees: the error of a talker who was not found


def setup_of(array: SphericalArray) -> Setup:
    """The setup that describes a sphere or an Ambisonic format."""
    if isinstance(array, Ambisonics):
        return Setup(array={"ambisonics": array.convention})
    return Setup(array={"positions": array.positions, "baffle": "rigid-sphere"})


def _auto(audio: np.ndarray, array: SphericalArray, talkers: int | None) -> np.ndarray:
    """Told the count, it has only to locate, as the others do. To count, it separates."""
    if talkers:
        tracks = find_sources(Onsets.find(audio, array), talkers)[:talkers]
        return unit([track.place for track in tracks])
    found = separate(audio, FS, setup_of(array)).talkers
    return np.reshape([direction(*talker.angles) for talker in found], (-1, 3))


LOCATORS: dict[str, Callable[..., np.ndarray]] = {
    "odl": locate_by_learning,
    "odl-purge-30": partial(locate_by_learning, beta=0.3),
    "music": smoothed_music,
    "ica": harmonic_ica,
    "overcomplete": overcomplete,
    "auto": _auto,
}


def voices(scene: Scene, method: str) -> np.ndarray:
    """What a method separates, told the number of talkers.

    ``"auto"`` has its own filters. The others share the least squares of Algorithm 1, so they
    differ only in their directions; ``"odl-gram-schmidt"`` keeps the paper's line 26, and
    ``"microphone"`` is the first capsule as it stands.
    """
    audio, array, talkers = scene.audio, scene.array, len(scene.dry)
    if method == "microphone":
        return audio[[0] * talkers]
    if method == "auto":
        return separate(audio, FS, setup_of(array), talkers).signals
    directions = LOCATORS[method.removesuffix("-gram-schmidt")](audio, array, talkers)
    V = array.steering(STFT.frequencies(FS), directions)
    if method.endswith("-gram-schmidt"):
        V = gram_schmidt(V) * np.linalg.norm(V, axis=1, keepdims=True)
    return LeastSquaresSeparator(V)(audio)


def _two_talkers(case: Case) -> Scene:
    rng = np.random.default_rng(case["seed"])
    return make_scene(pair(case.get("angle", 20), rng), rng, snr=case.get("snr", 10))


def _errors(scene: Scene, method: str, found: np.ndarray) -> list[Row]:
    errors = np.minimum(match_directions(scene.directions, found).errors, MISSED)
    return [{"method": method, "talker": n, "error": e} for n, e in enumerate(errors)]


def spectrograms(case: Case) -> list[Row]:
    """A row for each 32 ms: levels in 32 bands of 250 Hz, in decibels below the loudest."""
    scene, stft, rows = _two_talkers(case), Stft(1024), []
    for name in ["dry", "microphone", "odl", "auto"]:
        signals = scene.dry if name == "dry" else voices(scene, name)
        signals = unit(signals[score(scene.dry, signals, FS).order])
        power = abs(stft.forward(signals)[1:]) ** 2
        bands = power.reshape(32, -1, *power.shape[1:]).mean(axis=1)  # (bands, talkers, frames)
        levels = np.round(10 * np.log10(bands / bands.max() + 1e-6))
        for talker, frame in np.ndindex(levels.shape[1:]):
            columns = {
                f"{250 * b + 125} Hz": int(v) for b, v in enumerate(levels[:, talker, frame])
            }
            rows.append({"signal": name, "talker": talker, "time": frame * stft.hop / FS} | columns)
    return rows


def direction_errors(case: Case) -> list[Row]:
    """Each method's error for each of two talkers, in degrees."""
    scene, rows = _two_talkers(case), []
    for name, method in LOCATORS.items():
        try:
            found = method(scene.audio, scene.array, 2)
        except InputError:  # the purge left too few atoms
            found = np.empty((0, 3))
        rows += _errors(scene, name, found)
    return rows


def quality(case: Case) -> list[Row]:
    """Each method's scores, averaged over two talkers. The paper's PESQ may be on either scale."""
    scene, rows = _two_talkers(case), []
    for method in ["microphone", "odl-gram-schmidt", "odl", "music", "ica", "overcomplete", "auto"]:
        scores = score(scene.dry, voices(scene, method), FS, extra=["pesq", "lsd"])
        means = scores.means()
        raw = mos_to_raw(np.asarray(scores.pesq)).mean()
        kept = {name: means[name] for name in ["lsd", "pesq", "sdr", "sir"]}
        rows.append({"method": method, **kept, "pesq_raw": raw})
    return rows


def unmixing(case: Case) -> list[Row]:
    """The learned atoms and ICA as separators, scored in the encoder's band."""
    return band_scores(_two_talkers(case))


def _scattered_talkers(case: Case) -> Scene:
    rng = np.random.default_rng(case["seed"])
    arrays: dict[str, SphericalArray] = {
        "sphere": paper_array(),
        "ambix-3": Ambisonics(3),
        "ambix-1": Ambisonics(1),
    }
    array, rt60 = arrays[case.get("array", "sphere")], case.get("rt60", 0)
    directions = scattered(case["talkers"], rng)
    return make_scene(directions, rng, array=array, snr=case["snr"], rt60=rt60)


def counting(case: Case) -> list[Row]:
    """How many talkers ``odl`` and ``auto`` find unaided, and how far off each is."""
    scene = _scattered_talkers(case)
    counts = {"odl": None, "auto": None, "music": case["talkers"]}  # MUSIC has to be told
    found = {name: LOCATORS[name](scene.audio, scene.array, told) for name, told in counts.items()}
    return [
        row | {"found": len(found[name])}
        for name in found
        for row in _errors(scene, name, found[name])
    ]


def counting_by_variance(case: Case) -> list[Row]:
    """The same, beside the paper's count of the atoms that it keeps, and of those that we keep."""
    learner = learn(_scattered_talkers(case))
    counts = {
        "variance_purge_30": count_by_variance(learner.purge(0.3)),
        "variance_screened": count_by_variance(screen(learner.purge(0.05))),
    }
    return [row | counts for row in counting(case)]


EXPERIMENTS = (
    Experiment(
        "varanasi-fig1",
        "Spectrograms of two talkers 20° apart, dry and separated, at 10 dB",
        combinations(seed=[100]),
        spectrograms,
        tolerance=1.0,
    ),
    Experiment(
        "varanasi-fig2",
        "Direction error against SNR, for two talkers 20° apart",
        combinations(snr=[10, -10, -5, 0, 5, 20], seed=range(100, 108)),
        direction_errors,
        tolerance=0.1,
    ),
    Experiment(
        "varanasi-fig3",
        "Direction error against the angle between two talkers, at 10 dB",
        combinations(angle=[50, 40, 30, 20, 10, 5], seed=range(110, 118)),
        direction_errors,
        tolerance=0.1,
    ),
    Experiment(
        "varanasi-table1",
        "LSD and PESQ of two talkers 20° apart, at 3, 5 and 10 dB",
        combinations(snr=[3, 5, 10], seed=range(120, 126)),
        quality,
        tolerance=0.05,
    ),
    Experiment(
        "varanasi-unmixing",
        "Learned atoms and ICA as separators of two talkers 20° apart, within the encoder's band",
        combinations(snr=[3, 5, 10, 30], seed=range(150, 162)),
        unmixing,
        tolerance=0.1,
    ),
    Experiment(
        "varanasi-talkers",
        "Counting and locating 1 to 5 talkers on the paper's sphere, at 10 dB",
        combinations(talkers=range(1, 6), snr=[10], seed=range(130, 138)),
        counting_by_variance,
        tolerance=0.1,
    ),
    Experiment(
        "varanasi-rooms",
        "Counting and locating three talkers in a room, with the sphere and with Ambisonics",
        combinations(
            array=["ambix-3", "ambix-1", "sphere"],
            rt60=[0.2, 0.4, 0.8],
            talkers=[3],
            snr=[20],
            seed=range(140, 146),
        ),
        counting,
        tolerance=0.1,
    ),
)

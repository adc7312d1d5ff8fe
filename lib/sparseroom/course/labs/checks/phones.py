"""Lab 7: when each phone started, how fast its clock runs, and how to undo both."""

from collections.abc import Mapping

import numpy as np
from scipy import signal

from sparseroom import speech
from sparseroom.course.labs.calls import Mistake
from sparseroom.course.labs.tasks import Student, Task, close, expect, require
from sparseroom.experiments.phones import Phone, on_phones
from sparseroom.stft import Stft

SYNCHRONISERS = (
    "sparseroom.spatial.synchronisation",
    "sparseroom.recorders",
    "sparseroom.experiments.phones",
    "sparseroom.audio",
    "soxr",
)
RATES = (8000, 11025, 12000, 16000)
TAPS = 800  # of a made-up room's response: the direct sound, then noise that dies away
OFF_GRID = (0.278, 0.472, 0.528, 0.722)  # each is 0.02 from any tenth or sixteenth of a sample
EDGE = 100  # samples round each end of a resampled file, where an interpolator may ring


def _recordings(rng: np.random.Generator, seconds: float, *phones: Phone) -> list[np.ndarray]:
    """Three talkers in turn from one seat, as each phone hears them in a made-up room."""
    names = rng.choice(speech.names(), 3, replace=False).tolist()
    voices = speech.talkers(names, seconds / 3, rng=rng).reshape(1, -1)
    responses = 0.05 * rng.standard_normal((len(phones), TAPS)) * np.geomspace(1, 0.01, TAPS)
    responses[:, 0] = 1
    heard = signal.oaconvolve(np.tile(voices, (len(phones), 1)), responses, axes=1)
    return on_phones(heard + 0.003 * rng.standard_normal(heard.shape), phones, rng)


def _two(rng: np.random.Generator, choices: range | tuple[int, ...]) -> list[int]:
    """Two different choices, so that no constant can stand in for an argument."""
    return rng.choice(choices, 2, replace=False).tolist()


def _expect_near(
    got: np.ndarray, wanted: float, margin: float, otherwise: str, slips: Mapping[str, float]
) -> None:
    """As ``expect``, for one number and an absolute margin. The nearest slip gives the hint."""
    if abs(got - wanted) > margin:
        hint = min(slips, key=lambda hint: abs(got - slips[hint]))
        near = abs(got - slips[hint]) <= max(margin, 1e-3 * abs(slips[hint]))
        raise Mistake(hint if near else otherwise)


def _rises(x: np.ndarray, hop: int) -> np.ndarray:
    """The change in level from each frame to the next, in decibels."""
    powers = np.mean(x[: len(x) // hop * hop].reshape(-1, hop) ** 2, axis=1)
    levels = 10 * np.log10(powers + 1e-4 * powers.mean())
    return np.diff(levels, prepend=levels[0])


def onset_envelope(student: Student, rng: np.random.Generator) -> None:
    """A loud phone and a faint one. Each file has a knock, a gap, and part of a frame over."""
    phones = [Phone(rng.uniform(0, 0.2), gain_db=gain) for gain in (60, -30)]
    for x, hop in zip(_recordings(rng, 1.5, *phones), _two(rng, range(60, 200)), strict=True):
        x = x[: 80 * hop + hop * 2 // 3]
        x[:hop] = abs(x).max() * rng.standard_normal(hop)
        x[20 * hop : 25 * hop] = 0
        got = student(x, hop, shape=(None,), real=True)
        require(
            len(got) == 80,
            f"{len(x)} samples hold 80 whole frames of {hop}, and you gave {len(got)} values. "
            "Drop the samples that are left over, and give frame 0 an onset of 0.",
        )
        rises = _rises(x, hop)
        wanted = rises.clip(0)
        slips = {
            "A fall in level is no onset: replace negative values by 0.": rises,
            "A fall in level counts as 0, not as a rise.": abs(rises),
            "These are the falls. Subtract the earlier level from the later.": (-rises).clip(0),
            "These are powers, so decibels are 10 log₁₀, not 20 log₁₀.": 2 * wanted,
            "Use 10 log₁₀, not the natural logarithm.": wanted * np.log(10) / 10,
            "The onsets are one frame early. The 0 goes in front.": np.roll(wanted, -1),
            "Frame 0 has nothing before it, so its onset is 0.": np.append(got[0], wanted[1:]),
        }
        hint = "Add 1e-4 of the frames' mean power to each one's power, and then take decibels."
        expect(got, wanted, hint, slips)


def _late_start(rng: np.random.Generator, fs: int, hop: int) -> tuple[list[np.ndarray], float]:
    """Two phones' onset envelopes, and an offset of very nearly a whole number of frames.

    They are drawn again unless the true lag stands out, so that no right answer fails by chance.
    """
    while True:
        lag = round(rng.uniform(3.2, 3.6) * fs / hop)
        offset = (lag + rng.uniform(-0.05, 0.05)) * hop / fs
        phones = Phone(fs=fs, stop=5.9), Phone(offset, rng.uniform(-60, 60), -10, fs)
        a, b = envelopes = [_rises(x, hop).clip(0) for x in _recordings(rng, 6, *phones)]
        scores = signal.correlate(a - a.mean(), b - b.mean())
        if np.sum(scores > 0.7 * scores[lag + len(b) - 1]) == 1:
            return envelopes, offset


def time_offset(student: Student, rng: np.random.Generator) -> None:
    """The other phone starts late, and then early, by over half of the longer file."""
    for fs, hop, sign in zip(_two(rng, RATES), _two(rng, range(90, 140)), (1, -1), strict=True):
        envelopes, late = _late_start(rng, fs, hop)
        (a, b), wanted, frame = envelopes[::sign], sign * late, hop / fs
        slips = {
            "The sign is wrong: a phone that starts later has a positive offset.": -wanted,
            "That is in frames. A frame lasts hop / fs seconds.": wanted / frame,
            "That is in samples. Divide by fs.": wanted * fs,
            "That is one frame late. The first lag is 1 - len(other).": wanted + frame,
            "That is one frame early. The first lag is 1 - len(other).": wanted - frame,
            "That is an index into the correlation, whose first lag is 1 - len(other).": wanted
            + (len(b) - 1) * frame,
        }
        hint = (
            "Try every lag from 1 - len(other) to len(reference) - 1, with nothing wrapped round, "
            "and use the fs and hop that are given. Does the small example give 2 frames?"
        )
        _expect_near(student(a, b, fs, hop, real=True), wanted, frame / 2, hint, slips)
        for floor in (1000, -1000):  # a mean that is left in cannot favour the true lag both times
            require(
                abs(student(a + floor, b + 3 * floor, fs, hop, real=True) - wanted) <= frame / 2,
                "Adding constants to the envelopes moves your answer. Take its own mean from each.",
            )


def _segments(values: np.ndarray, frames: int) -> np.ndarray:
    whole = values.shape[1] // frames * frames
    return values[:, :whole].reshape(len(values), -1, frames).sum(axis=2)


def _coherences(X: np.ndarray, Y: np.ndarray, frames: int) -> np.ndarray:
    powers = _segments(abs(X) ** 2, frames) * _segments(abs(Y) ** 2, frames)
    return _segments(Y * X.conj(), frames) / (np.sqrt(powers) + 1e-30)


def _drift(coherences: np.ndarray, distance: int) -> np.ndarray:
    return np.mean(coherences[:, distance:] * coherences[:, :-distance].conj(), axis=1)


def mean_drift(student: Student, rng: np.random.Generator) -> None:
    """Two phones' spectra, with a frame left over. The second time, one begins with silence."""
    phones = Phone(gain_db=20), Phone(0, rng.uniform(200, 400), 10)
    X, Y = (Stft(256).forward(x) for x in _recordings(rng, 1.5, *phones))
    for frames, distance in zip(_two(rng, range(3, 8)), _two(rng, range(2, 6)), strict=True):
        x, y = X[:, : 20 * frames + 2], Y[:, : 20 * frames + 2]
        coh = _coherences(x, y, frames)
        wanted = _drift(coh, distance)
        slips = {
            "The phase has the wrong sign. Conjugate X, and the earlier segment.": wanted.conj(),
            "Did you conjugate X? The cross-spectrum is Y conj(X).": _drift(
                _coherences(x.conj(), y, frames), distance
            ),
            "Did you conjugate the earlier segment's coherence?": np.mean(
                coh[:, distance:] * coh[:, :-distance], axis=1
            ),
            "Divide each segment's cross-spectrum by the root of its two powers.": _drift(
                _segments(y * x.conj(), frames), distance
            ),
            "Take the mean over the pairs, not their sum.": wanted * (20 - distance),
            "The mean is over the pairs, which are fewer than the segments.": wanted
            * (1 - distance / 20),
            "The two segments of a pair lie `distance` apart, not 1.": _drift(coh, 1),
            "Keep the phase: it holds the drift.": abs(wanted),
        }
        hint = (
            "Use the frames and distance that are given, and start at frame 0. Sum over a segment "
            "before you divide, and take the root: if Y = X, every coherence is 1."
        )
        expect(student(x, y, frames, distance, shape=wanted.shape), wanted, hint, slips)
        Y[:, :16] = 0


def rate_offset(student: Student, rng: np.random.Generator) -> None:
    """First the drift of the clocks alone, then with changes of talker, then from two phones."""
    for size, sign in zip(_two(rng, (128, 256, 512)), (1, -1), strict=True):
        span = int(rng.integers(60_000, 90_000))
        lag = sign * (rng.integers(15, 25) + rng.choice(OFF_GRID))
        omega, ppm = np.linspace(0, np.pi, size // 2 + 1), 1e6 * lag / span
        drift = 0.1 * np.exp(-1j * omega * lag)
        slips = {
            "The sign is wrong: a fast clock has a phase that falls with frequency.": -ppm,
            "That is ε itself. Multiply by a million.": ppm / 1e6,
            "That is the ratio of the rates, 1 + ε. Give ε in parts per million.": 1 + ppm / 1e6,
            "That is the lag in samples. Divide by span, and give parts per million.": lag,
            "The lag is a whole number. Look between the samples.": 1e6 * round(lag) / span,
            "The second half of an inverse FFT holds the negative lags.": ppm + 1e6 * size / span,
        }
        hint = (
            "The lag is wanted to 0.01 of a sample, for any span and any number of bins. Is ω "
            "exactly 0 in the first bin, and π in the last?"
        )
        _expect_near(student(drift, span, real=True), ppm, 1e4 / span, hint, slips)
        rivals = 0.07 * np.exp(-1j * np.outer(omega, lag - sign * np.array([11, 23, 37])))
        require(
            abs(student(drift + rivals.sum(axis=1), span, real=True) - ppm) <= 2e5 / span,
            "A change of talker adds lesser peaks, and bends the phase. Take the highest peak.",
        )
    ppm, stft = rng.choice([-1, 1]) * rng.uniform(20, 100), Stft(2048)
    X, Y = (stft.forward(x[:92_000]) for x in _recordings(rng, 6, Phone(), Phone(0, ppm)))
    got = student(_drift(_coherences(X, Y, 4), 6), 24 * stft.hop, real=True)
    require(
        abs(got - ppm) <= 5,  # the right method is seldom more than 1 ppm out
        f"Two phones differ by {ppm:.1f} ppm, and you found {got:.1f}. Sum over all the bins.",
    )


def to_reference(student: Student, rng: np.random.Generator) -> None:
    """The sound is a sum of tones up to 0.35 fs, and so is known between the samples."""
    for fs, sign in zip(_two(rng, RATES), (1, -1), strict=True):
        start = sign * (rng.integers(1000, 1500) + rng.uniform(0.3, 0.7))
        epsilon, length = sign * rng.uniform(2e-4, 4e-4), int(rng.integers(6000, 6500))
        count = 4000 if sign > 0 else 8500  # the late phone stops early, and the early one late
        omega = np.linspace(0.05, 0.7 * np.pi, 24) + rng.uniform(-0.03, 0, 24)
        phases = rng.uniform(0, 2 * np.pi, 24)
        other = _tones(np.arange(count), omega, phases)
        got = student(other, start / fs, 1e6 * epsilon, fs, length, shape=(length,), real=True)

        n = np.arange(length)
        m = (n - start) * (1 + epsilon)
        inside, outside = (m > EDGE) & (m < count - EDGE), (m < -EDGE) | (m > count + EDGE)
        slips = {
            "The offset has the wrong sign: subtract δ fs from n.": (n + start) * (1 + epsilon),
            "ε has the wrong sign: a fast clock's file is longer.": (n - start) * (1 - epsilon),
            "The drift is still there. ε is ppm / 1e6.": n - start,
            "Subtract δ fs first, and then multiply by 1 + ε.": n * (1 + epsilon) - start,
            "The offset is in seconds. Multiply it by fs.": (n - start / fs) * (1 + epsilon),
            "δ fs is no whole number. Keep its fraction.": (n - round(start)) * (1 + epsilon),
            "The positions are rounded to whole samples. Interpolate with a sinc.": m.round(),
            "The result is one sample late.": m - 1,
            "The result is one sample early.": m + 1,
        }
        head = np.flatnonzero(inside)[:500]  # where even the slips read within the file
        sounds = {hint: _tones(at[head], omega, phases) for hint, at in slips.items()}
        linear = np.interp(m[head], np.arange(count), other)
        sounds["Straight lines between samples dull the treble. Use a windowed sinc."] = linear
        sounds["It is silent where the phone was running. Is ε ppm / 1e6?"] = np.zeros(len(head))
        hint = "The error is over 1 %. Is m right for this fs? Has the sinc its window?"
        wanted = _tones(m, omega, phases)
        expect(got[head], wanted[head], hint, sounds, 0.01)
        require(
            close(got[inside], wanted[inside], 0.01),
            "It starts well and ends badly. The file may be longer or shorter than length.",
        )
        require(
            np.all(abs(got[outside]) < 0.01 * other.std()),
            "Give 0 where the phone was not running. A negative index wraps round.",
        )
    other, shift = rng.choice([-1.0, 1.0], 50), int(rng.integers(3, 9))
    got = student(other, shift / 8192, 0.0, 8192, 60, shape=(60,), real=True)
    require(
        close(got, np.pad(other, (shift, 10 - shift)), 0.01),
        "With a whole δ fs and no drift, every sample must come back, the first and last too.",
    )


def _tones(times: np.ndarray, omega: np.ndarray, phases: np.ndarray) -> np.ndarray:
    return np.cos(np.outer(times, omega) + phases).sum(axis=1)


TASKS = tuple(
    Task(check, marks, trials=1, barred=SYNCHRONISERS)  # each check holds several draws
    for check, marks in [
        (onset_envelope, 1),
        (time_offset, 2),
        (mean_drift, 2),
        (rate_offset, 2),
        (to_reference, 3),
    ]
)

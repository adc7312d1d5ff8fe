"""Through ``separate``, with the count not given: people get a file, and nothing else does."""

import numpy as np
import pytest
from scipy import signal

from sparseroom import Setup, separate, speech
from sparseroom.acoustics import Room, add_noise, arrays, record
from sparseroom.experiments.scenes import CELLS, simulate
from sparseroom.geometry import direction
from sparseroom.metrics import match_directions, score

FS = 16000
ROOM = Room.from_rt60((6, 5, 3), 0.35)
CENTRE = np.array([3.1, 2.3, 1.0])
RING = arrays.circle(CENTRE, count=6, radius=0.05)
RAYS = direction([20, 140], 15)
ELSEWHERE = CENTRE + 1.8 * direction([230, 300], [5, 25])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def heard(sounds, sources, mics=RING, room=ROOM, order=12):
    audio = record(np.asarray(sounds), room, sources, mics, FS, order=order)
    return audio / audio.std()


def separated(audio, rng, mics=RING):
    return separate(add_noise(audio, 30, rng), FS, Setup(array={"positions": mics}))


def errors(result, rays):
    found = np.array([direction(t.azimuth, t.elevation) for t in result.talkers])
    return match_directions(rays, found).errors


def fans(rng, samples):
    """Two of them, together 5 dB below the speech."""
    rush = signal.lfilter([1], [1, -0.9], rng.standard_normal((2, samples)))
    return 10 ** (-5 / 20) * heard(rush, ELSEWHERE)


def common_noise(rng, samples):
    """The same in every channel, as from a power supply, 15 dB down."""
    return 10 ** (-15 / 20) * np.tile(rng.standard_normal(samples), (len(RING), 1))


def knocks(rng, samples):
    t, blows = np.arange(2000) / FS, np.zeros(samples)
    blows[rng.choice(samples - len(t), 8)] = 1
    modes = np.sin(2 * np.pi * np.outer([190, 470, 1130], t)).sum(axis=0)
    knock = (modes + rng.standard_normal(len(t))) * np.exp(-t / 0.015)
    return 0.5 * heard([signal.fftconvolve(blows, knock)[:samples]], ELSEWHERE[:1])


def click(rng, samples):
    audio = heard([signal.unit_impulse(samples, rng.integers(FS, samples - FS))], ELSEWHERE[:1])
    return 20 * audio / abs(audio).max()


@pytest.mark.parametrize("noise", [fans, common_noise, knocks, click])
def test_a_noise_adds_no_talker(noise, rng):
    audio = heard(speech.draw(2, 4, rng), CENTRE + 1.3 * RAYS)
    result = separated(audio + noise(rng, audio.shape[1]), rng)
    assert len(result.talkers) == 2 and errors(result, RAYS).max() < 15


@pytest.mark.parametrize("noise", [fans, common_noise, knocks, click])
def test_a_noise_alone_is_nobody(noise, rng):
    result = separated(noise(rng, 3 * FS), rng)
    assert result.talkers == ()
    assert any("no talker was heard" in warning for warning in result.warnings)


def test_one_talker_in_a_very_live_room_is_one(rng):
    room = Room.from_rt60(ROOM.size, 0.9)
    audio = heard(speech.draw(1, 5, rng), CENTRE + 1.5 * RAYS[:1], room=room, order=40)
    result = separated(audio, rng)
    assert len(result.talkers) == 1 and errors(result, RAYS[:1]).max() < 15


def test_a_talker_close_to_a_tablet_is_one(rng):
    corners = [[-0.08, -0.06, 0], [0.08, -0.06, 0], [0.08, 0.06, 0], [-0.08, 0.06, 0]]
    mics, ray = CENTRE + np.array([*corners, [0, 0.06, 0]]), direction([250], [45])
    audio = heard(speech.draw(1, 4, rng), mics.mean(axis=0) + 0.18 * ray, mics)
    result = separated(audio, rng, mics)
    assert len(result.talkers) == 1 and result.warnings == ()
    assert errors(result, ray).max() < 10


@pytest.mark.parametrize("count", [3, 4])
def test_talkers_who_shift_in_their_seats_are_counted_once_each(count, rng):
    table = np.array([[0.6, 0.3, -0.2], [-0.5, 0.4, -0.2], [-0.1, -0.4, -0.2], [0.5, -0.3, -0.2]])
    mics, seats = CENTRE + table[:count], CENTRE + 1.2 * direction([10, 130, 250], 10)
    turn = 3 * FS // 2
    voices, dry = speech.draw(3, 3, rng), np.zeros((6, 6 * turn))
    for n in range(6):
        dry[n, n * turn : (n + 1) * turn] = voices[n % 3].reshape(2, turn)[n // 3]
    sources = np.vstack([seats, seats + 0.04 * direction(rng.uniform(0, 360, 3))])
    result = separated(heard(dry, sources, mics), rng, mics)
    assert len(result.talkers) == 3
    # Both of a talker's turns are in one file, and that is nobody else's.
    files = np.sum(result.signals.reshape(3, 6, turn) ** 2, axis=2).argmax(axis=0).tolist()
    assert files[:3] == files[3:] and sorted(files[:3]) == [0, 1, 2]


SEATS = [[0.8, 0.9, 1.4], [2.2, 1.9, 1.4]]


def test_with_the_room_a_talker_15_db_down_who_takes_turns_is_found(rng):
    loud, quiet = speech.draw(2, 2.5, rng)
    dry = np.array([np.append(loud, 0 * quiet), np.append(0 * loud, 10 ** (-15 / 20) * quiet)])
    scene = simulate(dry, SEATS, "large", rng, snr=35, cell=None)
    result = separate(scene.audio, FS, scene.setup)
    assert len(result.talkers) == 2
    np.testing.assert_allclose(result.positions, SEATS, atol=0.05)


def test_with_the_room_long_digital_silence_at_both_ends_does_no_harm(rng):
    scene = simulate(speech.draw(2, 3, rng), SEATS, "large", rng, snr=30, cell=None)
    result = separate(np.pad(scene.audio, [(0, 0), (11 * FS, 11 * FS)]), FS, scene.setup)
    assert result.signals.shape == (2, 25 * FS) and result.warnings == ()
    scores = score(scene.dry, result.signals[:, 11 * FS : 14 * FS], FS)
    assert scores.sir.min() > 20
    np.testing.assert_allclose(result.positions[scores.order], SEATS, atol=0.02)
    silent = np.hstack([result.signals[:, : 10 * FS], result.signals[:, 15 * FS :]])
    assert abs(silent).max() < 1e-3 * abs(result.signals).max()


def test_a_channel_of_loud_hiss_is_named_and_left_out(rng):
    audio = add_noise(heard(speech.draw(2, 4, rng), CENTRE + 1.3 * RAYS), 30, rng)
    audio[2] = 3 * rng.standard_normal(audio.shape[1])
    result = separate(audio, FS, Setup(array={"positions": RING}))
    (warning,) = result.warnings
    assert "channel 3 holds only noise, and was left out" in warning
    assert len(result.talkers) == 2 and errors(result, RAYS).max() < 15
    without = separate(
        np.delete(audio, 2, 0), FS, Setup(array={"positions": np.delete(RING, 2, 0)})
    )
    assert np.linalg.norm(result.signals - without.signals) < 0.01 * np.linalg.norm(without.signals)


def test_a_whisper_gets_a_file_if_the_count_is_given(rng):
    envelope = signal.lfilter([1], [1, -0.998], abs(speech.draw(1, 4, rng)))
    whisper = envelope * rng.standard_normal(envelope.shape)
    audio = add_noise(heard(whisper, CENTRE + 1.3 * RAYS[:1]), 30, rng)
    setup = Setup(array={"positions": RING})
    assert separate(audio, FS, setup).talkers == ()
    assert score(whisper, separate(audio, FS, setup, 1).signals, FS).sdr[0] > 10


def test_the_direct_sound_adds_no_talker_to_one_that_the_room_has_found():
    """On a ring's axis of symmetry, the direct sound alone fits many places along that axis."""
    rng, mics = np.random.default_rng(7), arrays.circle([1.45, 1.52, 1.2], radius=0.9)
    corner = rng.permutation(CELLS)[:1]
    scene = simulate(speech.draw(1, 60, rng), corner, mics, rng, snr=30)
    np.testing.assert_allclose(separate(scene.audio, FS, scene.setup).positions, corner, atol=0.002)

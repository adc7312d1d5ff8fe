import numpy as np
from nara_wpe.wpe import wpe as nara_wpe

from sparseroom import speech
from sparseroom.acoustics import Room, add_noise, arrays, record
from sparseroom.spatial import filtered, wpe
from sparseroom.spatial.transforms import analyse
from sparseroom.stft import Stft


def test_wpe_agrees_with_nara_wpe():
    rng = np.random.default_rng(1)
    mics, room = arrays.line([2, 2, 1.2], count=3), Room.from_rt60((5, 4, 3), 0.5)
    audio = add_noise(record(speech.draw(1, 4, rng), room, [[4, 3, 1.5]], mics, 16000), 25, rng)
    spectra = analyse(Stft(512, overlap=4), audio)[20:200:10]
    ours = filtered(spectra, wpe(spectra, taps=6, floor=0), delay=3)
    theirs = nara_wpe(spectra.astype(complex), taps=6, delay=3, iterations=3)
    assert np.linalg.norm(ours - theirs) < 0.02 * np.linalg.norm(spectra - theirs)

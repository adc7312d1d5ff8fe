"""The blind separators that the default method is set beside. They are told only the count."""

import numpy as np
from nara_wpe.wpe import wpe

from sparseroom.experiments.baselines import auxiva, fastmnmf2
from sparseroom.stft import Stft


def mnmf(audio, talkers):
    return fastmnmf2(audio, talkers, rng=np.random.default_rng(0))


def dereverberated(audio):
    stft = Stft(512, overlap=4)
    return stft.inverse(wpe(stft.forward(audio), taps=10, delay=3, iterations=3), audio.shape[1])


def wpe_then_auxiva(audio, talkers):
    return auxiva(dereverberated(audio), talkers)


def wpe_then_mnmf(audio, talkers):
    return mnmf(dereverberated(audio), talkers)

"""Where a device's microphones lie among its channels, when some carry playback or nothing.

Some drivers start each frame at the wrong channel. That rotates them all, the spare ones too.
"""

import numpy as np

from sparseroom.geometry import unit
from sparseroom.limits import FS
from sparseroom.separation.channels import dead_channels
from sparseroom.spatial.transforms import analyse
from sparseroom.stft import Stft

BASS = (100.0, 500.0)  # Hz: a device 10 cm across is under a sixth of a wavelength
IN_PHASE = 0.5  # half way from chance to 1; any wave puts neighbours in such a device above 0.85


def hears_the_room(audio: np.ndarray) -> np.ndarray:
    """Which channels of a small device are microphones: in the bass, in phase with two others.

    Playback and processed sound come late or early, and a pair of them agree only with each other.
    """
    stft = Stft(512)
    frequencies = stft.frequencies(FS)
    bass = unit(analyse(stft, audio, (frequencies > BASS[0]) & (frequencies < BASS[1])))
    agree = abs((bass @ bass.conj().mT).real.mean(axis=0)) > IN_PHASE  # of either polarity
    np.fill_diagonal(agree, False)
    return (agree.sum(axis=1) >= 2) & ~dead_channels(audio)


def likeliest_layouts(heard: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """The rotations of the usual channels that take in most of those that are ``heard``.

    Returns:
        ``(layouts, microphones)``. The usual layout comes first, if it is among them.
    """
    layouts = (usual + np.arange(len(heard))[:, None]) % len(heard)
    counts = heard[layouts].sum(axis=1)
    return layouts[counts == counts.max()]

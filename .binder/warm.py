"""Fills numba's cache and matplotlib's, so that a reader's first cell does not wait for them."""

import numpy as np

from sparseroom import separate
from sparseroom.acoustics import Room, RoomModel, dictionary
from sparseroom.acoustics.gradient import backward
from sparseroom.display import plot_room, show
from sparseroom.experiments.conversations import conversation
from sparseroom.separation import wideband
from sparseroom.solvers import SOLVERS, Bins, Frames, bsbl
from sparseroom.solvers.odl import OnlineDictionary, sparse_code
from sparseroom.spatial import covariances, likelihood_ratio
from sparseroom.stft import Stft

rng = np.random.default_rng(0)
room = Room((3, 3, 3), absorption=0.4)
mics = rng.uniform(0.5, 2.5, (4, 3))
atoms = dictionary(room, room.cells(1.0, height=1.4), mics, Stft(16), 16000)
observed = atoms @ rng.standard_normal((atoms.shape[-1], 4))

for precision in (np.complex64, np.complex128):
    for solver in SOLVERS.values():
        solver(atoms, observed.astype(precision), Frames(2))
    bsbl(atoms, observed.astype(precision), Bins(2))
    covariances(observed.astype(precision), np.ones((len(observed), 1, 4)))

for channels in (4, 50):  # a large array needs double precision
    likelihood_ratio(atoms[1] / 100, channels)
OnlineDictionary(*observed.shape[:2]).learn(observed)
sparse_code(atoms[1], observed[1, :, 0], lam=0.1)

backward(RoomModel(room, mics), np.ones((1, 3)), atoms[..., :1], 1000.0, order=1)
wideband(rng.standard_normal((2, 800)), rng.standard_normal((2, 2, 16)), rounds=1, updates=0)

meeting = conversation(2, 6, rng)
separate(meeting.audio, meeting.fs, meeting.setup)

show(plot_room(room, mics=mics), alt="A floor plan.")

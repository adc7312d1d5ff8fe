import numpy as np

from sparseroom import speech
from sparseroom.acoustics import RoomModel
from sparseroom.experiments.scenes import HEIGHT, simulate
from sparseroom.geometry import distances
from sparseroom.localisation.echoes.locate import best_cell, locate
from sparseroom.localisation.echoes.search import Lattice, refine
from sparseroom.metrics import match_positions


def test_the_lattices_best_peak_is_beside_a_talker_who_is_not_yet_found(taped, observed):
    lattice = Lattice.over(observed, taped.truth, HEIGHT)
    for missing, place in enumerate(taped.sources):
        peaks = lattice.peaks(taped.truth, np.delete(taped.sources, missing, axis=0))
        assert np.linalg.norm(peaks[0] - place) < lattice.spacing


def test_refining_keeps_the_start_near_a_talker_and_climbs_to_them(taped, observed):
    starts = np.array([[0.5, 3.0, HEIGHT], taped.sources[0] + [0.04, -0.03, 0]])
    best = refine(observed, starts, 0.1, taped.truth, taped.sources[1:], axes=2)
    assert np.linalg.norm(best.position - taped.sources[0]) < 0.007


def test_the_best_cell_is_a_talkers_and_not_that_of_one_already_found(taped, observed):
    cells = np.vstack([taped.room.cells(0.5, HEIGHT), taped.sources])
    best = best_cell(observed, taped.truth, cells, taped.sources[:2])
    assert np.array_equal(best, taped.sources[2:])


def test_every_talker_and_nobody_else_is_located_from_a_taped_setup(taped):
    stated = RoomModel(taped.setup.shoebox(), taped.mics)
    positions = locate(np.float32(taped.audio), stated, None, HEIGHT).calibration.positions
    assert len(positions) == 3
    assert match_positions(taped.sources, positions).errors.max() < 0.02
    assert distances(positions, positions)[np.triu_indices(3, 1)].min() > 0.3


def test_nobody_is_located_in_noise(taped):
    noise = np.random.default_rng(0).standard_normal((4, 16000), np.float32)
    assert locate(noise, taped.truth, 2, HEIGHT) is None


def test_talkers_who_crowd_one_side_of_a_compact_array_are_all_located():
    rng = np.random.default_rng(0)
    cells = [[1.75, 0.75], [2.75, 1.25], [2.25, 0.75], [1.75, 1.25], [2.25, 0.25]]
    scene = simulate(speech.draw(5, 4, rng), [[*xy, HEIGHT] for xy in cells], "compact", rng)
    stated = RoomModel(scene.room, scene.mics)
    positions = locate(
        np.float32(scene.audio), stated, 5, HEIGHT, scene.cells
    ).calibration.positions
    assert match_positions(scene.sources, positions).errors.max() < 0.02

import numpy as np
import pyroomacoustics as pra

from sparseroom.acoustics import Room, RoomModel
from sparseroom.acoustics.gradient import backward, model_of, parameters_of
from sparseroom.acoustics.images import image_sources

REFLECTIONS = np.array([0.9, 0.5, 0.8, 0.6, 0.7, 0.4])
MICS, POINTS = np.array([[1, 1.2, 1.4], [2.5, 2, 1]]), np.array([[3, 0.7, 1.5], [0.6, 2.4, 1.1]])
MODEL = RoomModel(Room((4, 3.2, 2.7), 0.5), MICS, np.array([0.8, 1.3]), reflections=REFLECTIONS)


def test_unlike_walls_damp_each_image_as_in_pyroomacoustics():
    names = ["west", "east", "south", "north", "floor", "ceiling"]
    walls = {name: pra.Material(1 - r**2) for name, r in zip(names, REFLECTIONS, strict=True)}
    box = pra.ShoeBox(MODEL.room.size, materials=walls, max_order=3)
    box.add_source(POINTS[0]).add_microphone(MICS[0]).image_source_model()
    theirs, (ours, _) = box.sources[0], image_sources(MODEL.room, POINTS[0], 3)
    same = np.linalg.norm(theirs.images.T[:, None] - ours, axis=2).argmin(axis=1)
    np.testing.assert_allclose(MODEL.image_gains(3)[same], theirs.damping[0], rtol=1e-5)


def test_the_gradient_is_that_of_finite_differences():
    slopes = np.random.default_rng(0).standard_normal((64, 2, 4)).view(complex)
    slopes[0] = 0
    start = parameters_of(MODEL, POINTS)

    def score(vector):
        moved = start.shaped(vector)
        model = model_of(moved)
        images = image_sources(model.room, moved.points, 3)[0]
        metres = np.linalg.norm(images - model.mics[:, None, None], axis=-1)
        turns = np.multiply.outer(8.0 * np.arange(64), metres / model.room.speed_of_sound)
        H = (np.exp(-2j * np.pi * turns) / metres) @ model.image_gains(3) * model.gains[:, None]
        return np.vdot(slopes, H).real

    steps = 3e-4 * np.eye(len(start.flat()))
    expected = [(score(start.flat() + step) - score(start.flat() - step)) / 6e-4 for step in steps]
    found = backward(MODEL, POINTS, slopes, 8.0, 3).flat()
    np.testing.assert_allclose(found, expected, rtol=0.02, atol=0.002 * np.abs(expected).max())

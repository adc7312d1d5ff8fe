import numpy as np
import pytest

from sparseroom.acoustics import Room
from sparseroom.experiments.scenes import by_tape, free_scene
from sparseroom.localisation.echoes.observations import Observations


@pytest.fixture(scope="session")
def taped():
    """Three talkers between unlike walls. The setup has a tape measure's errors."""
    rng, room = np.random.default_rng(3), Room.from_rt60((4.1, 3.4, 2.7), 0.2)
    return by_tape(free_scene(3, "large", rng, seconds=3, room=room), rng)


@pytest.fixture(scope="session")
def observed(taped):
    return Observations.of(np.float32(taped.audio))

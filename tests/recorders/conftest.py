import numpy as np
import pytest

from sparseroom.experiments.phones import phone_conversation


@pytest.fixture(scope="package")
def table():
    """Three talkers for 30 s, with a microphone before each, on one clock."""
    return phone_conversation(3, 30, np.random.default_rng(0))


@pytest.fixture(scope="package")
def another_day():
    """Other talk in the same room."""
    return phone_conversation(3, 20, np.random.default_rng(1)).audio[0]

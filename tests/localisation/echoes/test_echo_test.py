from dataclasses import replace

import numpy as np
import pytest

from sparseroom.acoustics import record
from sparseroom.localisation.echoes.echo_test import echo_test
from sparseroom.localisation.echoes.locate import CRITICAL_VALUE
from sparseroom.localisation.echoes.observations import Observations
from sparseroom.localisation.echoes.search import thinned

NOBODY = np.zeros((0, 3))


def statistic(observed, model, place, others=NOBODY):
    return echo_test(thinned(observed, 6000, 512), model, place, others).statistic


@pytest.mark.parametrize("talker", range(3))
def test_a_talker_passes_in_the_true_room(taped, observed, talker):
    others = np.delete(taped.sources, talker, axis=0)
    assert statistic(observed, taped.truth, taped.sources[talker], others) > 2 * CRITICAL_VALUE


def test_at_empty_places_the_statistic_is_nearly_standard_normal(taped, observed):
    places = np.random.default_rng(0).uniform(0.2, np.subtract(taped.room.size, 0.2), (24, 3))
    values = [statistic(observed, taped.truth, place, taped.sources) for place in places]
    assert abs(np.mean(values)) < 1 and 0.5 < np.std(values) < 2


def test_a_talker_who_is_found_twice_fails(taped, observed):
    assert statistic(observed, taped.truth, taped.sources[0] + 0.001, taped.sources) == 0


def test_a_talker_fails_between_walls_that_are_elsewhere(taped, observed):
    shift = np.array([0.31, 0.22, 0.26])
    room = replace(taped.room, size=taped.room.size + 2.3 * shift)
    wrong = replace(taped.truth, room=room, mics=taped.truth.mics + shift)
    assert statistic(observed, wrong, taped.sources[0] + shift) < CRITICAL_VALUE


def test_a_talker_with_no_echoes_fails(taped):
    direct = record(taped.dry, taped.room, taped.sources, taped.truth.mics, taped.fs, order=0)
    heard = Observations.of(np.float32(direct))
    assert statistic(heard, taped.truth, taped.sources[0]) < CRITICAL_VALUE

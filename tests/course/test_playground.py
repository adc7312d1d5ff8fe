"""The playground's state, its refusals, and the Python that it writes."""

import numpy as np
import pytest
from bs4 import BeautifulSoup

from sparseroom.course.playground import Settings, panel, playground
from sparseroom.course.playground.settings import seated
from sparseroom.course.playground.trial import outcome, script
from sparseroom.errors import InputError

EIGHT = [[0.3 * n + 0.1, 0.4 + n % 3, 1.4] for n in range(8)]


def soup(markup):
    return BeautifulSoup(markup, "html.parser")


def assert_code_gives_the_table(code, markup):
    shown = np.array(
        [[float(cell.text) for cell in row("td")[2:4]] for row in soup(markup).select("tbody tr")]
    )
    names = {}
    exec(code, names)
    np.testing.assert_allclose(shown.T, [names["scores"].sir, names["scores"].sdr], atol=0.051)


@pytest.fixture
def trials(monkeypatch):
    """The settings that a panel runs, noted in place of being run."""
    noted = []
    monkeypatch.setattr(panel, "outcome", lambda settings: noted.append(settings) or "done")
    return noted


def test_the_python_reproduces_the_scores_after_every_control_has_moved(trials):
    live = playground()
    moves = {
        "length": 3.5, "width": 2.5, "height": 2.6, "rt60": 0.1 + 0.2, "snr": 15, "mismatch": 0.2,
        "seed": 4, "method": "mfocuss", "structure": "bins", "block_size": 3, "sparsity": 1,
        "p": 0.6, "lam": 0.0316227,
    }  # fmt: skip
    assert set(moves) == set(live.inputs)
    for name, value in moves.items():
        live.inputs[name].value = value
    live.plan.value = {"mics": EIGHT[:3], "talkers": seated(2)}
    assert len(trials) == len(moves) + 2
    code = soup(live.code.value).text
    assert "(3.5, 2.5, 2.6), 0.3)" in code and "lam=0.0316," in code and "sparsity" not in code
    assert_code_gives_the_table(code, outcome(trials[-1])[1].text)


def test_the_python_reproduces_the_scores_of_auto():
    settings = Settings(method="auto", talkers=seated(2), snr=30)
    assert_code_gives_the_table(script(settings), outcome(settings)[1].text)


def test_a_preset_sets_every_control_and_runs_once(trials):
    other = Settings(method="omp", structure="harmonic", snr=5).changed(length=5.0)
    live = playground({"first": Settings(), "other": other})
    live.menu.value = "other"
    assert trials == [Settings(), other]
    assert all(widget.value == getattr(other, name) for name, widget in live.inputs.items())
    assert {name for name, widget in live.inputs.items() if widget.disabled} == {"block_size", "p"}
    assert live.plan.size == [5, 3, 3] and live.plan.value["mics"] == other.mics


def test_the_layout_stays_inside_a_shrinking_room_with_a_cell_for_each_talker():
    wide = Settings().changed(length=5.0, width=5.0)
    crowded = wide.changed(talkers=wide.cells[-6:].tolist(), mics=[[4.95, 4.95, 1.4]])
    small = crowded.changed(length=2.0, width=2.0)
    assert small.mics == [[1.98, 1.98, 1.4]]
    assert len({*map(tuple, small.talkers)} & {*map(tuple, small.cells)}) == 6


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"length": 5.0, "rt60": 0.05}, "raise RT60 to 0.1 s, or make the room smaller"),
        ({"mics": EIGHT[:1]}, "one microphone"),
        ({"mics": [EIGHT[0], EIGHT[0]]}, "same place"),
        ({"mics": [EIGHT[0], *seated(1)]}, "on top of"),
        ({"method": "tmsbl", "structure": "bins"}, "correlation in time"),
        ({"method": "bsbl", "structure": "bins", "mics": EIGHT, "block_size": 16}, "too heavy"),
    ],
)
def test_an_impossible_or_heavy_setting_is_refused_with_its_reason(changes, reason):
    with pytest.raises(InputError, match=reason):
        outcome(Settings().changed(**changes))


def test_a_result_with_no_voice_in_it_is_still_shown():
    summary, *_ = outcome(Settings(method="omp", lam=1.0, talkers=seated(1), mics=EIGHT[:2]))
    assert summary.startswith("OMP: mean SIR")


def test_the_top_of_lambda_says_why_nothing_is_heard():
    notes = [part for part in outcome(Settings(lam=1.0)) if str(part).startswith("Note")]
    assert len(notes) == 1 and "no voice came out" in notes[0] and "lower λ" in notes[0]


def edit(live, kind, index, point):
    """An edit from a browser that still shows the 3 m cube."""
    edits = [{"kind": kind, "index": index, "point": point}]
    live.plan._handle_custom_msg({"edits": edits, "size": [3, 3, 3], "sender": "a"}, [])


def test_an_edit_of_an_outdated_plan_is_made_in_the_room_of_the_moment(trials):
    live = playground()
    live.inputs["length"].value = 2.0
    shrunk = live.value
    edit(live, "mics", 0, [2.85, 1.0, 1.4])
    assert live.value == shrunk.changed(mics=[[1.9, 1.0, 1.4], *shrunk.mics[1:]])
    x, y, z = shrunk.talkers[1]
    edit(live, "talkers", 0, [1.5 * x, y, z])  # which is now another talker's cell
    assert live.value.talkers[1:] == shrunk.talkers[1:]
    assert np.linalg.norm(np.subtract(*live.value.talkers[:2])) == 0.5


def test_an_outdated_edit_that_can_no_longer_be_made_changes_nothing(trials):
    live = playground({"full": Settings(mics=EIGHT, talkers=seated(1))})
    edit(live, "talkers", 2, [0.25, 0.25, 1.4])
    edit(live, "talkers", 0, None)
    edit(live, "mics", None, [1.0, 1.0, 1.4])
    assert len(trials) == 1

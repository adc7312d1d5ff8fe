"""The playground's controls, joined to one ``Settings`` value."""

from collections.abc import Mapping
from typing import Any

import ipywidgets
import traitlets

from sparseroom.course.controls import Choice, Control, Slider
from sparseroom.course.explorer import is_static, live_view, static_explorer
from sparseroom.course.floor_plan import FloorPlan
from sparseroom.course.playground.settings import OPTIONS, Settings, centred, seated
from sparseroom.course.playground.trial import MOST_MICS, VOICES, outcome, script
from sparseroom.course.presets import preset_menu
from sparseroom.course.source import highlighted
from sparseroom.display import Html
from sparseroom.display.markup import captioned
from sparseroom.experiments.scenes import CELL
from sparseroom.solvers import SOLVERS

PRESETS = {
    "Three talkers, L1L2": Settings(),
    "Three talkers, auto": Settings(method="auto"),
    "Compact array": Settings(mics=centred("compact")),
    "Five talkers, OMP": Settings(talkers=seated(5), method="omp"),
    "A long, noisy room": Settings(snr=10, mismatch=0.25).changed(length=5.0, rt60=0.4),
}

SIDES = [2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0]  # whole numbers of cells
GROUPS: dict[str, dict[str, Control]] = {
    "Method": {
        "method": Choice("Solver", ["auto", *SOLVERS]),
        "structure": Choice("Structure", ["frames", "bins", "harmonic"]),
        "block_size": Slider("Block size", [1, 16]),
        "sparsity": Slider("Sparsity K", [1, 4]),
        "p": Slider("p", [0.1, 2.0]),
        "lam": Slider("λ", [1e-4, 1.0], log=True),
    },
    "Room": {
        "length": Slider("Length (m)", SIDES, between=False),
        "width": Slider("Width (m)", SIDES, between=False),
        "height": Slider("Height (m)", [2.0, 4.0]),
        "rt60": Slider("RT60 (s)", [0.05, 0.5]),
    },
    "Recording": {
        "snr": Slider("SNR (dB)", [0, 60]),
        "mismatch": Slider("Absorption error", [0.0, 0.5]),
        "seed": Slider("Seed", [0, 20]),
    },
}
CAPTION = "The scores, the voices, where the talkers were placed, and the spectrograms."
PYTHON_BUTTON = "Python for this setting"


def playground(presets: Mapping[str, Settings] = PRESETS) -> Html | ipywidgets.Widget:
    """Every control at once. The static site offers the presets, of which the first opens."""
    if not is_static():
        return Panel(presets)

    def of_preset(preset: str) -> tuple:
        code = highlighted(script(presets[preset]))
        folded = f"<details><summary>{PYTHON_BUTTON}</summary>{code}</details>"
        return *outcome(presets[preset]), Html(folded)

    frames = static_explorer(of_preset, {"preset": Choice("Preset", list(presets))}, alt="")
    return captioned(frames.text, CAPTION, "fig-playground")


class Panel(ipywidgets.VBox, ipywidgets.ValueWidget):
    """The live playground. However many controls a change moves, ``value`` changes once."""

    value = traitlets.Instance(Settings)

    def __init__(self, presets: Mapping[str, Settings]) -> None:
        super().__init__(value=next(iter(presets.values())))
        self.menu = preset_menu("Preset", presets, self)
        self.plan = FloorPlan(cell=CELL, most={"mics": MOST_MICS, "talkers": len(VOICES)})
        self.inputs = {name: c.widget() for group in GROUPS.values() for name, c in group.items()}
        self.code = ipywidgets.HTML().add_class("playground-code")
        self._following = False
        self._follow()
        self.observe(self._follow, "value")  # before the view, which is slow
        self.view = live_view(outcome, {"settings": self}, alt="", caption=CAPTION)

        self.plan.observe(lambda change: self._change(**change.new), "value")
        for name, widget in self.inputs.items():
            widget.observe(lambda change, name=name: self._change(**{name: change.new}), "value")
        self.children = self._arrange()

    def _change(self, **changes: Any) -> None:
        if not self._following:
            # A slider's steps leave rounding errors, which would litter the Python.
            tidy = {k: float(f"{v:.3g}") if isinstance(v, float) else v for k, v in changes.items()}
            self.value = self.value.changed(**tidy)

    def _follow(self, _change: object = None) -> None:
        """Make the controls and the code agree with ``value``."""
        settings = self.value
        self._following = True
        try:
            for name, widget in self.inputs.items():
                widget.value = getattr(settings, name)
                widget.disabled = name in OPTIONS and name not in settings.options
            with self.plan.hold_sync():
                self.plan.size, self.plan.cells = list(settings.size), settings.cells.tolist()
                self.plan.value = {"mics": settings.mics, "talkers": settings.talkers}
        finally:
            self._following = False
        self.code.value = highlighted(script(settings))

    def _arrange(self) -> list[ipywidgets.Widget]:
        for widget in (self.menu, *self.inputs.values()):
            widget.style.description_width, widget.layout.width = "9em", "auto"
        column: list[ipywidgets.Widget] = [self.menu, self.plan]
        for title, group in GROUPS.items():
            column += [ipywidgets.HTML(f"<b>{title}</b>"), *(self.inputs[name] for name in group)]
        button = ipywidgets.ToggleButton(description=PYTHON_BUTTON, layout={"width": "14em"})
        ipywidgets.dlink(
            (button, "value"), (self.code.layout, "display"), lambda on: None if on else "none"
        )
        sides = [
            ipywidgets.VBox(column, layout={"flex": "0 1 360px"}),
            ipywidgets.VBox([button, self.code, self.view], layout={"flex": "1 1 420px"}),
        ]
        return [ipywidgets.Box(sides, layout={"flex_flow": "row wrap", "grid_gap": "0 1em"})]

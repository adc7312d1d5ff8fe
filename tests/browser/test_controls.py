"""The playground's controls in a real JupyterLab, where the reader does not wait for the kernel."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

# The trial is replaced by one that reports its settings, and lasts for as long as a file exists.
PANEL = """
import os, time
from sparseroom.course.playground import panel

def outcome(settings):
    s = settings
    while os.path.exists("busy"):
        time.sleep(0.02)
    return (
        f"length {s.length}, λ {s.lam}, block {s.block_size}, {len(s.talkers)} talkers, "
        f"first at {s.talkers[0][:2]}, microphone at {[round(x, 1) for x in s.mics[0][:2]]}"
    )

panel.outcome = outcome
panel.playground()
"""


def drag(page, marker, across, up):
    """Drag a marker to these shares of the room's length and width."""
    marker.hover()
    walls = page.locator(".floor-plan rect").bounding_box()
    page.mouse.down()
    left, top = walls["x"] + walls["width"] * across, walls["y"] + walls["height"] * (1 - up)
    page.mouse.move(left, top, steps=3)
    page.mouse.up()


def test_no_change_is_lost_whether_typed_or_made_while_the_kernel_works(page, lab, run_code):
    run_code(PANEL)
    view, menu = page.locator(".explorer-view"), page.get_by_label("Preset")
    mic, talker = (page.locator(f".floor-plan .{kind}").first for kind in ("microphone", "talker"))
    length = page.get_by_role("textbox", name="Length (m)")

    def type_in(box, text):
        box.fill(text)
        box.press("Enter")

    def readout(label):
        name = page.locator("label").get_by_text(label, exact=True)
        return page.locator(".widget-slider", has=name).locator(".widget-readout")

    @contextmanager
    def busy(seed):
        (lab.folder / "busy").touch()
        type_in(readout("Seed"), seed)
        expect(page.get_by_text("Working…")).to_be_visible()
        yield
        (lab.folder / "busy").unlink()

    with busy(seed="1"):
        type_in(length, "2.1")
        drag(page, mic, 0.9, 0.5)
    expect(view).to_contain_text("length 2.0")
    expect(view).to_contain_text("microphone at [1.8, 1.5]")
    expect(length).to_have_value("2")
    expect(mic).to_have_accessible_name(re.compile(r"at 1\.(79|80|81),"))
    expect(menu).to_have_value("your own")

    menu.select_option("Three talkers, L1L2")
    expect(view).to_contain_text("length 3.0")
    expect(length).to_have_value("3")
    with busy(seed="2"):
        menu.select_option("Five talkers, OMP")
        drag(page, talker, 0.08, 0.08)
        for _ in range(3):
            talker.press("ArrowRight")
    expect(view).to_contain_text("5 talkers, first at [1.75, 0.25]")
    expect(page.locator(".floor-plan .talker")).to_have_count(5)
    expect(menu).to_have_value("your own")

    type_in(readout("λ"), "0.2")
    type_in(readout("Block size"), "8")
    expect(view).to_contain_text("λ 0.2, block 8")

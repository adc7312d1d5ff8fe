"""The reader's notebooks and their live widgets, in a real JupyterLab."""

import re
from functools import partial
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

CHAPTERS = Path(__file__).parents[2] / "book/chapters"
PLAYGROUND = CHAPTERS.parent / "appendices/playground.ipynb"
SOURCES = "(view, tag) => [...view.querySelectorAll(tag)].map((element) => element.src).join()"

SHOWN_OF_MARKDOWN = """async (texts) => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const rendermime = notebook.rendermime.clone({latexTypesetter: {typeset() {}}});
    return Promise.all(texts.map(async (text) => {
        const renderer = rendermime.createRenderer("text/markdown");
        await renderer.renderModel(rendermime.createModel({data: {"text/markdown": text}}));
        return document.body.appendChild(renderer.node).innerText.trim();
    }));
}"""

EDITOR = """
from sparseroom.acoustics.room import Room
from sparseroom.course import edit_layout
from sparseroom.display import plot_room
from sparseroom.errors import InputError

room = Room((4, 3, 3), 0.4)

def describe(mics, talkers):
    if len(mics) < 2:
        raise InputError("one microphone is too few")
    text = f"mics {mics.round(1).tolist()} talkers {talkers.tolist()}"
    return plot_room(room, mics=mics, talkers=talkers), text

talkers = [[0.25, 2.75, 1.4], [3.25, 0.25, 1.4]]
presets = {
    "wide": ([[1, 1, 1.2], [3, 2, 1.2]], talkers),
    "close": ([[2, 1, 1.2], [2.2, 1, 1.2]], talkers),
}
edit_layout(describe, room, presets, cell=0.5, alt="The floor plan.")
"""


def drag_to(page, size, marker, x, y):
    """Drag a marker to (x, y) metres, on the plan of a room of this size."""
    marker.hover()
    walls = page.locator(".floor-plan rect").bounding_box()
    page.mouse.down()
    left = walls["x"] + walls["width"] * x / size[0]
    top = walls["y"] + walls["height"] * (1 - y / size[1])
    page.mouse.move(left, top, steps=5)
    page.mouse.up()


@pytest.fixture
def run_for_reader(run_in_lab, for_reader, tmp_path):
    """Runs the reader's notebook of a source file."""

    def run(source):
        nbformat.write(for_reader(source), tmp_path / source.name)
        run_in_lab(tmp_path / source.name)

    return run


def move_a_slider(page):
    explorer = page.locator(".jp-OutputArea-output:has(.noUi-handle):has(audio):has(img)").first
    view, handle = explorer.locator(".explorer-view"), explorer.locator(".noUi-handle").first
    before = {tag: view.evaluate(SOURCES, tag) for tag in ("img", "audio")}
    at_least = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemin")
    handle.press("ArrowRight" if at_least else "ArrowLeft")
    for tag, old in before.items():
        page.wait_for_function(
            f"([view, tag, old]) => ![old, ''].includes(({SOURCES})(view, tag))",
            arg=[view.element_handle(), tag, old],
        )


def open_a_solution(page):
    expect(page.locator(".jp-Cell:has(summary:has-text('Solution')) ~ .jp-CodeCell")).to_have_count(
        0
    )
    solution = page.locator("details:has(summary:has-text('Solution')):has(pre)").first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()


def follow_links(page):
    marked = page.locator(".jp-Cell.jp-mod-active:visible")
    for _ in range(2):  # a link must work again, though the page's address does not change
        page.get_by_role("link", name="Cherry, 1953").first.click()
        expect(marked.filter(has_text="recognition of speech")).to_be_in_viewport()
    page.get_by_role("link", name="the figure").first.click()
    expect(marked.locator("figure")).to_be_in_viewport()
    page.get_by_role("link", name="pseudo-inverse").first.click()
    expect(marked.get_by_role("heading", name="Least squares")).to_be_in_viewport()


def test_the_first_chapter_as_a_reader_meets_it(page, lab, chapters, for_reader, run_for_reader):
    """One test, because the chapter is slow to run."""
    (lab.folder.parent / "appendices").mkdir()
    primer = for_reader(CHAPTERS.parent / "appendices/primer.ipynb")
    nbformat.write(primer, lab.folder.parent / "appendices/primer.ipynb")
    run_for_reader(chapters[0])
    definition = page.locator("blockquote", has_text="Definition 1.1")
    expect(definition.locator("mjx-container")).to_be_visible()
    expect(page.locator("mjx-merror")).to_have_count(0)
    move_a_slider(page)
    open_a_solution(page)
    follow_links(page)


def test_jupyterlab_closes_every_solution_of_every_chapter(page, run_code, chapters, for_reader):
    """By its own parser, but with no formula typeset, which would take long."""
    run_code("pass")
    for chapter in chapters:
        texts = [cell.source for cell in for_reader(chapter).cells if "<details>" in cell.source]
        shown = page.evaluate(SHOWN_OF_MARKDOWN, texts)
        exercises = range(1, chapter.read_text("utf-8").count("{exercise}") + 1)
        assert shown == [f"Solution to Exercise {int(chapter.name[:2])}.{n}" for n in exercises]


def test_the_layout_editor_follows_pointer_and_keyboard(page, run_code):
    run_code(EDITOR)
    view = page.locator(".explorer-view")
    mics, talkers = page.locator(".floor-plan .microphone"), page.locator(".floor-plan .talker")
    figure = view.locator("img").get_attribute("src")

    drag = partial(drag_to, page, (4, 3))
    drag(mics.first, 2.0, 1.5)
    expect(view).to_contain_text("mics [[2.0, 1.5, 1.2], [3.0, 2.0, 1.2]]")
    assert view.locator("img").get_attribute("src") != figure

    drag(talkers.first, 1.35, 0.6)
    expect(view).to_contain_text("talkers [[1.25, 0.75, 1.4], ")
    talkers.first.press("ArrowUp")
    expect(view).to_contain_text("talkers [[1.25, 1.25, 1.4], ")
    drag(talkers.first, 3.35, 0.25)  # that cell is taken, so the next one is used
    expect(view).to_contain_text("talkers [[3.75, 0.25, 1.4], [3.25, 0.25, 1.4]]")
    talkers.first.press("Delete")
    expect(view).to_contain_text("talkers [[3.25, 0.25, 1.4]]")
    expect(page.get_by_role("button", name="Remove talker")).to_be_disabled()
    page.get_by_role("button", name="Add talker").click()
    expect(view).to_contain_text("talkers [[3.25, 0.25, 1.4], [")

    page.get_by_role("button", name="Remove microphone").click()
    expect(view).to_contain_text("one microphone is too few")
    page.get_by_role("button", name="Add microphone").click()
    expect(view).to_contain_text("mics [[2.0, 1.5, 1.2], [")

    page.get_by_label("Layout").select_option("close")
    expect(view).to_contain_text("mics [[2.0, 1.0, 1.2], [2.2, 1.0, 1.2]]")
    expect(mics.last).to_have_accessible_name("microphone 2 at 2.20, 1.00 metres")


def test_dragging_a_microphone_in_the_playground_changes_the_scores(page, run_for_reader):
    run_for_reader(PLAYGROUND)
    view, code = page.locator(".explorer-view"), page.locator(".playground-code")
    first_sir = view.locator("tbody tr").first.locator("td").nth(2)
    expect(view.locator("audio")).to_have_count(4)
    before = view.locator("tbody").text_content()
    expect(view.locator("tbody")).to_have_text(before)

    drag_to(page, (3, 3), page.locator(".floor-plan .microphone").first, 0.9, 0.8)
    expect(view.locator("tbody")).not_to_have_text(before)
    assert float(first_sir.inner_text()) > 0

    expect(code).to_be_hidden()
    page.get_by_role("button", name="Python for this setting").click()
    expect(code).to_be_visible()
    expect(code).to_contain_text(re.compile(r"mics = \[\s+\[0\.(89|9|91), 0\.(79|8|81), 1\.4\]"))

    page.get_by_label("Preset").select_option("A long, noisy room")
    expect(page.locator(".floor-plan")).to_have_accessible_name("Floor plan, 5 by 3 metres")
    page.get_by_label("Structure").select_option("bins")
    page.get_by_label("Solver").select_option("tmsbl")
    expect(view.get_by_role("alert")).to_contain_text("This setting cannot be used: tmsbl")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

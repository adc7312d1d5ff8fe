"""What every chapter must have, and what no notebook may."""

import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup

HIDING_TAGS = {"remove-cell", "remove-input", "hide-cell", "hide-input"}


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


@pytest.fixture
def article(built):
    def parse(source):
        return BeautifulSoup(built(source).read_bytes(), "html.parser").select_one("article")

    return parse


def test_no_outputs_are_stored(notebook):
    assert not [
        cell.source for cell in code_cells(notebook) if cell.outputs or cell.execution_count
    ]


def test_visible_cells_are_short(chapter):
    cells = code_cells(chapter)
    visible = [cell.source for cell in cells if not HIDING_TAGS & {*cell.metadata.get("tags", [])}]
    assert not [source for source in visible if len(source.splitlines()) > 30]


def test_cells_hidden_on_the_site_are_folded_in_jupyterlab(chapter):
    in_solution = False
    for cell in nbformat.read(chapter, as_version=4).cells:
        if cell.cell_type == "markdown":
            for gate in re.findall(r"\{solution-(start|end)\}", cell.source):
                in_solution = gate == "start"
        elif in_solution or HIDING_TAGS & {*cell.metadata.get("tags", [])}:
            assert cell.metadata.get("jupyter", {}).get("source_hidden"), cell.source


def test_there_are_two_thousand_words_of_prose(chapter, article):
    page = article(chapter)
    for element in page.select(".cell, .math, pre"):
        element.extract()
    assert len(re.findall(r"[^\W\d_][\w’'-]*", page.get_text(" "))) >= 2000


def test_three_exercises_each_have_a_collapsed_solution(chapter, article):
    page = article(chapter)
    exercises = page.select("div.exercise")
    assert len(exercises) >= 3
    assert page.select("div.exercise + div.solution") == page.select("div.solution")
    assert len(page.select("div.solution")) == len(exercises)
    assert not page.select("div.solution:not(.dropdown)")


def test_there_is_an_explorer(chapter, article):
    assert article(chapter).select(".explorer template")


def test_each_explorer_links_to_how_to_run_it(notebook, article):
    for explorer in article(notebook).select(".explorer"):
        assert explorer.find_parent(class_="cell").select('a[href$="run.html"]')


def test_no_table_is_headed_by_a_name_from_the_code(notebook, article):
    headings = [heading.get_text() for heading in article(notebook).select(".results th")]
    assert not [heading for heading in headings if re.search(r"[a-z]_[a-z]", heading)]


def test_every_figure_has_alt_text(notebook, article):
    for image in article(notebook).find_all("img"):
        # Sphinx's stand-in for missing alt text is the file's name: one word.
        assert len(image.get("alt", "").split()) >= 4, f"use show(figure, alt=...): {image}"


def test_every_figure_has_a_number_and_a_caption(notebook, article):
    for image in article(notebook).find_all("img"):
        figure = image.find_parent("figure")
        assert figure, f"give it a caption, with show(..., caption=...): {image['alt']}"
        assert figure.select_one("figcaption .caption-number")
        assert len(figure.select_one("figcaption .caption-text").get_text().split()) >= 4


def test_all_numbers_follow_the_file_name(chapter, article):
    page, number = article(chapter), int(chapter.name[:2])
    for selector in ("h1 .section-number", "h2 .section-number", ".caption-number", ".eqno"):
        for label in page.select(selector):
            assert re.search(r"\d+", label.get_text())[0] == str(number), label


def test_something_is_set_off_to_revise_from(chapter, article):
    assert len(article(chapter).select("div.proof > .admonition-title .caption-number")) >= 2


def test_there_is_further_reading(chapter, article):
    links = article(chapter).select('#further-reading a[href*="bibliography"]')
    assert len({link["href"] for link in links}) >= 4


def test_no_output_is_lost_on_the_site(notebook, article):
    page = article(notebook)
    assert not page.select('script[type*="jupyter.widget"]'), "a widget needs a kernel"
    for output in page.select(".output.text_plain"):
        assert not re.search(r"<Figure size|<matplotlib\.|Html\(\)", output.get_text())


def test_media_are_files_of_the_site(notebook, article, built):
    for element in article(notebook).find_all(["img", "audio"]):
        assert not element["src"].startswith("data:")
        assert (built(notebook).parent / element["src"]).is_file()


def test_the_players_script_and_style_are_not_repeated_in_a_page(notebook, built):
    page = built(notebook).read_text("utf-8")
    assert "customElements" not in page and ".mt-desk" not in page
    assert page.count("_static/player.js") == page.count("_static/player.css") == 1


def test_memory_fits_in_binder(notebook, site, built):
    costs = json.loads((site.parent / "costs.json").read_text())
    name = built(notebook).relative_to(site).with_suffix("").as_posix()
    assert 0 < costs[name]["megabytes"] < 800


def test_the_site_is_under_150_megabytes(site):
    assert sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) < 150e6

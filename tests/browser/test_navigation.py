"""Getting about the built site: solutions, citations, search, the keyboard and small figures."""

import pytest
from playwright.sync_api import expect

CHAPTER = "book/chapters/09_greedy.html"
BACKGROUND = "(element) => getComputedStyle(element).backgroundColor"


@pytest.fixture
def visit(page, site):
    def go(address):
        page.goto(f"{site.as_uri()}/{address}")
        page.evaluate("window.MathJax?.startup?.promise")

    return go


def reach_the_explorer_by_keyboard(page):
    for key in ("Tab", "Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator(".explorer").first.locator(":focus")).to_have_count(1)
    assert page.locator("mjx-container").count() > 100
    assert page.locator("mjx-container[tabindex='0']:not(.scrolls)").count() == 0


def enlarge_a_figure(page):
    figure = page.locator("figure:has(img.picture)").first
    picture, enlarged = figure.locator("img").first, page.locator("dialog.enlarged img")
    for handle in (picture, figure.get_by_role("button", name="Enlarge")):
        handle.click()
        expect(enlarged).to_have_attribute("alt", picture.get_attribute("alt"))
        enlarged.evaluate("(image) => image.decode()")
        assert enlarged.bounding_box()["width"] > 2 * picture.bounding_box()["width"]
        page.get_by_role("button", name="Close").click()
        expect(enlarged).to_have_count(0)


def open_a_solution_by_its_title(page):
    solution, address = page.locator("div.solution").first, page.url
    expect(solution).to_contain_class("toggle-hidden")
    assert solution.locator(".admonition-title a").count() == 0
    solution.locator(".admonition-title").click()
    expect(solution).not_to_contain_class("toggle-hidden")
    assert page.url == address


def follow_a_citation(page):
    page.locator('#further-reading a[href*="bibliography"]').first.click()
    cited, other = page.locator(".citation:target"), page.locator(".citation:not(:target)").first
    expect(cited).to_be_in_viewport()
    assert cited.evaluate(BACKGROUND) != other.evaluate(BACKGROUND)


def test_a_reader_gets_about_a_chapter_on_a_phone(page, visit):
    """One visit, since a chapter takes seconds to typeset."""
    page.set_viewport_size({"width": 390, "height": 700})
    visit(CHAPTER)
    reach_the_explorer_by_keyboard(page)
    enlarge_a_figure(page)
    open_a_solution_by_its_title(page)
    follow_a_citation(page)


def test_search_shows_typeset_excerpts_and_lands_at_the_section(page, visit):
    visit("search.html?q=exact+recovery+conditions")
    results = page.locator("ul.search")
    expect(results.locator("mjx-container").first).to_be_visible()
    assert "\\" not in results.inner_text()
    expect(results.locator("mark").first).to_be_visible()
    results.get_by_role("link").first.click()
    page.wait_for_url(f"**/{CHAPTER}#the-exact-recovery-condition")
    page.evaluate("window.MathJax?.startup?.promise")
    expect(page.locator("#the-exact-recovery-condition > h2")).to_be_in_viewport()


def test_search_finds_a_function_and_a_heading_and_no_more(page, visit):
    visit("search.html?q=zzyzx")
    expect(page.locator(".search-summary")).to_contain_text("words: 0")
    for query, title in [("play_result", "display.play_result"), ("windows", "On Windows")]:
        page.evaluate("(query) => (Search.output.replaceChildren(), Search.query(query))", query)
        assert any(found.endswith(title) for found in page.locator("ul.search a").all_inner_texts())

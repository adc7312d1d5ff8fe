"""The site's download button, through file://."""

from pathlib import Path

import nbformat

BOOK = Path(__file__).parents[2] / "book"


def download(page, address):
    page.goto(address.as_uri())
    page.get_by_role("button", name="Download this page").click()
    with page.expect_download() as event:
        page.locator(".btn-download-source-button").click()
    return event.value


def test_a_chapter_downloads_as_the_readers_notebook(page, built, for_reader):
    chapter = BOOK / "chapters/10_convex.ipynb"
    file = download(page, built(chapter))
    assert file.suggested_filename == chapter.name
    assert nbformat.read(file.path(), as_version=4) == for_reader(chapter)


def test_a_page_of_prose_downloads_as_its_markdown(page, built):
    source = BOOK / "appendices/notation.md"
    assert download(page, built(source)).path().read_bytes() == source.read_bytes()

import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from sparseroom import speech

FOLDER = Path(speech.__file__).parent
MANIFEST = json.loads((FOLDER / "manifest.json").read_text("utf-8"))
SOURCE = Path(__file__).parents[2] / "book/appendices/credits.md"
PAGE = SOURCE.read_text("utf-8")


def test_the_manifest_accounts_for_every_shipped_file():
    shipped = {path for path in FOLDER.rglob("*.*") if path.suffix not in (".py", ".pyc")}
    listed = {"manifest.json", *MANIFEST, *(entry["licence_file"] for entry in MANIFEST.values())}
    assert shipped == {FOLDER / name for name in listed}


@pytest.mark.parametrize("name", speech.names())
def test_the_book_credits_each_talker(name):
    entry = MANIFEST[f"{name}.flac"]
    (row,) = (line for line in PAGE.splitlines() if line.startswith(f"| `{name}`"))
    for fact in entry["credit"], entry["package"], Path(entry["licence_file"]).name:
        assert fact in row
    assert entry["licence"].rstrip("+").replace("-", " ") in row.replace("-", " ")
    assert (name in PAGE.partition("share-alike:")[2]) == ("-SA-" in entry["licence"])


@pytest.mark.parametrize("name", speech.names())
def test_an_attribution_has_the_licences_address_or_its_notice(name):
    entry, text = MANIFEST[f"{name}.flac"], speech.attribution([name])
    (row,) = (line for line in PAGE.splitlines() if line.startswith(f"| `{name}`"))
    addresses = re.findall(r"https://creativecommons[^)]*", row)
    assert (addresses or [(FOLDER / entry["licence_file"]).read_text("utf-8")])[0] in text
    assert ("shared alike" in text) == ("-SA-" in entry["licence"])


def test_the_site_carries_every_notice(built):
    page = built(SOURCE)
    links = BeautifulSoup(page.read_bytes(), "html.parser").select("article a[href$='.txt']")
    carried = {(page.parent / link["href"]).read_bytes() for link in links}
    assert carried == {notice.read_bytes() for notice in FOLDER.parent.glob("*/licences/*.txt")}

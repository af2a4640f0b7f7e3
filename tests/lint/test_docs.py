"""The manual stays short, and whatever points into it finds its target."""

import re

import pytest

from tests.layers import LAYERS
from tests.manual import DOCS, PAGES
from tests.paths import ROOT

LINKING = [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("examples/**/*.md")]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", LINKING, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_anchors_and_pictures_exist(page):
    assert broken_links(page) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "## 1. A `b`, c?\n```sh\n# code\n```\n"
        "[x](#1-a-b-c) [x](a.md#code) ![x](b.svg) [`x`](b.md) [x](a.md) `f[0](1)`\n"
    )
    assert broken_links(page) == ["a.md#code", "b.svg", "b.md"]


def test_the_pages_that_the_source_names_exist():
    named = {
        name
        for folder in [*LAYERS, "tests", "examples", "docs/man"]
        for path in (ROOT / folder).rglob("*")
        if path.is_file()
        for name in re.findall(r"(?<![\w/])docs/[\w-]+\.md", path.read_text(errors="replace"))
    }
    assert "docs/schemes.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in DOCS if f"(docs/{page.name}" not in readme] == []


def test_the_manual_is_short():
    assert len(DOCS) <= 19
    assert sum(len(page.read_text().split()) for page in DOCS) <= 22_000

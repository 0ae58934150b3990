"""The manual's pages, and their links and tables as a Markdown parser reads them."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/**/*.md"))]


def text_of(*pages):
    return "\n".join((ROOT / page).read_text(encoding="utf-8") for page in pages)


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def _plain(inline):
    return "".join(child.content for child in inline.children)


def links_of(page):
    children = (child for token in tokens_of(page) for child in token.children or ())
    return [link for child in children if (link := child.attrGet("href") or child.attrGet("src"))]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    titles = (_plain(tokens[at + 1]) for at, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def rows_of(page, first_header):
    """The rows of every table whose first column has this header."""
    tables, inside = [], False
    for token in tokens_of(page):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append([])
        elif token.type == "inline" and inside:
            tables[-1][-1].append(_plain(token))
        inside = token.type in ("th_open", "td_open")
    rows = [row for header, *body in tables if header[0] == first_header for row in body]
    assert rows, f"{page} has no table headed '{first_header}'."
    return rows

"""A search or a trip as one HTML file that loads nothing and runs nothing. It is made to be given to someone else."""

import base64
import hashlib
import re
from collections.abc import Sequence
from datetime import datetime
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from backend.domain.address import is_web_address
from backend.domain.result import Result
from backend.features.export.documents import search_document, trip_document
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.plan import Plan

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
POLICY = f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; form-action 'none'"
# How an assumption says that it came from the owner's profile, which is not the reader's business.
_FROM_PROFILE = re.compile(r", your (?:home|usual party|passport|currency)\b")
_CHANGES = re.compile(r"^\*\*Changed:\*\* .*$", re.MULTILINE)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return is_web_address(url)


def web_page(answer: Result | Plan, now: datetime) -> str:
    """It holds no id of the run, its session or its owner, and nothing of the conversation that led to it."""
    if isinstance(answer, Plan):
        title, document = answer.title, _CHANGES.sub("", trip_document(answer, now))
    else:
        alone = answer.but(answer=None, changes=()).explained(answer.why) if answer.follow_up else answer
        title, document = answer.query, search_document(alone, now)
    document = _FROM_PROFILE.sub("", document.replace(f" Run {answer.run_id}.", ""))
    markdown = _Markdown("commonmark", {"html": False}).enable("table")
    markdown.add_render_rule("image", _picture_as_link)
    tokens = markdown.parse(document)
    _label_cells(tokens)
    return framed(plain(title), markdown.renderer.render(tokens, markdown.options, {}))


def framed(title: str, body: str) -> str:
    """`body` is HTML."""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="referrer" content="no-referrer">\n<meta name="robots" content="noindex">\n'
        f"<title>{escape(title)} · Vouch</title>\n<style>{STYLE}</style>\n</head>\n"
        f"<body>\n<main>\n{body}</main>\n</body>\n</html>\n"
    )


def _picture_as_link(renderer: RendererHTML, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Showing it would tell its host who is reading."""
    picture = tokens[index]
    name = "".join(part.content for part in picture.children or ())
    return f'<a href="{escape(str(picture.attrs["src"]))}">Picture: {escape(name)}</a>'


def _label_cells(tokens: Sequence[Token]) -> None:
    """Gives each cell its column's heading, which a narrow screen shows in place of the heading row."""
    headings: list[str] = []
    column = 0
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            headings, column = [], 0
        elif token.type == "th_open":
            headings.append(tokens[index + 1].content)
        elif token.type == "td_open":
            token.attrSet("data-heading", headings[column % len(headings)])
            column += 1

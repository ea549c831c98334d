"""Pages with nothing to offer: a challenge, a refusal, a notice in place of the shop, or a search that found nothing."""

import re
from typing import cast

from backend.pages.document import Document, Element
from backend.pages.facts import withholds_price
from backend.pages.layout import TITLE_PARTS, Layout
from backend.pages.stock import signs_in
from backend.pages.values import Notice, Wall
from backend.pages.words import pattern_of, phrases, words_of

# A wall says little. A longer page that mentions these words is about something else.
MAX_WALL_TEXT = 1500
MAX_WIDGET_TEXT = 300
MAX_NOTICE_TEXT = 600
WIDGETS = ("captcha", "cf-turnstile", "cf-challenge", "challenge-form", "cf-chl")
WALLS: tuple[Wall, ...] = ("rate_limited", "captcha", "blocked")
NO_RESULTS = re.compile(
    r"(?<![\d.,])0\s(?:results|products|items found|matches|treffer|ergebnisse|résultats?|resultados|risultati)\b",
    re.IGNORECASE,
)


def wall_of(document: Document) -> Wall | None:
    is_short = len(document.text) <= MAX_WALL_TEXT
    headline = [document.title[:200], *(document.text_of(h) for h in document.tagged("h1")[:3])]
    lines = [*headline, *(document.lines(0, MAX_WALL_TEXT) if is_short else ())]
    said = {meaning for line in lines for meaning in phrases("wall").within(pattern_of(line))}
    if any(words_of(line) == ("forbidden",) for line in headline):
        said.add("blocked")
    if _asks_for_details(document):
        if not any(phrases("wall").within(pattern_of(line)) for line in headline):
            said.discard("captcha")
    elif (said or len(document.text) <= MAX_WIDGET_TEXT) and any(map(_is_widget, document.elements)):
        said.add("captcha")
    return next((wall for wall in WALLS if wall in said), None)


def notice_of(document: Document, layout: Layout) -> Notice | None:
    """Maintenance, a server's fault, a queue or a sign-in, when that is what the page is about."""
    runs = [run for run in document.runs[:3000] if run.start not in layout.furniture]
    size = sum(run.end - run.start for run in runs)
    if not runs or size > MAX_WALL_TEXT or layout.lists_results or signs_in(document, runs):
        return None
    headings = (h for tag in ("h1", "h2") for h in document.tagged(tag) if h.end > h.start)
    heading = next((h for h in headings if h.start not in layout.furniture), None)
    # A banner stands above the heading, and a notice is the heading or what follows it.
    start = heading.start if heading else runs[0].start
    opening = [run for run in runs if run.start >= start and not run.element.link]
    headlines = [*TITLE_PARTS.split(document.title[:200]), *([document.text_of(heading)] if heading else ())]
    lines = [document.text[run.start : run.end] for run in opening[:4] if size <= MAX_NOTICE_TEXT]
    if heading and withholds_price(document, opening[1:]):
        lines = []
    said = [it for text in (*headlines, *lines) for it in phrases("notice").within(pattern_of(text))]
    links = len({run.element.link for run in runs if run.element.link})
    has_form = any(field.get("type") in ("password", "email") for field in document.tagged("input"))
    for text in (*headlines, *([] if heading else lines[:1])):
        meaning = phrases("notice_heading").exactly(pattern_of(text))
        # Over a list of links, "Maintenance" is a department.
        if meaning and (has_form if meaning == "sign_in" else links < 3):
            said.append(meaning)
    return next((cast(Notice, meaning) for meaning in said if meaning != "none"), None)


def _is_widget(element: Element) -> bool:
    names = f"{element.get('class')} {element.get('id')} {element.get('action')}"
    # A script from a CAPTCHA's maker is on every page of many sites; only its frame is a challenge.
    is_framed = element.tag in ("iframe", "img") or "captcha-delivery" in element.get("src")
    names += element.get("src") if is_framed else ""
    is_shown = "badge" not in names and "invisible" not in names
    return is_shown and any(widget in names.lower() for widget in WIDGETS)


def _asks_for_details(document: Document) -> bool:
    """A newsletter, contact or sign-in form has a CAPTCHA of its own."""
    fields = (f"{field.get('type')} {field.get('name')}".lower() for field in document.tagged("input"))
    asks = any("mail" in field or "password" in field for field in fields)
    return asks or "newsletter" in document.text[:MAX_WALL_TEXT].lower()


def says_empty(document: Document, layout: Layout, cards: int) -> bool:
    runs = (r for r in document.runs[:3000] if r.end - r.start <= 200 and r.start not in layout.furniture)
    # Beside a list of cards, only a headline counts: a search box keeps such a message ready, hidden by a style.
    if cards > 2 and len(document.text) > MAX_WALL_TEXT:
        runs = (run for run in runs if any(near.tag in ("h1", "h2") for near in run.element.lineage(3)))
    texts = (document.text[run.start : run.end] for run in runs)
    return any(NO_RESULTS.search(text) or phrases("empty").within(pattern_of(text)) for text in texts)

"""A finished search or trip as a file: Markdown, HTML, CSV, JSON, a calendar or a PDF."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from backend.core import extras
from backend.core.threads import off_loop
from backend.domain import words
from backend.domain.answer import Status
from backend.domain.facts import warnings
from backend.domain.result import Result
from backend.engine.history_queries import session_run_ids
from backend.features.export import sheets
from backend.features.export.documents import search_document, trip_document
from backend.memory.runs import load_run
from backend.memory.store import Store
from backend.runs.commands import NotFound, Refused
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.plan import Plan
from backend.trip.store import load_plan


class Format(StrEnum):
    PDF = "pdf"
    HTML = "html"
    CALENDAR = "ics"
    CSV = "csv"
    MARKDOWN = "md"
    JSON = "json"


MEDIA_TYPES = {
    Format.PDF: "application/pdf",
    Format.HTML: "text/html; charset=utf-8",
    Format.CALENDAR: "text/calendar; charset=utf-8",
    Format.CSV: "text/csv; charset=utf-8",
    Format.MARKDOWN: "text/markdown; charset=utf-8",
    Format.JSON: "application/json",
}


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    data: bytes


async def export_run(store: Store, owner: str, run_id: str, kind: Format, now: datetime) -> File:
    """Exports a stored run, by its id or its session's. The store holds no offer whose source forbids keeping it."""
    answer = await stored_answer(store, owner, run_id)
    return await off_loop(lambda: export(answer, kind, now))


async def stored_answer(store: Store, owner: str, run_id: str) -> Result | Plan:
    answer = await _stored(store, owner, run_id) or await _latest_in_session(store, owner, run_id)
    if answer is None:
        raise NotFound("There is no run with that id.")
    return answer


def export(answer: Result | Plan, kind: Format, now: datetime) -> File:
    """Blocks for up to a second, or longer for a first PDF, whose packages may have to be installed."""
    if obstacle := obstacle_to(answer):
        raise Refused(obstacle)
    if kind not in (fitting := formats_for(answer)):
        raise Refused(f"Only a trip can be a calendar. Export a search as {words.listed(fitting, 'or')}.")
    return File(file_name(answer, kind), MEDIA_TYPES[kind], _content(answer, kind, now))


def formats_for(answer: Result | Plan) -> list[Format]:
    return [kind for kind in Format if isinstance(answer, Plan) or kind is not Format.CALENDAR]


def obstacle_to(answer: Result | Plan) -> str | None:
    """Why it cannot be exported, if it cannot."""
    if answer.status is Status.RUNNING:
        return "That run is still running. Export it once it has ended."
    if answer.question:
        return f"That run only asked a question, so there is nothing to export: {plain(answer.question)}"
    if isinstance(answer, Plan) and answer.answer:
        return "That run only answered a question. Export the plan by its own id, or by its session's."
    if not (answer.trip if isinstance(answer, Plan) else answer.platforms):
        return f"That run ended as {answer.status} before it had anything to export."
    return None


def file_name(answer: Result | Plan, kind: Format) -> str:
    """An ASCII file name, so that it is safe in a header and on any disk."""
    title = answer.title if isinstance(answer, Plan) else answer.query
    slug = "-".join(re.findall("[a-z0-9]+", title.lower()))[:50].strip("-")
    parts = ("vouch", "demo" if answer.demo else "", slug, answer.run_id[:8])
    return f"{'-'.join(filter(None, parts))}.{kind}"


def _content(answer: Result | Plan, kind: Format, now: datetime) -> bytes:
    if kind is Format.JSON:
        return f"{answer.model_dump_json(indent=2)}\n".encode()
    if kind is Format.CSV:
        return sheets.sheet_of(answer)
    if kind is Format.CALENDAR:
        from backend.features.export.calendar import trip_calendar  # icalendar is slow to import

        assert isinstance(answer, Plan)
        return trip_calendar(answer, now)
    if kind is Format.HTML:
        from backend.features.export.html import web_page  # only this and a PDF need the Markdown parser

        return web_page(answer, now).encode()
    document = trip_document(answer, now) if isinstance(answer, Plan) else search_document(answer, now)
    if kind is Format.MARKDOWN:
        return f"{document}\n".encode()
    extras.PDF.require()
    from backend.features.export.pdf import typeset

    return typeset(document, footer=" ".join(warnings(answer)) or "Vouch")


async def _stored(store: Store, owner: str, run_id: str) -> Result | Plan | None:
    if not run_id.isprintable():  # a database refuses some such text outright
        return None
    saved = await load_run(store, owner, run_id) or await load_plan(store, owner, run_id)
    return saved.result if saved else None


async def _latest_in_session(store: Store, owner: str, session_id: str) -> Result | Plan | None:
    """The session's last run that can be exported, or else its last run."""
    last = None
    for run_id in await session_run_ids(store, owner, session_id) if session_id.isprintable() else ():
        answer = await _stored(store, owner, run_id)
        if answer and (answer.status is Status.RUNNING or not obstacle_to(answer)):
            return answer
        last = last or answer
    return last

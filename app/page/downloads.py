"""The Download menu of a search or a trip."""

from functools import partial

import streamlit as st

from app.page.client import EngineClient
from backend.core import extras
from backend.domain.result import Result
from backend.features.export import MEDIA_TYPES, Format, export_run, file_name, formats_for, obstacle_to
from backend.runs.commands import Forbidden
from backend.trip.itinerary.plan import Plan

CHOICES = {
    Format.PDF: ("PDF", "picture_as_pdf"),
    Format.CALENDAR: ("Calendar (ICS)", "calendar_month"),
    Format.CSV: ("Spreadsheet (CSV)", "table"),
    Format.MARKDOWN: ("Markdown", "article"),
    Format.JSON: ("JSON", "data_object"),
}


def download_buttons(client: EngineClient, answer: Result | Plan) -> None:
    if obstacle_to(answer):
        return
    # A file is built on a click, in a thread that has no session.
    engine, visitor, owner = client.engine, client.visitor, client.owner_of(answer.run_id)

    def build(kind: Format) -> bytes:
        if not visitor.is_admitted():
            raise Forbidden("You are no longer signed in.")
        return client.call(export_run(engine.store, owner, answer.run_id, kind, engine.clock.now())).data

    with st.popover("Download", icon=":material/download:"), st.container(gap="xsmall"):
        for kind in formats_for(answer):
            if kind is Format.PDF and (obstacle := extras.PDF.obstacle()):
                st.caption(obstacle)
                continue
            label, icon = CHOICES[kind]
            st.download_button(
                label,
                partial(build, kind),
                file_name(answer, kind),
                MEDIA_TYPES[kind].partition(";")[0],
                key=f"download-{kind}-{answer.run_id}",
                on_click="ignore",
                type="tertiary",
                icon=f":material/{icon}:",
            )

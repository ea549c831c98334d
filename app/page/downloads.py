"""What can be done with a finished search or trip: download it, share it, or see its trace."""

import streamlit as st

from app.page.client import EngineClient
from app.page.sharing import share_controls
from backend.core import extras
from backend.domain.result import Result
from backend.features.export import MEDIA_TYPES, Format, export_run, file_name, formats_for, obstacle_to
from backend.runs.commands import Forbidden
from backend.trip.itinerary.plan import Plan

CHOICES = {
    Format.PDF: ("PDF", "picture_as_pdf"),
    Format.HTML: ("Web page (HTML)", "language"),
    Format.CALENDAR: ("Calendar (ICS)", "calendar_month"),
    Format.CSV: ("Spreadsheet (CSV)", "table"),
    Format.MARKDOWN: ("Markdown", "article"),
    Format.JSON: ("JSON", "data_object"),
}


def answer_actions(client: EngineClient, answer: Result | Plan) -> None:
    if not obstacle_to(answer):
        with st.popover("Download", icon=":material/download:"), st.container(gap="xsmall"):
            for kind in formats_for(answer):
                _download_button(client, answer, kind, *CHOICES[kind], key="download")
        with st.popover("Share", icon=":material/share:"), st.container(width=340):
            st.fragment(share_controls)(client, answer)
            _download_button(
                client, answer, Format.HTML, "Or save it as one file to send", "download", "send"
            )


def trace_link(client: EngineClient, answer: Result | Plan) -> None:
    if answer.trace_id and client.visitor.is_operator and (pages := st.session_state.get("pages")):
        trace = {"trace": answer.trace_id}
        st.page_link(pages["trace"], label="Trace", icon=":material/timeline:", query_params=trace)


def _download_button(
    client: EngineClient, answer: Result | Plan, kind: Format, label: str, icon: str, key: str
) -> None:
    if kind is Format.PDF and (obstacle := extras.PDF.obstacle()):
        st.caption(obstacle)
        return
    # A file is built on a click, in a thread that has no session.
    engine, visitor, owner = client.engine, client.visitor, client.owner_of(answer.run_id)

    def build() -> bytes:
        if not visitor.is_admitted():
            raise Forbidden("You are no longer signed in.")
        return client.call(export_run(engine.store, owner, answer.run_id, kind, engine.clock.now())).data

    st.download_button(
        label,
        build,
        file_name(answer, kind),
        MEDIA_TYPES[kind].partition(";")[0],
        key=f"{key}-{kind}-{answer.run_id}",
        on_click="ignore",
        type="tertiary",
        icon=f":material/{icon}:",
    )

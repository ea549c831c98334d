"""Making and withdrawing read-only links."""

from collections.abc import Coroutine, Sequence
from typing import Any

import streamlit as st

from app.page.client import PROBLEMS, EngineClient
from app.page.widgets import notice
from backend.core.access import origin_of
from backend.core.settings import is_local
from backend.domain.result import Result
from backend.features.sharing import Share, Shares
from backend.trip.itinerary.plan import Plan


def share_controls(client: EngineClient, answer: Result | Plan) -> None:
    shares = _shares(client, [client.owner_of(answer.run_id)])

    def share() -> None:
        _carry_out(client, shares.add(answer.run_id, client.engine.clock.now()))

    what = "this version of the plan, with its entry rules" if isinstance(answer, Plan) else "this result"
    st.caption(f"Anyone with the link can read {what}, and nothing else of yours.")
    try:
        found = client.call(shares.all(answer.run_id))
    except PROBLEMS as problem:
        notice(str(problem))
        return
    if found:
        _link(client, shares, found[0])
        if is_local(found[0].url):
            st.caption(
                "This Vouch is on your own machine, so the link opens only here. The file opens anywhere."
            )
    else:
        st.button("Make a link", type="primary", icon=":material/link:", on_click=share)
    _show_problem()


def shared_links(client: EngineClient) -> None:
    """Every link that is open, since one to an earlier step is hard to find again."""
    shares = _shares(client, client.visitor.owners)
    if found := client.call(shares.all()):
        with st.expander("Shared links", icon=":material/link:"):
            for share in found:
                st.text(share.title)
                _link(client, shares, share)
    _show_problem()


def _link(client: EngineClient, shares: Shares, share: Share) -> None:
    def withdraw() -> None:
        _carry_out(client, shares.withdraw(share.run_id))

    st.code(share.url, language=None, wrap_lines=True)
    st.button(
        "Withdraw the link", key=f"withdraw-{share.run_id}", icon=":material/link_off:", on_click=withdraw
    )


def _carry_out(client: EngineClient, work: Coroutine[Any, Any, object]) -> None:
    if not client.visitor.is_admitted():  # a callback runs before the gate
        work.close()
        return
    try:
        client.call(work)
    except PROBLEMS as problem:
        st.session_state.share_problem = str(problem)


def _show_problem() -> None:
    if problem := st.session_state.pop("share_problem", None):
        notice(problem)


def _shares(client: EngineClient, owners: Sequence[str]) -> Shares:
    origin = client.settings.vouch_public_url or (origin_of(st.context.url) if st.context.url else "")
    return Shares(client.engine.store, owners, origin)

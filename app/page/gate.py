"""Who may see the page: anyone who can reach it, whoever has the token, or those who sign in and are listed."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from app.api.guard import is_token
from app.page.client import PROBLEMS, EngineClient, Visitor
from app.page.sign_in_replies import CALLBACK, FAILURE, FAILURES
from app.page.widgets import escaped, notice
from backend.core.access import Role, SignIn, origin_of, role_of, verified_address
from backend.core.settings import SettingsError
from backend.memory.sign_ins import SignIns
from backend.runs.commands import OPERATOR

RECHECK_SECONDS = 10
SIGN_IN_SECONDS = 30 * 86400
WIDTH = 460


@dataclass(frozen=True)
class Identity:
    """The identity in the browser's sign-in cookie."""

    address: str
    issued_at: float


class Member(Visitor):
    """A signed-in visitor. Callbacks and fragments run without the gate, so each use checks with it again."""

    def __init__(self, identity: Identity, role: Role, gate: "GoogleGate") -> None:
        self._identity, self._role, self._gate = identity, role, gate

    @property
    def owner(self) -> str:
        self.recheck()
        return self._identity.address

    @property
    def is_operator(self) -> bool:
        self.recheck()
        return self._role is Role.OPERATOR

    @property
    def owners(self) -> tuple[str, ...]:
        return (self.owner, OPERATOR) if self._role is Role.OPERATOR else (self.owner,)

    def is_admitted(self) -> bool:
        try:
            return self._gate.role(self._identity) is self._role
        except PROBLEMS:
            return False


@dataclass(frozen=True)
class TokenGate:
    """The gate used without sign-in, when the only user is the operator."""

    token: str | None

    def visitor(self) -> Visitor | None:
        return Visitor() if not self.token or st.session_state.get("admitted") else None

    def ask(self) -> None:
        def check() -> None:
            st.session_state.admitted = is_token(st.session_state.pop("token", ""), self.token or "")

        with st.form("gate", width=WIDTH):
            st.text_input("This Vouch is private. Enter its VOUCH_API_TOKEN.", type="password", key="token")
            st.form_submit_button("Enter", type="primary", on_click=check)
        if "admitted" in st.session_state:
            st.error("That is not the token.")


@dataclass(frozen=True)
class GoogleGate:
    client: EngineClient
    sign_in: SignIn
    origin: str

    def secrets(self) -> dict[str, Any]:
        """The sign-in settings, in the form that `st.login` reads."""
        return {
            "auth": {
                "redirect_uri": f"{self.origin}{CALLBACK}",
                "cookie_secret": self.sign_in.cookie_secret,
                "client_id": self.sign_in.client_id,
                "client_secret": self.sign_in.client_secret,
                "server_metadata_url": self.sign_in.metadata_url,
            }
        }

    def role(self, identity: Identity) -> Role | None:
        """The account's role, or None once its sign-in has ended. Raises if the settings or the store cannot be read."""
        is_young = time.time() - identity.issued_at < SIGN_IN_SECONDS
        if not (is_young and self.client.call(self._sign_ins.holds(identity.address, identity.issued_at))):
            return None
        return role_of(identity.address, self.client.settings)

    def visitor(self) -> Visitor | None:
        with suppress(*PROBLEMS):
            if (identity := _identity()) and (role := self.role(identity)) not in (None, Role.STRANGER):
                return Member(identity, role, self)
        return None

    def ask(self) -> None:
        with st.container(horizontal_alignment="center"), st.container(width=WIDTH):
            if failure := FAILURES.get(st.query_params.get(FAILURE, "")):
                notice(failure, "Not signed in")
            if refusal := self._refusal():
                notice(refusal, "No access")
                st.button("Sign out", on_click=self._sign_out)
                return
            with st.container(border=True):
                st.subheader("This Vouch is private", anchor=False)
                st.text("Sign in to search. Your searches, trips and watches are your own.")
                if st.context.url and origin_of(st.context.url) != self.origin:
                    # A sign-in that starts under another name loses its cookie on the way back.
                    st.link_button(escaped(f"Sign in at {self.origin}"), self.origin, type="primary")
                else:
                    st.button("Sign in with Google", type="primary", on_click=st.login)

    def greet(self, visitor: Visitor) -> None:
        with st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center", key="who"
        ):
            st.text(visitor.owner)
            st.button("Sign out", type="tertiary", icon=":material/logout:", on_click=self._sign_out)
            st.fragment(visitor.recheck, run_every=RECHECK_SECONDS)()

    @cached_property
    def _sign_ins(self) -> SignIns:
        return SignIns(self.client.engine.store)

    def _sign_out(self) -> None:
        async def end(identity: Identity) -> None:
            self.client.engine.in_background(self._sign_ins.end(identity.address, identity.issued_at))

        if identity := _identity():
            self.client.call(end(identity))
        st.logout()

    def _refusal(self) -> str | None:
        """Why a signed-in user is not admitted."""
        if not st.user.get("is_logged_in"):
            return None
        if (identity := _identity()) is None:
            return "This account has no verified e-mail address. Verify it with Google, then sign in again."
        try:
            if self.role(identity) is not Role.STRANGER:
                return None
        except PROBLEMS as problem:
            what = "settings" if isinstance(problem, SettingsError) else "store"
            return f"This Vouch cannot read its {what}, so it lets nobody in. `vouch doctor` tells its operator why."
        return (
            f"{identity.address} is not on this Vouch's list. "
            "Ask whoever runs it, or sign out and use another account."
        )


def _identity() -> Identity | None:
    user = st.user
    address, issued_at = verified_address(user.get("email"), user.get("email_verified")), user.get("iat")
    if user.get("is_logged_in") and address and isinstance(issued_at, int | float):
        return Identity(address, issued_at)
    return None

"""Who may see the page: anyone who can reach it, whoever has the token, or those who sign in and are listed."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from app.guard import is_token
from app.page.desk import Desk, Visitor
from app.page.widgets import escaped, notice
from backend.access import Role, SignIn, origin_of, role_of, verified_address
from backend.environment import Environment
from backend.settings import SettingsError

RECHECK_SECONDS = 10
WIDTH = 460


class Member(Visitor):
    """Someone who signed in. Callbacks and fragments run without the gate, so each use asks the lists again."""

    _address: str
    _role: Role
    _environment: Environment

    def __init__(self, address: str, role: Role, environment: Environment) -> None:
        self._address, self._role, self._environment = address, role, environment

    @property
    def owner(self) -> str:
        self.recheck()
        return self._address

    @property
    def is_operator(self) -> bool:
        self.recheck()
        return self._role is Role.OPERATOR

    def recheck(self) -> None:
        """Drops whatever is under way, and goes back to the gate, if the lists now say something else."""
        try:
            has_changed = role_of(self._address, self._environment.settings()) is not self._role
        except SettingsError:
            has_changed = True
        if has_changed:
            st.rerun()


@dataclass(frozen=True)
class TokenGate:
    """Without sign-in there is one user, the operator."""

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

    def greet(self, visitor: Visitor) -> None:
        pass


@dataclass(frozen=True)
class GoogleGate:
    desk: Desk
    sign_in: SignIn
    origin: str

    def secrets(self) -> dict[str, Any]:
        """As `st.login` reads them."""
        return {
            "auth": {
                "redirect_uri": f"{self.origin}/oauth2callback",
                "cookie_secret": self.sign_in.cookie_secret,
                "client_id": self.sign_in.client_id,
                "client_secret": self.sign_in.client_secret,
                "server_metadata_url": self.sign_in.metadata_url,
            }
        }

    def visitor(self) -> Visitor | None:
        address, environment = _address(), self.desk.engine.environment
        try:
            role = role_of(address, environment.settings()) if address else Role.STRANGER
        except SettingsError:
            return None
        return Member(address, role, environment) if address and role is not Role.STRANGER else None

    def ask(self) -> None:
        with st.container(horizontal_alignment="center"), st.container(width=WIDTH):
            if st.user.get("is_logged_in"):
                notice(self._refusal(), "No access")
                st.button("Sign out", on_click=st.logout)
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
            st.button("Sign out", type="tertiary", icon=":material/logout:", on_click=st.logout)
            st.fragment(_stay_listed, run_every=RECHECK_SECONDS)(self.desk)

    def _refusal(self) -> str:
        try:
            self.desk.engine.environment.settings()
        except SettingsError:
            return "This Vouch cannot read its settings, so it lets nobody in. `vouch doctor` tells its operator why."
        if address := _address():
            return f"{address} is not on this Vouch's list. Ask whoever runs it, or sign out and use another account."
        return "This account has no verified e-mail address. Verify it with Google, then sign in again."


def _address() -> str | None:
    user = st.user
    return (
        verified_address(user.get("email"), user.get("email_verified")) if user.get("is_logged_in") else None
    )


def _stay_listed(desk: Desk) -> None:
    """Closes a page that was left open, once its visitor is taken off a list."""
    if isinstance(visitor := desk.visitor, Member):
        visitor.recheck()

"""The form for a user's home, passport, currency and usual party."""

import re

import streamlit as st
from pydantic import ValidationError
from streamlit.delta_generator import DeltaGenerator

from app.page.client import PROBLEMS, EngineClient
from app.page.widgets import escaped, notice
from app.problems import by_label
from backend.domain.codes import country_name
from backend.domain.profile import LARGEST_PARTY, Party, Profile
from backend.features.profile import keep_profile, passport_code
from backend.memory.profiles import load_profile

LABELS = {
    "home": "Home",
    "passport": "Passport",
    "currency": "Currency",
    "party": "Your usual party",
    "child_ages": "Each child's age",
}


def profile_section(client: EngineClient) -> None:
    saved, settings = client.call(load_profile(client.engine.store, client.owner)), client.settings
    party = saved.party or Party()
    with st.form("profile"):
        st.subheader("About you", anchor=False)
        st.caption("Used when a search or a trip does not say, and then listed among its assumptions.")
        home, passport, currency, adults, children = st.columns(5)

        # With no key, a field whose saved value has just changed would be a new one, and lose the next edit.
        def field(where: DeltaGenerator, label: str, value: str | None, hint: str) -> str:
            return where.text_input(label, value or "", placeholder=hint, key=f"profile-{label}")

        typed = {
            "home": field(home, "Home", saved.home, settings.vouch_home or "City or airport"),
            "passport": field(
                passport,
                "Passport",
                country_name(saved.passport or ""),
                settings.vouch_passport or "Its country",
            ),
            "currency": field(currency, "Currency", saved.currency, settings.vouch_currency),
        }
        count = adults.number_input("Adults", 1, LARGEST_PARTY, party.adults, key="profile-adults")
        ages = field(children, "Children's ages", ", ".join(map(str, party.child_ages)), "Such as 4, 9")
        if st.form_submit_button("Save", type="primary"):
            _save(client, {name: text.strip() or None for name, text in typed.items()}, count, ages)


def _save(client: EngineClient, typed: dict[str, str | None], adults: int, ages_typed: str) -> None:
    ages = re.sub(r"[,;]|\band\b", " ", ages_typed).split()
    if not all(age.isdecimal() for age in ages):
        notice("Give each child's age in whole years, such as 4, 9. A baby's is 0.")
        return
    party = {"adults": adults, "child_ages": ages} if adults > 1 or ages else None
    try:
        passport = passport_code(typed["passport"]) if typed["passport"] else None
        profile = Profile.model_validate({**typed, "passport": passport, "party": party})
        home = client.call(keep_profile(client.engine, client.owner, profile))
    except ValidationError as error:
        notice(by_label(error, LABELS))
    except PROBLEMS as problem:
        notice(str(problem))
    else:
        where = f" Home is {home.name}, {country_name(home.country or '')}." if home else ""
        st.success(escaped(f"Saved.{where}"), icon=":material/check:")

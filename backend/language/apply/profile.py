"""Fills in the user's usual party and passport where a request does not say, and notes what came from their profile."""

from collections.abc import Sequence

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.request import INFANT_BELOW
from backend.language.apply.form import Form
from backend.language.claims import Claim

USUAL_PARTY = ", your usual party"


def drop_usual_party(form: Form, claims: Sequence[Claim]) -> None:
    """A party that is named replaces the assumed one, children and all. "One more adult" only adds to it."""
    is_named = any(claim.field in ("adults", "travellers") and claim.op == "set" for claim in claims)
    if is_named and any(each.endswith(USUAL_PARTY) for each in form.request.assumptions):
        form.imply(adults=1, children=0, child_ages=(), infants=0)


def use_profile(form: Form) -> None:
    profile, old = form.situation.buyer.profile, form.situation.request
    category, is_new = form.request.category, old is None or old.category in (None, "product")

    def note(name: str, text: str, is_assumed_now: bool) -> None:
        if is_assumed_now or (old and text in old.assumptions and name not in form.stated):
            form.note(name, text)

    if old and profile.home and old.origin and old.origin == form.request.origin:
        note("origin", f"from {old.origin.name}, your home", is_assumed_now=False)
    if (party := profile.party) and category not in (None, "product"):
        is_spoken_of = "travellers" in form.stated or "others" in form.notes or form.request.travellers > 1
        is_asked = any(question.field == "others" for question in form.questions)
        if is_assumed := is_new and not (is_spoken_of or is_asked):
            ages = tuple(sorted(age for age in party.child_ages if age >= INFANT_BELOW))
            infants = len(party.child_ages) - len(ages)
            form.imply(adults=party.adults, children=len(ages), child_ages=ages, infants=infants)
        if form.request.travellers > 1:
            note("travellers", f"{words.party(form.request)}{USUAL_PARTY}", is_assumed)
    if profile.passport and category == "trip":
        if is_assumed := is_new and form.get("passport") is None:
            form.imply(passport=profile.passport)
        note("passport", f"entry rules for {country_name(profile.passport)}, your passport", is_assumed)
    if category and form.request.currency == profile.currency:
        is_assumed = old is None and not form.stated & {"currency", "budget"}
        note("currency", f"prices in {profile.currency}, your currency", is_assumed)

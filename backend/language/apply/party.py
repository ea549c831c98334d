"""Changes who is going. Only the kinds of people that were spoken of change."""

from collections.abc import Iterator, Sequence

from backend.domain.request import ADULT_FROM, INFANT_BELOW, MOST_PEOPLE, Request
from backend.language.apply.form import Form
from backend.language.claims import Claim

FIELDS = ("adults", "children", "child_ages", "infants", "travellers", "others", "seated_infants")
UNCOUNTED = "nobody else, and no children, unless you give their number and ages"
WHO = "How many adults and children are going, and how old are the children?"
# Airlines sell at most nine seats in one booking.
MOST_ON_A_FLIGHT = 9
_HOW_MANY_ADULTS = "How many adults are going?"


def apply_party(form: Form, claims: Sequence[Claim]) -> None:
    old = form.request

    def said(name: str, *ops: str) -> list[int]:
        return [claim.value for claim in claims if claim.field == name and claim.op in ops]

    def step(name: str) -> int:
        return sum(said(name, "more")) - sum(said(name, "less"))

    if said("children", "drop"):
        old = old.but(children=0, child_ages=(), infants=0)
    if said("infants", "drop"):
        old = old.but(infants=0)
    ages = [age for claim in claims if claim.field == "child_ages" and claim.value for age in claim.value]
    babies, grown = sum(age < INFANT_BELOW for age in ages), sum(age >= ADULT_FROM for age in ages)
    older = [age for age in ages if INFANT_BELOW <= age < ADULT_FROM]
    infants = sum(said("infants", "set")) if said("infants", "set") else old.infants
    if said("children", "set"):
        counts = said("children", "set")  # a party that is told twice ends in its summing up
        children, kept = max(counts[-1] if len(said("adults", "set")) > 1 else sum(counts), len(ages)), older
        infants = max(infants, babies) if not said("infants", "set") else infants + babies
    elif step("children") or len(old.child_ages) + len(older) > old.children or babies:
        is_aged_later = not step("children") and len(old.child_ages) < old.children
        children = old.children + (step("children") if step("children") else len(ages) * (not is_aged_later))
        kept, infants = [*old.child_ages, *older], infants + babies * (not said("infants", "set"))
    else:
        children, kept = old.children + grown, [*old.child_ages, *older]
    children, infants = children - babies - grown, infants + step("infants")
    adults = (said("adults", "set") or [old.adults])[-1] + step("adults") + step("travellers") + grown
    if totals := said("travellers", "set"):
        young, total = children + infants, totals[-1]
        if said("adults", "set") and adults + young > total:
            form.refuse("travellers", f"That makes {adults + young} people, not {total}. How many are going?")
        elif total > young:
            adults = total - young
        elif ages or said("children", "set") or said("infants", "set"):
            adults = total
        else:
            adults, children, infants = total, 0, 0
    if any(claim.field != "others" for claim in claims):
        kept = sorted(kept[: max(0, children)])
        form.put(adults=adults, children=children, infants=infants, child_ages=tuple(kept))
        form.stated |= {"travellers", "others"}
        if form.get("for_women") and form.request.travellers > 1:
            form.put(for_women=False)
    _seat_infants(form, claims)
    is_counted = any(claim.field in ("travellers", "children", "child_ages", "infants") for claim in claims)
    is_counted |= (
        form.is_change and old.travellers > old.adults
    )  # "with the kid" is the one that they have told of
    if not is_counted and any(claim.field == "others" for claim in claims):
        if old.category == "trip":
            form.note("others", UNCOUNTED)
        else:
            form.ask("others", WHO)


def _seat_infants(form: Form, claims: Sequence[Claim]) -> None:
    seated = [claim for claim in claims if claim.field == "seated_infants"]
    if "seated_infants" not in form.fields:
        form.unused += seated
    elif seated and form.request.infants:
        count = seated[-1].value if isinstance(seated[-1].value, int) else form.request.infants
        form.put(seated_infants=0 if seated[-1].op in ("avoid", "drop") else min(count, form.request.infants))
    else:
        form.imply(seated_infants=max(0, min(form.get("seated_infants"), form.request.infants)))


def party_faults(request: Request) -> Iterator[tuple[str, str]]:
    """Why this party cannot be, by field."""
    most = MOST_ON_A_FLIGHT if request.category in ("flight", "anywhere") else MOST_PEOPLE
    if not 0 < (heads := request.travellers) <= most:
        yield "travellers", f"I can search for 1 to {most} people, not {heads}. How many are going?"
    elif request.adults < 1:
        yield "adults", f"Children need an adult with them. {_HOW_MANY_ADULTS}"
    elif request.infants - getattr(request, "seated_infants", request.infants) > request.adults:
        yield "adults", f"Each infant needs an adult's lap. {_HOW_MANY_ADULTS}"
    elif request.adults < (rooms := getattr(request, "rooms", 1)) <= MOST_PEOPLE // 2:
        yield "adults", f"Each of {rooms} rooms needs an adult. {_HOW_MANY_ADULTS}"
    if getattr(request, "seated_infants", 0) > request.infants:
        yield "infants", "More infants have a seat than are going. How many infants are there?"
    ages = request.child_ages
    if len(ages) > max(0, request.children) or not all(INFANT_BELOW <= age < ADULT_FROM for age in ages):
        yield "child_ages", f"Give at most one age for each child, from {INFANT_BELOW} to {ADULT_FROM - 1}."

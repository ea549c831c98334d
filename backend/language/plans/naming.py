"""What a slot names: a listed place, a kind of place, an interest or a town."""

from collections.abc import Sequence

from backend.domain.categories.names import mentions
from backend.language.claims import Listed
from backend.language.learned.tags import Tagged
from backend.language.plans.wish import Wish
from backend.language.rules.listed import also_called, find_listed
from backend.language.sentence import Span

_GENERAL = ("visit", "trip", "trips", "tour", "tours", "thing", "things", "stuff", "place", "places", "ride")


def listed_as(wish: Wish, slot: Span) -> tuple[Listed, ...]:
    """The places whose name has all of the slot's words."""
    scan = wish.only(slot)
    found = find_listed(scan, is_led=True)
    scan.take("<sight_word> | visit | trip | tour | thing | place | one")
    return found[0].value if len(found) == 1 and not scan.has_content(slot.start, slot.end) else ()


def is_a_town(wish: Wish, slot: Tagged) -> bool:
    place = wish.place(slot)
    return slot.tag == "town" or bool(
        place and place.is_well_known and wish.scan.word(slot.start - 1) != "the"
    )


def is_any(wish: Wish, slot: Span) -> bool:
    """Whether it asks for a kind of place, as "a castle" and "museums" do, and not for one."""
    typed = wish.typed(slot)
    if wish.scan.before("the | that | this | our", slot.start, 1) or wish.match(slot, "the | that"):
        return False
    is_led = wish.scan.before("a | an | another | some | more | any | no", slot.start, 1)
    return bool(is_led or interest_in(wish, slot)) and (
        typed == typed.lower() or bool(interest_in(wish, slot))
    )


def kind_in(wish: Wish, slot: Span) -> str | None:
    """The longest ending of its words that some listing mentions: "hike", of "three hour hike"."""
    said = [wish.scan.word(at) for at in range(slot.start, slot.end) if not wish.scan.is_small(at)]
    said = said[:-1] if said[1:] and said[-1] in _GENERAL else said
    if not said or (wish.typed(slot).istitle() and said[1:]):
        return None
    kinds = (" ".join((*said[at:-1], also_called(said[-1]))) for at in range(len(said)))
    is_loose = wish.part.intent in ("remove", "fewer") or slot in wish.take("old")
    return next((kind for kind in list(kinds)[: None if is_loose else 1] if mentioning(wish, kind)), None)


def mentioning(wish: Wish, kind: str, among: str = "sight") -> list[Listed]:
    listed = (each for each in wish.shown.listed if each.kind == among)
    return [each for each in listed if mentions(f"{each.name} {each.summary}", kind)]


def within(listed: Sequence[Listed], towns: Sequence[str], days: Sequence[int]) -> list[Listed]:
    fitting = (each for each in listed if not towns or each.town in towns)
    return [each for each in fitting if not days or any(day in each.days_there for day in days)]


def interest_in(wish: Wish, slot: Span) -> str | None:
    scan = wish.alone(slot)
    found = scan.take("interest")
    scan.take("<sight_word> | time | day | days")
    return found[0].meaning if found and not scan.unread else None


def all_of_a_kind(wish: Wish, slot: Span) -> list[Listed]:
    """The sights that "both castles" or "the two history museums" may mean, by their names."""
    counted = wish.scan.at("so_many", slot.start) or wish.scan.before("so_many", slot.start, 3)
    if not (counted and counted.end < slot.end and wish.typed(slot).endswith("s")):
        return []
    kind = wish.scan.sentence.typed(max(counted.end, slot.start), slot.end)
    return [each for each in wish.shown.listed if each.kind == "sight" and mentions(each.name, kind)]

"""Words a day's slots as the items of a plan."""

from collections.abc import Iterator, Sequence
from urllib.parse import urlencode

from backend.domain import words
from backend.domain.address import web_link
from backend.domain.place import Place, Point
from backend.trip.guides.text import blurb
from backend.trip.itinerary import diets, tastes
from backend.trip.itinerary.choosing import DAYTIME
from backend.trip.itinerary.clocks import at, clock
from backend.trip.itinerary.fixtures import REST
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.plan import Item, ItemKind
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.route import zone_of
from backend.trip.itinerary.timetable import Frame, Layout, Slot
from backend.trip.itinerary.wishes import Wishes

WORTH_NAMING_MINUTES = 90
SPARE = ("Free time", "A slow morning")
NO_ROOM = "You leave today, so ask to keep the room until then."
NEAR_MINUTES = 45
"""How long after a visit a meal is still near it."""
MAPS = "https://www.openstreetmap.org"


def items_of(
    slots: Sequence[Slot], layout: Layout, frame: Frame, place: Place, wishes: Wishes
) -> Iterator[Item]:
    def item(start: int, end: int, kind: ItemKind, title: str) -> Item:
        zone = zone_of(place)
        return Item(start=at(frame.day, start, zone), end=at(frame.day, end, zone), kind=kind, title=title)

    is_idle = not any(slot.sight or (slot.fixture and slot.fixture.title != REST) for slot in slots)
    if is_idle and frame.is_whole:
        yield item(frame.opens, min(DAYTIME[1], frame.closes), "free", f"A free day in {place.name}")
        return
    free_from, last = frame.opens, None
    for slot, start, way in zip(slots, layout.starts, layout.ways, strict=True):
        if start - way - free_from >= WORTH_NAMING_MINUTES:
            is_morning = free_from == wishes.morning and start <= clock(13)
            yield item(free_from, start - way, "free", SPARE[is_morning])
        near = last if start - free_from <= NEAR_MINUTES else None
        free_from, last = start + slot.minutes, slot.sight.name if slot.sight and slot.is_visit else None
        if fixture := slot.fixture:
            fixed = item(start, free_from, "meal" if slot.meal else "event", plain(fixture.title, 100))
            note = NO_ROOM if fixture.title == REST and not frame.has_a_room else ""
            yield (
                fixed.but(kind="free", note=note) if fixture.is_rest else _own(fixed, fixture.listing, place)
            )
            continue
        if (sight := slot.sight) is None:
            yield item(start, free_from, "meal", f"{slot.meal} near {near}" if near else slot.meal)
            continue
        kind: ItemKind = "meal" if slot.meal else "event" if sight.kind == "event" else "visit"
        yield item(start, free_from, kind, sight.name).but(
            url=sight.url,
            note=_note(slot, sight, wishes),
            latitude=sight.latitude,
            longitude=sight.longitude,
            address=sight.address and plain(sight.address),
            directions=sight.directions and plain(sight.directions),
            price=sight.price_text and plain(sight.price_text),
            booking=sight.booking and plain(sight.booking),
            site=web_link(sight.site),
            map_url=map_link(tastes.spot(sight), f"{sight.address or sight.name}, {place.name}"),
        )


def _own(item: Item, listing: Sight | None, place: Place) -> Item:
    if listing is None:
        note = "Your own booking. Its position is not known, so half an hour is allowed to get there."
        return item.but(is_own=True, note=note, map_url=map_link(None, f"{item.title}, {place.name}"))
    return item.but(
        is_own=True,
        note="Your own booking.",
        latitude=listing.latitude,
        longitude=listing.longitude,
        address=listing.address and plain(listing.address),
        site=web_link(listing.site),
        map_url=map_link(tastes.spot(listing), f"{listing.address or listing.name}, {place.name}"),
    )


def map_link(point: Point | None, name: str) -> str:
    if point is None:
        return f"{MAPS}/search?{urlencode({'query': name})}"
    return f"{MAPS}/?mlat={point[0]:.5f}&mlon={point[1]:.5f}&zoom=17"


def _note(slot: Slot, sight: Sight, wishes: Wishes) -> str:
    liked = tastes.suits(sight, wishes.request.interests)
    if sight.kind == "event":
        hours = (
            "Optional; book ahead."
            if tastes.start_minute(sight)
            else "Its source gives the date but no time."
        )
    elif sight.hours:
        hours = ""
    else:
        hours = (
            f"Check the hours: listed as {plain(sight.hours_text, 80)}."
            if sight.hours_text
            else "Hours not listed."
        )
    doubted = diets.unconfirmed(sight, wishes.request.diet) if slot.meal else ()
    parts = (
        slot.meal and f"{slot.meal}.",
        blurb(plain(sight.summary), 170),
        liked and f"For your interest in {words.listed(liked)}.",
        doubted and f"Its listing does not confirm {words.listed(doubted, 'or')} food, so ask first.",
        hours,
    )
    return " ".join(part for part in parts if part)

"""Comparison rules for events. Few sources quote a ticket, so most are ranked by date."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime, time, timedelta
from math import inf

from backend.domain import words
from backend.domain.categories.base import (
    Alike,
    FallbackOrder,
    Finding,
    Identity,
    Rules,
    alike_by,
    fields_of,
    rating_column,
    uncheckable,
)
from backend.domain.categories.names import mentions, words_of
from backend.domain.categories.whereabouts import (
    clock_in,
    held_near,
    is_in,
    located_near,
    on_outskirts,
    with_distances,
)
from backend.domain.details import Show, Stop
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import Caveat, Offer, Position, unconfirmed
from backend.domain.request import EventRequest, Goal
from backend.domain.totals import ceiling
from backend.domain.worth import trusted_rating

KIND_WORDS = {
    "music": ("music", "concert", "gig", "band", "orchestra", "jazz", "blues", "rock", "pop"),
    "sports": ("sport", "match", "football", "soccer", "cricket", "basketball", "baseball", "hockey"),
    "theatre": ("theatre", "theater", "musical", "play", "drama", "opera", "ballet"),
    "comedy": ("comedy", "comedian", "stand up", "improv"),
    "film": ("film", "movie", "cinema", "screening"),
}
# Ticketmaster files these under one heading with theatre.
UMBRELLA = "Arts & Theatre"
SYNONYMS = {"football": "soccer", "edm": "electronic", "electronica": "electronic", "rap": "hip hop"}
NOT_ADMISSION = re.compile(
    r"\b(parking|car park|shuttle|upgrades?|add-?ons?|lounge access|fast lane|not an? (\w+ )?ticket"
    r"|ticket not included)\b",
    re.IGNORECASE,
)
IMITATION = re.compile(r"\b(tribute|the music of|salute to|cover band|karaoke)\b", re.IGNORECASE)


def _show(offer: Offer) -> Show:
    return offer.details if isinstance(offer.details, Show) else Show()


class EventRules(Rules[EventRequest]):
    label = "Event"
    cache_lifetime = timedelta(minutes=60)
    needs_price = False

    def inspect(self, request: EventRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        show = _show(offer)
        yield from _what(request, offer.title, show)
        yield from _when(request, show, now)
        yield from _where(request, show, offer.position)
        if show.status == "off_sale":
            yield Caveat(kind="off_sale", text="Its tickets are not on sale just now.")
        elif show.status:
            yield Exclusion(reason=Reason.CANCELLED, detail=f"{show.status.capitalize()}.")
        # A "from" price is no quote, but it is a floor.
        limit, each = ceiling(request), show.tickets_from
        tickets = request.heads
        if limit and each and limit.currency == each.currency and each.amount * tickets > limit.amount:
            start, budget = (money.written(request.country) for money in (each, limit))
            yield Exclusion(
                reason=Reason.OVER_BUDGET,
                detail=f"Tickets start at {start} each, and you have {budget} in all.",
            )

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        return alike_by(offers, _occasion, "The same name, on the same day, at the same venue.")

    def identity(self, request: EventRequest) -> Identity:
        return Identity(fields_of(request, without=("days", "goal", "budget")))

    def describe(self, request: EventRequest) -> list[str]:
        place = request.destination.name if request.destination else None
        return [
            request.keyword or "",
            request.kind or "",
            ", ".join(filter(None, (request.venue, place))),
            words.dates(request) or "any date",
            words.count(request.heads, "ticket"),
        ]

    def annotate(self, request: EventRequest, offers: list[Offer]) -> list[Offer]:
        return with_distances(request, offers)

    def columns(self, offer: Offer) -> dict[str, str]:
        show = _show(offer)
        return {
            "Date": f"a sight or tour{f', on {_dates(show)}' if show.starts else ''}"
            if show.is_tour
            else _dates(show),
            "Venue": ", ".join(filter(None, (show.venue, show.city))),
            "Advertised": f"from {show.tickets_from.written()} each, not a quote"
            if show.tickets_from
            else "",
            "Rating": rating_column(offer),
        }

    def impossible_gap(self, request: EventRequest) -> None:
        """No limit, since real ticket prices vary too widely between events."""

    def fallback_order(self, request: EventRequest, unpriced: Sequence[Offer]) -> FallbackOrder:
        def soonest(offer: Offer) -> tuple[float, ...]:
            # By its last day, or a season that began months ago would always come first.
            show = _show(offer)
            if show.is_tour:  # it runs on most days, so it follows the events, and its date says nothing
                return 1, len(offer.catches), -(trusted_rating(offer) or 0)
            starts = show.starts or datetime.max
            return 0, len(offer.catches), (show.last_day or starts).toordinal(), starts.hour, starts.minute

        currencies = Counter(
            sorted(each.currency for offer in unpriced if (each := _show(offer).tickets_from))
        )
        if request.goal is not Goal.CHEAPEST or not currencies:
            return FallbackOrder("rating" if all(_show(o).is_tour for o in unpriced) else "date", soonest)
        currency = currencies.most_common(1)[0][0]

        def lowest(offer: Offer) -> tuple[float, ...]:
            each = _show(offer).tickets_from
            amount = float(each.amount) if each and each.currency == currency else inf
            return _show(offer).is_tour, amount, *soonest(offer)

        return FallbackOrder("advertised starting price", lowest)


def _what(request: EventRequest, title: str, show: Show) -> Iterator[Finding]:
    keyword, genres = request.keyword or "", " ".join(show.genres)
    if NOT_ADMISSION.search(title) and not NOT_ADMISSION.search(keyword):
        yield Exclusion(reason=Reason.ACCESSORY, detail="An extra, not a ticket to the event.")
    names = (keyword, SYNONYMS.get(keyword, keyword))
    if keyword.lower() in ("tour", "tours"):  # a band's "World Tour" is none
        if not (show.is_tour or mentions(genres, "tour")):
            yield Exclusion(reason=Reason.WRONG_ITEM, detail="Not a sight or a tour.")
    elif keyword and not any(mentions(genres, name) for name in names):
        if not any(mentions(" ".join((title, *show.performers)), name) for name in names):
            yield Exclusion(reason=Reason.WRONG_ITEM, detail=f"Does not mention {keyword}.")
        elif IMITATION.search(" ".join((title, genres, *show.performers))) and not IMITATION.search(keyword):
            yield Exclusion(reason=Reason.WRONG_ITEM, detail=f"A tribute, not {keyword}.")
    if request.kind:
        told = " ".join(genre for genre in show.genres if genre != UMBRELLA or len(show.genres) == 1)
        if any(mentions(f"{told} {'' if told else title}", word) for word in KIND_WORDS[request.kind]):
            return
        if told:
            yield Exclusion(
                reason=Reason.WRONG_ITEM, detail=f"Listed as {show.genres[-1]}, not {request.kind}."
            )
        elif not keyword:
            yield unconfirmed(f"that it is {request.kind}")


def _when(request: EventRequest, show: Show, now: datetime) -> Iterator[Finding]:
    if show.starts is None and show.is_tour:
        if request.start_date:
            yield unconfirmed(f"that it runs on {words.dates(request)}")
        return
    if show.starts is None:
        yield uncheckable("It gives no date, so it cannot be held to your request.")
        return
    first, last = show.starts.date(), show.last_day or show.starts.date()
    local = clock_in(request.destination, now)
    has_begun = (
        request.destination and show.starts.time() != time.min and show.starts.replace(tzinfo=None) < local
    )
    if last < local.date() or (has_begun and first == last):
        yield Exclusion(reason=Reason.WRONG_DATE, detail=f"It was on {_dates(show)}.")
    if request.start_date and (last < request.start_date or first > (request.end_date or request.start_date)):
        yield Exclusion(reason=Reason.WRONG_DATE, detail=f"On {_dates(show)}, not {words.dates(request)}.")


def _where(request: EventRequest, show: Show, position: Position | None) -> Iterator[Finding]:
    if request.venue and not show.venue:
        yield uncheckable(f"It names no venue, and you asked for {request.venue}.")
    elif request.venue and show.venue and not mentions(f"{show.venue} {show.city or ''}", request.venue):
        yield Exclusion(reason=Reason.WRONG_PLACE, detail=f"At {show.venue}, not {request.venue}.")
    yield from held_near(request, position)
    if request.near and not located_near(request):
        yield Caveat(
            kind="area", text=f"Its distance from {request.near.text} is not checked: see it on a map."
        )
    if (place := request.destination) is None or located_near(request):
        return
    spot = Stop(name=show.venue or "It", city=show.city, latitude=show.latitude, longitude=show.longitude)
    if (inside := is_in(spot, place)) is None:
        yield uncheckable(f"Nothing shows that it is in {place.name}.")
    elif not inside:
        where = ", ".join(filter(None, (show.venue, show.city))) or "another place"
        yield Exclusion(reason=Reason.WRONG_PLACE, detail=f"At {where}, outside {place.name}.")
    yield from on_outskirts(spot, place)


def _occasion(offer: Offer) -> Hashable:
    show = _show(offer)
    return (*words_of(offer.title), show.starts and show.starts.date(), *words_of(show.venue or ""))


def _dates(show: Show) -> str:
    if (starts := show.starts) is None:
        return ""
    if show.last_day and show.last_day != starts.date():
        return f"{words.day(starts)} – {words.day(show.last_day)} {show.last_day.year}"
    return f"{words.day(starts)} {starts.year}" + (f", {starts:%H:%M}" if starts.time() != time.min else "")

"""Words a trip's journeys, stays and hire car as the items of a plan."""

import datetime as dt
from collections.abc import Iterator, Sequence

from backend.domain import words
from backend.domain.address import web_link
from backend.domain.offer import Offer
from backend.trip.itinerary.clocks import at, clock, minute_of, minutes
from backend.trip.itinerary.items import map_link
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.passages import Passage
from backend.trip.itinerary.plan import Item, Stop
from backend.trip.itinerary.stays import position
from backend.trip.itinerary.timetable import Frame, way_minutes

CHECK_OUT, CHECK_IN = clock(11), clock(15)


def with_the_stay(
    stop: Stop, items: list[Item], frames: Sequence[Frame], *, is_settled: bool = False
) -> list[Item]:
    """Those who are settled there already do not arrive."""
    if not stop.nights:
        return items
    name = plain(stop.stay.title, 80) if stop.stay else stop.own_stay or f"your lodging in {stop.name}"
    point = position(stop.stay)

    def moment(when: dt.datetime, title: str, note: str = "") -> Item:
        item = Item(
            start=when,
            end=when,
            kind="stay",
            title=title,
            note=note,
            url=stop.stay and web_link(stop.stay.url),
        )
        return (
            item.but(latitude=point[0], longitude=point[1], map_url=map_link(point, name)) if point else item
        )

    minute = minute_of(stop.arrives, stop.first_day)
    if stop.own_stay:
        arrival = moment(stop.arrives, f"Arrive at {name}")
    elif minute < CHECK_IN - 60:
        arrival = moment(
            stop.arrives, f"Leave your bags at {name}", "Rooms are usually ready from mid-afternoon."
        )
    else:
        arrival = moment(
            stop.arrives,
            f"Check in at {name}",
            "Tell them that you will be late." if minute >= clock(22) else "",
        )
    last_day = [item for item in items if item.start.date() == stop.last_day]
    title = f"{'Leave' if stop.own_stay else 'Check out of'} {name}"
    if last_day:
        first = last_day[0]
        spot = (
            None if first.latitude is None or first.longitude is None else (first.latitude, first.longitude)
        )
        # Its offset is that day's own, which a change of the clocks may have moved.
        morning = at(stop.last_day, frames[-1].opens, first.start.tzinfo or dt.UTC)
        in_time = first.start - minutes(way_minutes(point, spot) if point and spot else 0)
        leaving = moment(min(morning, in_time), title, "Leave your bags there until you set off.")
    else:
        latest = at(stop.last_day, CHECK_OUT, stop.leaves.tzinfo or dt.UTC)
        leaving = moment(max(min(stop.leaves, latest), stop.arrives), title)
    return [*[arrival] * (not is_settled), *items[: len(items) - len(last_day)], leaving, *last_day]


def journey(passage: Passage | None, *, from_home: bool = False) -> Iterator[Item]:
    if passage is None:
        return
    if passage.lead and not from_home:
        title = f"To {plain(passage.leaves_from, 80)}"
        yield Item(
            start=passage.sets_off,
            end=passage.departs,
            kind="travel",
            title=title,
            note="With time to spare.",
        )
    offer, length = passage.offer, words.duration((passage.arrives - passage.departs) // minutes(1))
    if passage.is_timed:
        notes = [f"{length}.", *(caveat.text for caveat in (offer.catches if offer else ()))]
        if from_home:
            notes.append(f"Set off by {passage.sets_off:%H:%M}.")
    elif offer:
        notes = [
            "The fare covers this flight, but you choose its time when you book, so the day is kept free."
        ]
    elif passage.mode:
        check = "the route" if passage.mode == "car" else "the timetable"
        notes = [f"About {length}, estimated from the distance. Check {check} at the link."]
    else:
        notes = [f"No suitable departure was found. Judging by the distance, allow about {length}."]
    url = web_link(offer.url) if offer else passage.link
    yield Item(
        start=passage.departs,
        end=passage.arrives,
        kind="travel",
        title=plain(passage.title),
        url=url,
        note=plain(" ".join(notes)),
    )


def moment_of_travel(when: dt.datetime, title: str, offer: Offer | None = None) -> Item:
    return Item(start=when, end=when, kind="travel", title=plain(title), url=offer and web_link(offer.url))

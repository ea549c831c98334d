"""A verified trip as Markdown. Every word that is not our own goes through `text` or `link`."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.trip.itinerary import briefing, tastes
from backend.trip.itinerary.budget import as_shown
from backend.trip.itinerary.changes import NEW_ROUTE
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.fixtures import KEPT_FREE, REST
from backend.trip.itinerary.markup import blocks, bullets, link, picture, table, text
from backend.trip.itinerary.plan import Day, Item, Option, Plan, Stop, Trip
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.unmet import cautions
from backend.trip.itinerary.wishes import Wishes

DEMO_LABEL = "**Demo market: the places, prices, weather and advice here are invented.**"
NO_ORIGIN = (
    "You did not say where you start, so this plan has no flights or other travel there and back, and takes you "
    'to be there from the first morning. Say "from" and your city to add them.'
)
MOST_HIGHLIGHTS, MOST_GONE = 4, 3


def write_plan(plan: Plan, wishes: Wishes, findings: Findings, replaced: str = "") -> str:
    """`replaced` says which trip this one takes the place of."""
    trip = plan.trip
    assert trip
    sections = {
        "Overview": _overview(trip, wishes, findings),
        "What this plan lacks": bullets(map(text, plan.gaps)),
        "Route": _route(trip),
        "Day by day": blocks(*(_day(number, day, trip) for number, day in enumerate(trip.days, 1))),
        "Getting around, and further afield": briefing.towns(trip, findings),
        "Budget": _budget(trip, wishes, findings),
        "Weather and packing": briefing.weather_and_packing(plan.weather, trip, wishes, findings),
        "Safety": briefing.safety(trip, wishes, findings),
        "Visas and entry": briefing.visas(trip, wishes, findings),
        "Travellers' tips": briefing.tips(findings),
        "Pictures and video": _media(plan),
        "Checks": bullets(
            f"{'✓' if check.passed else '✗'} **{check.name.capitalize()}.** {text(check.detail)}"
            for check in trip.checks
        ),
        "Sources": bullets(
            link(credit.name, credit.url) + (f" ({text(credit.licence)})" if credit.licence else "")
            for credit in plan.credits
        ),
    }
    failed = " ".join(check.detail for check in trip.checks if not check.passed)
    rescue = (
        f" **The smallest change that would rescue it:** {text(trip.rescue)} {text(say_yes(plan))}"
        if trip.rescue
        else ""
    )
    return blocks(
        f"# {text(plan.title)}",
        DEMO_LABEL if plan.demo else "",
        text(replaced),
        f"**Changed:** {text('; '.join(plan.changes))}." if plan.changes else None,
        failed
        and f"> **{'This trip does not work as asked.' if rescue else 'Take care.'}** {text(failed)}{rescue}",
        *(f"## {title}\n\n{body}" for title, body in sections.items() if body),
    )


def write_reply(plan: Plan, told: Iterable[str]) -> str:
    """Plain text. `told` is what this turn has to say beside its changes."""
    assert plan.trip
    costs = plan.trip.budget
    total = Money(amount=round(costs.total, 0), currency=costs.currency).written(plan.request.country)
    route = f" ({words.listed(plan.trip.stops)})" if len(plan.trip.stops) > 1 else ""
    if all(stop in plan.title for stop in plan.trip.stops) or any(NEW_ROUTE in each for each in plan.changes):
        route = ""
    cost = (
        f", about {total}{' without what could not be priced' if costs.lacks_essentials else ''}"
        if costs.lines
        else ""
    )
    changed = (f"• {change[0].upper()}{change[1:]}" for change in plan.changes)
    rescue = " ".join(filter(None, (plan.trip.rescue, say_yes(plan))))
    return "\n".join(
        filter(
            None,
            (f"{plan.title}{route}, {words.dates(plan.request)}{cost}.", *changed, *told, rescue),
        )
    )


def write_changed_days(before: Trip, after: Trip) -> str:
    """Each day that differs, in one line: what it gains, what it loses, and whether the rest has new times."""
    shift = after.days[0].date - before.days[0].date  # a trip that moves as a whole keeps its days
    shift *= len(after.days) == len(before.days)

    def times(day: Day) -> dict[str, dt.time]:
        named = (item for item in day.items if item.url or item.is_own or item.title in (REST, KEPT_FREE))
        return {item.title: item.start.time() for item in named}

    def line(day: Day) -> str:
        was, now = old.get(day.date, {}), times(day)
        new = ", ".join(f"{at:%H:%M} {text(title)}" for title, at in now.items() if title not in was)
        gone = text(words.first_few([title for title in was if title not in now], MOST_GONE))
        is_retimed = any(was.get(title, at) != at for title, at in now.items())
        said = "; ".join(filter(None, (new, gone and f"without {gone}", "new times" * is_retimed)))
        return said and f"**{words.day(day.date)}:** {said}"

    old = {day.date + shift: times(day) for day in before.days}
    return bullets(filter(None, map(line, after.days)))


def say_yes(plan: Plan) -> str:
    return f"Say “yes” to {plan.offer[0].lower()}{plan.offer[1:]}." if plan.offer else ""


def write_options(options: Sequence[Option], when: str, question: str) -> str:
    lines = (
        f"{number}. **{text(option.name)}** ({'domestic' if option.domestic else text(country_name(option.country))}). "
        f"{text(option.why)}"
        for number, option in enumerate(options, 1)
    )
    basis = (
        "These come from Vouch's own notes on the seasons. Nothing is researched or priced until you choose."
    )
    return blocks(f"# Three ideas for {text(when)}", "\n".join(lines), basis, text(question))


def _money(amount: Decimal, trip: Trip, wishes: Wishes) -> str:
    return text(Money(amount=amount, currency=trip.budget.currency).written(wishes.request.country))


def _commission(offer: Offer | None) -> str:
    return f" *({text(offer.commission)})*" if offer and offer.commission else ""


def _overview(trip: Trip, wishes: Wishes, findings: Findings) -> str:
    request, costs = wishes.request, trip.budget
    start = f", from {request.origin.name}" if request.origin else ""
    summary = f"{words.dates(request)} {wishes.span[1].year}, for {words.party(request)}{start}: {words.listed(trip.stops)}."
    cost = ""
    if costs.lines:
        absent = ["the fares or stays that could not be priced"] if costs.lacks_essentials else []
        absent += ["food and local transport"] if costs.lacks_allowances else []
        lacking = f", without {', or '.join(absent)}" if absent else ""
        cost = f" About **{_money(round(costs.total, 0), trip, wishes)}** in all{lacking}."
    planned = {(item.title, item.url) for item in trip.items}
    listed = (sight for town in findings.sights.values() for sight in town)
    sights = list({sight.name: sight for sight in listed if (sight.name, sight.url) in planned}.values())
    best = highlights(sights, request.interests)
    notes = [best and f"Highlights: {words.listed(sight.name for sight in best)}."]
    for interest in request.interests if sights else ():
        matching = [
            s.name for s in sights if tastes.suits(s, [interest]) or (interest, s.kind) == ("food", "eat")
        ]
        notes.append(
            f"For {interest}: {words.first_few(matching, 3) or 'the sources list nothing that fits these days'}."
        )
    notes += [
        (request.origin is None and not request.has_tickets and NO_ORIGIN) or "",
        *cautions(trip, wishes, findings),
        *trip.repairs,
        (request.assumptions and f"Assumed: {'; '.join(request.assumptions)}.") or "",
    ]
    return blocks(
        text(summary) + cost, bullets(text(note) for note in notes if isinstance(note, str) and note)
    )


def highlights(sights: Iterable[Sight], interests: Sequence[str]) -> list[Sight]:
    """The best known for each interest, and then the best known of the rest, of kinds not yet named."""
    left = sorted((sight for sight in sights if sight.kind != "eat"), key=lambda sight: -sight.fame)
    chosen: list[Sight] = []
    while left and len(chosen) < MOST_HIGHLIGHTS:
        unserved = [each for each in interests if not any(tastes.suits(sight, [each]) for sight in chosen)]
        kinds = {tastes.nature(sight) for sight in chosen}
        best = min(left, key=lambda sight: (not tastes.suits(sight, unserved), tastes.nature(sight) in kinds))
        left.remove(best)
        chosen.append(best)
    return chosen


def _route(trip: Trip) -> str:
    def row(stop: Stop) -> tuple[str, ...]:
        stay = (
            text(f"At {stop.own_stay}")
            if stop.own_stay
            else "No offer found"
            if stop.nights
            else "None needed"
        )
        if stop.stay:
            rating = f", rated {stop.stay.rating:g}/5" if stop.stay.rating else ""
            catches = "".join(f" {text(caveat.text)}" for caveat in stop.stay.catches)
            stay = f"{link(stop.stay.title, stop.stay.url)}{rating}{'.' if catches else ''}{catches}{_commission(stop.stay)}"
        return (
            text(stop.name),
            f"{words.day(stop.first_day)} – {words.day(stop.last_day)}",
            str(stop.nights),
            stay,
        )

    return table(("Stop", "Dates", "Nights", "Stay"), map(row, trip.route))


def _day(number: int, day: Day, trip: Trip) -> str:
    left = next((stop.name for stop in trip.route[:-1] if stop.last_day == day.date), None)
    where = f"{left} to {day.place}" if left else day.place
    where += f", with a day trip to {day.day_trip}" if day.day_trip else ""
    if day.date < min(trip.route[0].first_day, trip.route[0].arrives.date()):
        where = f"On the way to {day.place}"
    return blocks(
        f"### Day {number}, {words.day(day.date)}: {text(where)}",
        bullets(_item(item, day.date, trip) for item in day.items),
    )


def _item(item: Item, day: dt.date, trip: Trip) -> str:
    def time(moment: dt.datetime) -> str:
        return f"{moment:%H:%M}" + (f" {moment:%a}" if moment.date() != day else "")

    when = time(item.start) if item.start == item.end else f"{time(item.start)}–{time(item.end)}"
    zones = " Times are local." if item.start.utcoffset() != item.end.utcoffset() else ""
    facts = (
        item.address,
        item.directions,
        item.price,
        item.booking if (item.booking or "") not in item.note else None,
    )
    links = (link(name, url) for name, url in (("Site", item.site), ("Map", item.map_url)) if url)
    more = " · ".join((*(text(fact.rstrip(".")) for fact in facts if fact), *links))
    said = " ".join(filter(None, (text(item.note) + zones, more)))
    offers = (line.offer for line in trip.budget.lines if item.url and line.url == item.url)
    offer = next((each for each in offers if each and each.commission), None)
    return f"**{when}** {link(item.title, item.url)}{f'. {said}' if said else ''}{_commission(offer)}"


def _budget(trip: Trip, wishes: Wishes, findings: Findings) -> str:
    costs = trip.budget

    def rows() -> Iterator[tuple[str, ...]]:
        for category, group in groupby(costs.lines, key=lambda line: line.category):
            lines = list(group)
            for line in lines:
                basis = f"{line.basis.capitalize()}: {link(line.detail, line.url)}{_commission(line.offer)}"
                yield category.capitalize(), text(line.label), _money(as_shown([line]), trip, wishes), basis
            if len(lines) > 1:
                yield "", f"*All {category}*", f"*{_money(as_shown(lines), trip, wishes)}*", ""
        each = (
            f"About {_money(round(costs.total / wishes.request.heads, 0), trip, wishes)} each"
            if wishes.request.heads > 1
            else ""
        )
        yield "**Total**", "", f"**{_money(as_shown(costs.lines), trip, wishes)}**", each

    rates = words.listed(
        f"1 {rate.base} = {rate.rate:f} {rate.quote} on {rate.date}" for rate in dict.fromkeys(findings.rates)
    )
    fetched = [line.offer.receipt.fetched_at for line in costs.lines if line.offer]
    oldest = min(filter(None, fetched), default=None)
    as_of = f" The oldest is from {oldest.astimezone(dt.UTC):%d %b %H:%M} UTC." if oldest else ""
    return blocks(
        table(("Category", "What", costs.currency, "Basis"), rows()) if costs.lines else None,
        f"**Not in the total:** {text('; '.join(costs.unknown))}." if costs.unknown else None,
        f"Quotes are for the whole party, and can change.{as_of} Nothing is booked." if fetched else None,
        rates and f"Converted at {text(rates)}.",
    )


def _media(plan: Plan) -> str:
    pictures = (
        f"{picture(image.title, image.url)}\n\n"
        f"{link(image.title, image.page_url)}, by {text(image.author)}, {link(image.licence, image.licence_url)}"
        for image in plan.images
    )
    video = f"Video: {link(plan.video.title, plan.video.url)}" if plan.video else "No video was found."
    return blocks(*pictures, None if plan.images else "No pictures were found.", video)

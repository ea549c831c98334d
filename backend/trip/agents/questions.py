"""The planner's tool calls, each with a check of its answer against the place and dates asked for."""

import datetime as dt
import re
from collections.abc import Sequence

from backend.core import tracing
from backend.domain import words
from backend.domain.address import web_link
from backend.domain.codes import country_name
from backend.domain.place import Place, lies_in, point_of
from backend.trip.agents.researcher import Question
from backend.trip.itinerary import tastes
from backend.trip.itinerary.clocks import each_day
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.notebook import Span
from backend.trip.itinerary.research import (
    Advice,
    Conversion,
    Dates,
    Excerpt,
    Media,
    Sight,
    Sights,
    Threads,
    Weather,
    WebResults,
)
from backend.trip.itinerary.route import km_apart
from backend.trip.messages.names import names_elsewhere
from backend.trip.tools.client import ToolFailed
from backend.trip.tools.locate import in_gazetteer

HOUR, DAY = dt.timedelta(hours=1), dt.timedelta(1)
SAME_WEATHER_KM, SAME_TOWN_KM, FURTHEST_SIGHT_KM = 65, 25, 60
FORECAST_REACH = dt.timedelta(17)
YOUTUBE = re.compile(r"https://www\.youtube\.com/watch\?v=[\w-]{11}", re.ASCII)


def full_name(place: Place) -> str:
    """A name that the tools will not take for a namesake."""
    country = country_name(place.country or "")
    forms = [
        (place.name, place.region, country),
        (place.name, country),
        (place.name, place.country),
        (place.name,),
    ]
    names = [", ".join(dict.fromkeys(filter(None, form))) for form in forms]
    # The tools may be another process's, whose user lives elsewhere, so the fullest name that is known comes first.
    for name in names:
        found = in_gazetteer(name, "US")
        if found and found.country == place.country and km_apart(found, place) <= SAME_TOWN_KM:
            return name
    return names[0]


def _must_be(found: Place, asked: Place, km: float) -> None:
    distance = found.km_from(*point_of(asked))
    if distance is None or distance > km:
        raise ToolFailed(
            f"The answer was for somewhere other than {asked.name}, and was set aside.", "wrong_place"
        )


def _dates(span: Span) -> dict[str, object]:
    return {"start_date": span[0], "end_date": span[1]}


def weather(place: Place, span: Span, today: dt.date) -> Question[Weather]:
    def vet(found: Weather) -> Weather:
        _must_be(found.place, place, SAME_WEATHER_KM)
        sound = {
            day.date: day
            for day in found.days
            if day.low_c <= day.high_c and not (day.is_forecast and day.date > today + FORECAST_REACH)
        }
        wanted = each_day(*span)
        if not (days := tuple(sound[day] for day in wanted if day in sound)):
            raise ToolFailed("The answer had nothing for those dates.", "empty")
        lacking = f"No weather was found for {len(wanted) - len(days)} of the {len(wanted)} days."
        return found.but(days=days, gaps=found.gaps or ((lacking,) if len(days) < len(wanted) else ()))

    arguments = {"place": full_name(place), **_dates(span)}
    return Question(f"Weather in {place.name}", "get_climate_data", arguments, Weather, vet, 3 * HOUR, span)


def sights(place: Place, span: Span) -> Question[Sights]:
    def is_sound(sight: Sight) -> bool:
        point = tastes.spot(sight)
        is_here = point is None or (place.km_from(*point) or 0) <= max(
            place.radius_km or 0, FURTHEST_SIGHT_KM
        )
        is_on = sight.kind != "event" or any(tastes.is_on(sight, day) for day in each_day(*span))
        return bool(is_here and is_on and plain(sight.name) and web_link(sight.url))

    def vet(found: Sights) -> Sights:
        _must_be(found.place, place, SAME_TOWN_KM)
        if not (sound := list(filter(is_sound, found.sights))) and not found.towns:
            tracing.caught("empty")
        if any(map(tastes.spot, found.sights)) and not any(map(tastes.spot, sound)):
            raise ToolFailed(
                f"Nothing in the answer was in {place.name} on those dates, so it was set aside.",
                "wrong_place",
            )
        tidied = (sight.but(name=plain(sight.name, 100), url=web_link(sight.url)) for sight in sound)
        return found.but(
            sights=tuple(tidied), towns=tuple(town for town in found.towns if lies_in(town, place))
        )

    arguments = {"place": full_name(place), **_dates(span)}
    return Question(
        f"Sights and events in {place.name}", "fetch_events_api", arguments, Sights, vet, DAY, span
    )


def towns(area: Place) -> Question[Sights]:
    def vet(found: Sights) -> Sights:
        _must_be(found.place, area, SAME_TOWN_KM)
        inside = [town for town in found.towns if lies_in(town, area)]
        return found.but(
            sights=(),
            towns=tuple(
                [town for town in inside if town.region == area.name] * (area.kind == "region") or inside
            ),
        )

    return Question(
        f"Towns in {area.name}", "fetch_events_api", {"place": full_name(area)}, Sights, vet, 7 * DAY
    )


def advice(country: str, passport: str | None) -> Question[Advice]:
    def vet(found: Advice) -> Advice:
        if found.country != country or (passport and found.passport != passport):
            raise ToolFailed(
                "The answer was for another country or passport, and was set aside.", "wrong_place"
            )
        # Having no passport to look up is no failure, and the plan says how to give one.
        return found.but(gaps=tuple(gap for gap in found.gaps if "VOUCH_PASSPORT" not in gap))

    arguments = {"country": country} | ({"passport": passport} if passport else {})
    return Question(
        f"Official advice for {country_name(country)}", "get_travel_advice", arguments, Advice, vet, 6 * HOUR
    )


def about(excerpts: Sequence[Excerpt], places: Sequence[Place]) -> tuple[Excerpt, ...]:
    linked = [excerpt for excerpt in excerpts if web_link(excerpt.url)]
    kept = tuple(
        excerpt for excerpt in linked if not names_elsewhere(f"{excerpt.title}. {excerpt.text}", places)
    )
    if linked and not kept:
        raise ToolFailed("The answer was about somewhere else, and was set aside.", "wrong_place")
    return kept


def tips(place: Place, topic: str = "tips") -> Question[Threads]:
    def vet(found: Threads) -> Threads:
        return found.but(threads=about(found.threads, [place]))

    arguments = {"query": f"{place.name} {topic}"}
    return Question(f"Travellers on {place.name}: {topic}", "search_reddit", arguments, Threads, vet, DAY)


def articles(place: Place, interests: Sequence[str]) -> Question[WebResults]:
    def vet(found: WebResults) -> WebResults:
        return found.but(hits=about(found.hits, [place]))

    topic = words.listed(interests[:3])
    arguments = {"query": f"best {topic} in {full_name(place)}"}
    return Question(f"Articles on {topic} in {place.name}", "search_web", arguments, WebResults, vet, DAY)


def media(place: Place) -> Question[Media]:
    def vet(found: Media) -> Media:
        titles = [found.video.title] if found.video else [image.title for image in found.images]
        if names_elsewhere(". ".join(titles), [place]):
            raise ToolFailed(
                f"The answer showed somewhere other than {place.name}, and was set aside.", "wrong_place"
            )
        images = tuple(
            image.but(licence_url=web_link(image.licence_url))
            for image in found.images
            if web_link(image.url) and web_link(image.page_url)
        )
        return found.but(
            images=images, video=found.video if found.video and YOUTUBE.fullmatch(found.video.url) else None
        )

    return Question(
        f"Pictures of {place.name}", "search_media", {"place": full_name(place)}, Media, vet, 7 * DAY
    )


def rate(base: str, quote: str) -> Question[Conversion]:
    def vet(found: Conversion) -> Conversion:
        if (found.rate.base, found.rate.quote) != (base, quote) or found.rate.rate <= 0:
            raise ToolFailed("The answer was for other currencies, and was set aside.", "wrong_currency")
        return found

    arguments = {"amount": 100, "from_currency": base, "to_currency": quote}
    return Question(
        f"The rate from {base} to {quote}", "convert_currency", arguments, Conversion, vet, 6 * HOUR
    )


def calendar(start: dt.date, days: int) -> Question[Dates]:
    arguments = {"expression": f"{words.count(days, 'day')} starting {start}"}
    return Question("The trip's dates", "calendar_math", arguments, Dates, lambda found: found, DAY)

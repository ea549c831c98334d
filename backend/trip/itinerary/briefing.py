"""The write-up's advice: getting around, weather and packing, safety, entry rules and travellers' tips."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from backend.domain import words
from backend.domain.codes import country_name
from backend.trip.itinerary import tastes
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.markup import blocks, bullets, link, plain, text
from backend.trip.itinerary.plan import StopWeather, Trip
from backend.trip.itinerary.research import Notice, TourLead, WeatherDay
from backend.trip.itinerary.wishes import Wishes

RAINY_MM = 2
MOST_TIPS, MOST_ARTICLES, MOST_NEXT = 5, 3, 4
TOPICS = {
    "advisory": "Advisory",
    "safety": "Safety",
    "laws": "Local laws",
    "health": "Health",
    "women": "For women",
}


def towns(trip: Trip, findings: Findings) -> str:
    lines = []
    for name, guide in ((name, findings.guides[name]) for name in trip.stops if name in findings.guides):
        parts = (
            [f"{text(around.text)} ({link('more', around.url)})"] if (around := guide.getting_around) else []
        )
        onward = [each for each in guide.go_next if each.title not in trip.stops]
        for what, pages in (("Walks and routes", guide.itineraries), ("Nearby", onward)):
            if pages:
                parts.append(
                    f"{what}: {', '.join(link(page.title, page.url) for page in pages[:MOST_NEXT])}."
                )
        if guide.tours:
            parts.append(
                f"Tours, not in the budget: {'; '.join(map(_tour, guide.tours))}. "
                "TicketLens lists them, and may earn a commission."
            )
        lines += [f"**{text(name)}.** {' '.join(parts)}"] if parts else []
    return bullets(lines)


def _tour(tour: TourLead) -> str:
    price = f" (from about {text(tour.price_from.written())})" if tour.price_from else ""
    return f"{link(tour.title, tour.url)}{price}"


def weather_said(days: Sequence[WeatherDay], country: str) -> str:
    """Plain text. A forecast and an average are never blended."""

    def degrees(celsius: float) -> str:
        return f"{round(celsius)} °C" + (f" ({round(celsius * 1.8 + 32)} °F)" if country == "US" else "")

    sentences = []
    for is_forecast, label in ((True, "Forecast"), (False, "Typical of past years, not a forecast")):
        if not (some := [day for day in days if day.is_forecast is is_forecast]):
            continue
        high, low = fmean(day.high_c for day in some), fmean(day.low_c for day in some)
        rain = [day.rain_mm for day in some if day.rain_mm is not None]
        if is_forecast and len(some) == 1:
            sky = f", {some[0].sky}" if some[0].sky else ""
        elif not rain:
            sky = ""
        elif is_forecast:
            wet = [words.day(day.date) for day in some if (day.rain_mm or 0) >= RAINY_MM]
            sky = f", with rain on {words.listed(wet)}" if wet else ", mostly dry"
        else:
            sky = f", about {fmean(rain):.0f} mm of rain a day" if fmean(rain) >= 1 else ", little rain"
        span = " – ".join(dict.fromkeys(words.day(day.date) for day in (some[0], some[-1])))
        sentences.append(f"{label} ({span}): {degrees(high)} by day, {degrees(low)} at night{sky}.")
    return " ".join(sentences)


def weather_and_packing(
    weather: Sequence[StopWeather], trip: Trip, wishes: Wishes, findings: Findings
) -> str:
    known = {stop.place: weather_said(stop.days, wishes.request.country) for stop in weather}
    lines = (
        f"**{text(name)}.** {text(known.get(name) or 'No weather could be found.')}" for name in trip.stops
    )
    return blocks(bullets(lines), f"**Pack** {to_pack(weather, trip, findings)}.")


def to_pack(weather: Sequence[StopWeather], trip: Trip, findings: Findings) -> str:
    planned = {item.title for day in trip.days for item in day.items if item.kind == "visit"}
    sights = (sight for found in findings.sights.values() for sight in found if sight.name in planned)
    themes = {theme for sight in sights for theme in tastes.nature(sight)}
    return "; ".join(_packing([day for stop in weather for day in stop.days], themes))


def _packing(days: Sequence[WeatherDay], themes: set[str]) -> Iterator[str]:
    if days:
        coldest, hottest = min(day.low_c for day in days), max(day.high_c for day in days)
        if coldest < 4:
            yield "a warm coat, hat and gloves"
        elif coldest < 16:
            yield "a jacket and layers for the evenings"
        if hottest >= 26:
            yield "light clothes, a sun hat, sunscreen and a water bottle"
        if any((day.rain_mm or 0) >= RAINY_MM for day in days):
            yield "a raincoat or umbrella"
    yield "shoes fit for trails" if "hiking" in themes else "comfortable walking shoes"
    if themes & {"beaches", "diving", "surfing", "relaxing"}:
        yield "swimwear"
    if "temples" in themes:
        yield "something that covers shoulders and knees, for places of worship"


def _countries(trip: Trip) -> list[str]:
    return list(dict.fromkeys(stop.country for stop in trip.route if stop.country))


def _notice(notice: Notice) -> str:
    level = f", level {notice.level} of 4" if notice.level else ""
    topic = f"**{TOPICS[notice.topic]}{level}.** " if notice.topic in TOPICS else ""
    dated = f"updated {notice.updated.day} {notice.updated:%b %Y}" if notice.updated else "undated"
    return f"{topic}{text(notice.text, 450)} ({link(notice.source, notice.url)}, {dated})"


def safety(trip: Trip, wishes: Wishes, findings: Findings) -> str:
    parts = []
    # Someone alone may be a woman who did not think to say so.
    topics = [
        topic
        for topic in TOPICS
        if topic != "women" or wishes.request.for_women or wishes.request.travellers == 1
    ]
    for country in _countries(trip):
        name, advice = text(country_name(country)), findings.advice.get(country)
        notices = [
            notice
            for topic in topics
            for notice in (advice.notices if advice else ())
            if notice.topic == topic
        ]
        lines = [_notice(notice) for notice in notices]
        if not any(notice.topic == "advisory" for notice in notices):
            why = "was found" if advice else "could be fetched"
            lines.append(f"No official advisory for {name} {why}. That does not mean that it is safe.")
        if wishes.request.for_women and not any(notice.topic == "women" for notice in notices):
            lines.append(f"No official advice for women in {name} was found.")
        parts += [f"**{name}**" if len(_countries(trip)) > 1 else "", bullets(lines)]
    if wishes.request.for_women:
        parts.append(
            "As you are a woman travelling alone, the days end by 22:00, and private rooms and daytime journeys were "
            "preferred. Use licensed taxis after dark, and share this plan with someone at home."
        )
    return blocks(*parts)


def safety_said(trip: Trip, wishes: Wishes, findings: Findings) -> Iterator[str]:
    """In plain text, for an answer."""
    topics = ("advisory", "safety", *("women",) * wishes.request.for_women)
    for country in _countries(trip):
        notices = advice.notices if (advice := findings.advice.get(country)) else ()
        for notice in filter(None, (next((n for n in notices if n.topic == t), None) for t in topics)):
            yield f"{country_name(country)}. {TOPICS[notice.topic]}: {plain(notice.text, 300)} ({notice.source})"


def entry_rules(trip: Trip, findings: Findings) -> Iterator[str]:
    """In plain text, for a reply. Nothing, for a country whose rules were not looked up for a passport."""
    for country in _countries(trip):
        if (advice := findings.advice.get(country)) and advice.passport:
            notices = (each for each in advice.notices if each.topic == "entry")
            rules = " ".join(f"{plain(each.text, 450)} ({plain(each.source)})" for each in notices)
            rules = "you need no visa." if advice.passport == country else rules
            about = f"{country_name(country)}, on a passport from {country_name(advice.passport)}"
            yield f"{about}: {rules or 'no entry rules were found. Ask its embassy before you book.'}"


def visas(trip: Trip, wishes: Wishes, findings: Findings) -> str:
    lines, request = [], wishes.request
    home = request.origin.country if request.origin else request.country
    for country in _countries(trip):
        name, advice = text(country_name(country)), findings.advice.get(country)
        if advice and advice.passport == country:
            lines.append(f"{name}: you hold its passport, so you need no visa.")
        elif country == home and len(_countries(trip)) == 1:
            lines.append(
                f"No border is crossed{'' if request.origin else ' if you start in the same country'}."
            )
        elif advice and advice.passport:
            passport = text(country_name(advice.passport))
            rules = [_notice(notice) for notice in advice.notices if notice.topic == "entry"]
            rules = rules or ["no entry rules were found. Ask its embassy before you book."]
            lines += [f"**{name}, on a passport from {passport}:** {rule}" for rule in rules]
        elif advice:
            lines.append(
                f'{name}: the rules depend on your passport. Say, for example, "I have a Canadian passport".'
            )
        else:
            lines.append(f"{name}: entry rules could not be fetched. Ask its embassy before you book.")
    return bullets(lines)


def tips(findings: Findings) -> str:
    # One from each search in turn, so that no stop or subject crowds the others out.
    ranked = sorted(
        ((rank, thread) for found in findings.threads for rank, thread in enumerate(found.threads)),
        key=lambda pair: pair[0],
    )
    threads = list({thread.text or thread.url: thread for _, thread in ranked}.values())[:MOST_TIPS]
    articles = list({article.title: article for article in findings.articles}.values())[:MOST_ARTICLES]
    what = (
        "Search snippets from Reddit"
        if any(found.are_snippets for found in findings.threads)
        else "From Reddit"
    )
    return blocks(
        f"{what}: other travellers' opinions, not checked." if threads else "No tips were found.",
        bullets(
            f"{link(thread.title, thread.url)}{': ' if thread.text else ''}{text(thread.text, 220)}"
            for thread in threads
        ),
        f"Further reading: {'; '.join(link(a.title, a.url) for a in articles)}." if articles else None,
    )

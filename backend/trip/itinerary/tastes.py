"""Infers from a sight's description whom it suits, how long it takes, and when it is open."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from opening_hours import OpeningHours, State, validate

from backend.domain.place import Point
from backend.trip.itinerary.clocks import minute_of
from backend.trip.itinerary.research import Sight

Hours = tuple[tuple[int, int], ...]
"""Stretches of a day, in minutes since midnight."""

# The keys are the request reader's interests, and some of the planner's own.
SIGNS: Mapping[str, str] = {
    "hiking": "hik(e|es|ing)|trails?|treks?|trekking|summit|gorge",
    "street food": "street food|hawkers?|night market|food (market|stalls?|court|hall)|yatai|food carts?",
    "food": "food|cooking|culinary|cuisine|tasting",
    "museums": "museums?|museo|museu|musée|gallery",
    "art": "arts?|galler(y|ies)|paintings?|sculptures?|murals?",
    "history": "histor(y|ic|ical)|castle|palace|fort(ress)?|ruins?|ancient|medieval|memorial|heritage|archaeolog\\w+",
    "culture": "cultur(e|al)|traditional|theat(re|er)|opera|crafts?|folk",
    "architecture": "architect\\w*|cathedral|palace|tower|bridge|gothic|baroque|basilica",
    "temples": "temples?|shrines?|monastery|pagoda|mosque|cathedral|church|basilica|wat",
    "beaches": "beach(es)?|cove|lagoon|coast(al|line)?|seaside|cliffs?|praia|playa",
    "nature": "(?<!theme )(?<!amusement )(?<!water )(?<!car )park"
    "|gardens?|forest|lake|waterfalls?|nature|botanic(al)?|valley",
    "mountains": "mount(ain)?s?|peak|summit|ridge|cable car|volcano",
    "wildlife": "wildlife|zoo|aquarium|safari|birds?|sanctuary|whales?",
    "science": "science|scientific|planetarium|observatory|technology|natural history",
    "nightlife": "nightlife|bars?|pub|brewery|nightclub|cocktails?",
    "shopping": "shop(s|ping)|market|bazaar|souk|mall",
    "music": "music|concerts?|jazz|opera|orchestra",
    "wine": "wines?|winery|vineyards?",
    "coffee": "coffee|caf[eé]|tea ?house|roaster[sy]?",
    "photography": "viewpoint|views?|photograph\\w*|panoram\\w+|sunset",
    "adventure": "rafting|kayak\\w*|zip.?line|climbing|paraglid\\w+|canyon|caves?",
    "skiing": "ski|skiing|snowboard\\w*",
    "diving": "div(e|ing)|scuba|snorkel\\w*|reef",
    "surfing": "surf(ing)?",
    "cycling": "cycl(e|ing)|bikes?|bicycles?",
    "relaxing": "spa|baths?|onsen|hot springs?|hammam|yoga|relax",
    "romance": "romantic|sunset|cruise|boat",
    "anime": "anime|manga|ghibli|otaku",
    "theme parks": "(theme|amusement|water) park|disney\\w*|universal studios|roller ?coasters?",
    "children": "child(ren)?|kids?|famil(y|ies)|zoo|aquarium|playground|hands-on|(theme|amusement) park|boat",
    "strenuous": "steep|strenuous|scramble",
    "steps": "stairs?|staircase|steps|climb\\w*|cobble\\w*",
    "level": "wheelchairs?|step-free|barrier-free",
    "adults": "red.light|sex|erotic|hostess|strip clubs?|brothels?|casinos?|cannabis|adults.only|torture",
    "junction": "intersection|(road|traffic|busy|big) junction|roundabout",
    "pastime": "cinemas?|multiplex|karaoke|bowling|fitness|gym|golf|escape rooms?",
    "evening": "musicals|performances|concerts|shows each evening|each evening",
    "snacks": "ice cream|gelat\\w+|shaved ice|desserts? (shop|bar)|patisserie|chocolatier|doughnuts?",
    "fine dining": "fine dining|michelin|tasting menu|kaiseki|haute cuisine",
    "vegetarian": "vegetarians?|veggie|vegans?|plant-based|meat-free",
    "vegan": "vegans?|plant-based",
    "halal": "halal",
    "kosher": "kosher",
    "gluten-free": "gluten.free|c(o)?eliacs?",
}
OUTDOORS = frozenset({"hiking", "beaches", "nature", "mountains", "cycling", "surfing"})
INDOORS = frozenset({"museums", "art", "shopping", "relaxing"})
AT_TABLE = frozenset({"street food", "coffee", "wine"})
"""The interests that affect the choice of a restaurant."""
ON_STAGE = frozenset({"music", "culture", "art", "food", "street food", "wine", "anime", "nightlife"})
"""Those that an event can be for."""
_SURROUNDINGS = re.compile(
    r"\b(?:near|next to|beside|opposite|behind|close to|across from|overlook\w*|(?:walk|minutes|steps) from)\b[^.,;]*",
    re.IGNORECASE,
)
USUAL_MINUTES = {
    "theme parks": 300,
    "skiing": 240,
    "hiking": 180,
    "diving": 180,
    "beaches": 120,
    "museums": 105,
}
_GLANCE = re.compile(
    r"\b(square|bridge|statue|fountain|gate|monument|plaza|piazza|arch|crossing)\b", re.IGNORECASE
)
_NUMBERS = ("one", "two", "three", "four", "five")
_TAKES = re.compile(rf"\b(?:about|around|takes|allow) ([1-5]|{'|'.join(_NUMBERS)}) hours?\b", re.IGNORECASE)


@lru_cache(maxsize=2048)
def _themes_in(words: str) -> frozenset[str]:
    words = words.lower()
    return frozenset(theme for theme, signs in SIGNS.items() if re.search(rf"\b(?:{signs})\b", words))


def themes(sight: Sight) -> frozenset[str]:
    return _themes_in(f"{sight.name}. {sight.summary}")


def nature(sight: Sight) -> frozenset[str]:
    """The kind of sight. Its name is the surer guide, since a summary also mentions what is nearby."""
    return _themes_in(sight.name) or themes(sight)


def described(sight: Sight) -> str:
    """Its listing, with the other words that someone might use for its kind."""
    kinds = nature(sight)
    where = (
        "outdoors outdoor outside" if kinds & OUTDOORS else "indoors indoor inside" if kinds & INDOORS else ""
    )
    is_a_gig = sight.kind == "event" and "music" in themes(sight)
    return " ".join((sight.name, sight.summary, *themes(sight) & {"children"}, where, "concert" * is_a_gig))


def suits(sight: Sight, interests: Iterable[str]) -> list[str]:
    """By what it is, and not by what it is near, or by the names of an event's teams and venue."""
    found = _themes_in(f"{sight.name}. {_SURROUNDINGS.sub('', sight.summary)}")
    found &= AT_TABLE if sight.kind == "eat" else ON_STAGE if sight.kind == "event" else found
    return [interest for interest in interests if interest in found]


def best_known(sights: Iterable[Sight]) -> Sight | None:
    return max((each for each in sights if each.kind == "see"), key=lambda s: (s.fame, s.name), default=None)


def visit_minutes(sight: Sight) -> int:
    if stated := _TAKES.search(sight.summary):
        return 60 * (int(stated[1]) if stated[1].isdigit() else _NUMBERS.index(stated[1].lower()) + 1)
    if sight.summary.lower().startswith(("an hour", "one hour")):
        return 75
    if sight.kind == "event":
        return 120
    if usual := [length for theme, length in USUAL_MINUTES.items() if theme in _themes_in(sight.name)]:
        return usual[0]
    return 30 if _GLANCE.search(sight.name) else {"do": 105, "see": 75}.get(sight.kind, 60)


def spot(sight: Sight) -> Point | None:
    return None if sight.latitude is None or sight.longitude is None else (sight.latitude, sight.longitude)


@lru_cache(maxsize=4096)
def open_hours(hours: str | None, day: dt.date) -> Hours | None:
    """None where they are not known."""
    if not hours or not validate(hours):
        return None
    midnight = dt.datetime.combine(day, dt.time())
    stretches = OpeningHours(hours).intervals(midnight, midnight + dt.timedelta(1))
    return tuple(
        (minute_of(start, day), minute_of(end, day) if end else 24 * 60)
        for start, end, state, _ in stretches
        if state == State.OPEN
    )


def is_on(event: Sight, day: dt.date) -> bool:
    """Whether its source gives that date, year and all."""
    return bool(event.starts and event.starts.date() <= day <= (event.last_day or event.starts.date()))


def start_minute(event: Sight) -> int | None:
    """None for an event with no time given."""
    return (event.starts and minute_of(event.starts, event.starts.date())) or None

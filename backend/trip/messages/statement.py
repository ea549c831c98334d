"""What one message states outright, by the request reader's own rules, and how that alters the wishes."""

import datetime as dt
import re
from dataclasses import dataclass, replace

from backend.domain import words
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import Buyer
from backend.language.dates.phrases import DatePhrase
from backend.language.follow_up.dates import nearest
from backend.language.request.budget import read_currency
from backend.language.request.draft import Draft, quoted
from backend.language.request.findings import survey
from backend.language.request.party import settle_party
from backend.language.request.route import settle_route
from backend.language.request.schedule import settle_schedule
from backend.language.request.stays import settle_stays
from backend.places import candidates
from backend.trip.itinerary.wishes import Wishes
from backend.trip.messages.names import locate, place_in

MOST_UNREAD = 4
AGAINST = re.compile(
    r"\b(?:no|not|without|less|fewer|skip|drop|remove|hate|dislike|avoid|don['’]?t|enough|instead of)\b"
    r"(?:(?!\b(?:but|more|love|prefer|add)\b)[^,;.!])*$",
    re.IGNORECASE,
)
# Words of a conversation about a plan, which say nothing more once the rest is read.
CHATTER = re.compile(
    r"(?:(?:actually|add|also|avoid|backpacking|change|coming|dates?|dislike|don|drop|enjoy|fewer|focus|hate|idea|ideas|"
    r"instead|interested|into|it|joining|keep|less|let|lets|like|love|loves|make|more|move|new|no|not|now|of|ok|okay|"
    r"plan|prefer|raise|lower|rather|remove|s|skip|start|starting|t|thanks|the|and|too|travell?ing|including|increase|budget|country|state)\b\W*)+",
    re.IGNORECASE,
)


@dataclass
class Statement:
    text: str
    buyer: Buyer
    today: dt.date
    is_strict: bool
    """In a follow-up, a word that may be no place at all is not taken for one."""
    planned_start: dt.date | None = None
    """Beside a plan for December, "the 10th" and "Saturday" are in December."""

    def __post_init__(self) -> None:
        draft = self._draft = Draft.of(self.text, self.buyer, self.today)
        found = survey(draft)
        self.budget, self.party = found.budget, settle_party(draft, found.party, "trip")
        self._is_party_faulty = bool(draft.faults)
        self._has_no_children = any(match.meaning == "none" for match in found.party)
        self._stays = settle_stays(draft, found)
        self.currency = read_currency(draft, found.budget)
        self.likes: list[str] = []
        self.dislikes: list[str] = []
        for match in draft.take("interest"):
            is_against = match.start and AGAINST.search(
                draft.sentence.typed(max(0, match.start - 8), match.start)
            )
            (self.dislikes if is_against else self.likes).append(match.meaning)
        cities = draft.take_last("city_count")
        self.city_count = int(cities.number or 0) if cities else None
        self.is_thrifty = any(goal.meaning == "cheapest" for goal in draft.take("goal"))
        wanted, refused = draft.sift(found.mentions)
        self.avoided = {entry.name for mention, _ in refused for entry in mention.candidates}
        mentions = [
            mention
            for mention in wanted
            if not self.is_strict
            or (mention.is_clear and mention.candidates)
            or (mention.cue and mention.text[0].isupper())
        ]
        before = len(draft.assumptions)
        route = settle_route(draft, mentions, "trip")
        self.origin = route.origin
        self.places = [self._as_meant(place) for place in (route.destination, *route.others) if place]
        if self.origin and self.places and self._is_a_stop(self.origin):
            self.places.append(self.origin)
            self.origin = None
        self._mentions = [mention for mention in mentions if not self._kind_of(mention.text)]
        readings = draft.assumptions[before:] if self._mentions == mentions else []
        self._readings = [said for said in readings if len(set(said.split(", "))) > 1 or "," not in said]
        self.schedule = settle_schedule(draft, self._near_the_plan(found.dates), found.length, "trip", None)
        self.is_vague = any(phrase.grain == "period" for phrase in found.dates)
        self._length = (found.length.count + found.length.in_nights or None) if found.length else None
        self.fault = next(iter(draft.faults), None)
        unread = (draft.sentence.typed(*run) for run in draft.unread())
        self.unread = [quoted(typed) for typed in unread if not CHATTER.fullmatch(typed)][:MOST_UNREAD]

    def _near_the_plan(self, phrases: list[DatePhrase]) -> list[DatePhrase]:
        start = self.planned_start
        if not (start and phrases and phrases[0].day and phrases[0].first) or self.places:
            return phrases
        first = phrases[0]
        is_end = self._draft.leg_before(first.start) == "end"
        day = (
            first.day.following(start, self.today)
            if is_end and first.day
            else nearest(first, start, self.today)
        )
        return [replace(first, first=day, last=day), *phrases[1:]]

    def _is_a_stop(self, origin: Place) -> bool:
        """The request reader takes any spare place for the origin, even in "Japan including Kyoto"."""
        lead_in = r"including|include|with|plus|especially|visit|visiting|see|seeing|via|through"
        return bool(re.search(rf"\b(?:{lead_in}) {re.escape(origin.text)}", self.text, re.IGNORECASE))

    def _kind_of(self, name: str) -> str | None:
        """As in "Georgia the country"."""
        name = re.escape(name)
        said = re.search(
            rf"{name},? (?:the |\()(country|state)\b|\b(country|state) of {name}", self.text, re.IGNORECASE
        )
        return (said[1] or said[2]).lower().replace("state", "region") if said else None

    def _as_meant(self, place: Place) -> Place:
        if place.kind == "airport" and (city := place_in(place.name, place.country or "")):
            return city.but(text=place.text, codes=place.codes)
        if not (kind := self._kind_of(place.text)):
            return place
        return next(
            (entry.place(place.text) for entry in candidates(place.text) if entry.kind == kind), place
        )

    @property
    def has_time(self) -> bool:
        return bool(self.schedule.start or self.schedule.end or self.schedule.days)

    def check_places(self) -> None:
        """Raises Unclear for one that is unknown or ambiguous."""
        named = [place for place in (self.origin, *self.places) if place]
        countries = [
            self.buyer.country,
            *{place.country for place in named if place.country} - {self.buyer.country},
        ]
        for mention in self._mentions:
            if (
                not mention.is_qualified
                and len(mention.candidates) != 1
                and any(place.text == mention.text for place in named)
            ):
                locate(mention.text, *countries)

    def applied(self, wishes: Wishes, places: list[Place]) -> Wishes:
        if places:
            nights_at = {place.name: self._stays[place.text] for place in places if place.text in self._stays}
            wishes = wishes.but(stops=(), extra_nights={}, nights_at=nights_at).asking(
                destination=places[0], also_visiting=tuple(places[1:])
            )
            wishes = wishes.assuming("places", "; ".join(self._readings))
        if self.avoided:
            wishes = wishes.but(avoided=tuple(sorted({*wishes.avoided, *self.avoided})))
        if self.origin:
            wishes = wishes.asking(origin=self.origin)
        if self.city_count is not None:
            wishes = wishes.but(stops=()).asking(city_count=self.city_count)
        if self.is_thrifty:
            wishes = wishes.but(rooms="cheap", fares="cheap", meals="cheap")
        interests = {*wishes.request.interests, *self.likes} - {*self.dislikes}
        wishes = wishes.but(dislikes=tuple(sorted({*wishes.dislikes, *self.dislikes} - interests)))
        wishes = self._with_money(wishes.asking(interests=tuple(sorted(interests))))
        return self._with_dates(wishes if self._is_party_faulty else self._with_party(wishes))

    def _with_money(self, wishes: Wishes) -> Wishes:
        wishes, budget = wishes.asking(currency=self.currency), self.budget
        if budget is None:
            return wishes
        if budget.per == "night":
            amount = budget.amount * (wishes.heads if budget.per_person else 1)
            return wishes.but(room_limit=Money(amount=amount, currency=budget.currency))
        is_shared = not budget.per_person and max(self.party.size, wishes.request.travellers) > 1
        return wishes.asking(budget=budget).assuming(
            "budget", "the budget is for everyone together" if is_shared else ""
        )

    def _with_party(self, wishes: Wishes) -> Wishes:
        party, is_settled = self.party, wishes.request.start_date or "party" in wishes.assumed
        is_family = (
            re.search(r"\b(family|kids|children)\b", self.text, re.IGNORECASE) and party.size == party.adults
        )
        is_family = is_family and not self._has_no_children
        if party.is_stated or party.size > party.adults or self._has_no_children:
            adults = party.adults if party.is_stated else wishes.request.adults
            wishes = wishes.asking(
                adults=adults, children=party.children, child_ages=party.child_ages, infants=party.infants
            )
        elif wishes.request.travellers > 1 or (is_settled and not is_family):
            return wishes
        grown = words.count(wishes.request.adults, "adult")
        doubt = (
            f"{grown} and no children, unless you give their number and ages"
            if is_family
            else grown * (not party.is_stated)
        )
        wishes = wishes.but(for_women=wishes.for_women and party.size == 1)
        return wishes.assuming("party", doubt)

    def _with_dates(self, wishes: Wishes) -> Wishes:
        start, end, days = self.schedule.start, self.schedule.end, self.schedule.days
        if self.fault and len(self._draft.faults) > self._is_party_faulty:
            days = self._length  # the dates are asked about, but the length may stand
        elif self.is_vague and start and end:
            wishes = wishes.but(window=(start, end)).asking(start_date=None)
        elif start:
            wishes = wishes.but(window=None).asking(start_date=start).assuming("start", None)
        elif end and wishes.request.start_date:
            days = (end - wishes.request.start_date).days + 1
        elif end:
            wishes = wishes.but(window=(self.today, end))
        return wishes if days is None else wishes.asking(days=days).assuming("length", None)

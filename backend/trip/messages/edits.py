"""Reads the edits that apply only to a trip: "swap Kyoto for Osaka", "two days longer", "a cheaper hotel"."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from backend.domain import words
from backend.domain.place import Place
from backend.domain.request import Buyer
from backend.language.follow_up.dates import take_moves
from backend.language.follow_up.edit import Editor as SearchEditor
from backend.language.follow_up.edit import Unclear as UnclearEdit
from backend.language.follow_up.money import take_budget_changes
from backend.language.follow_up.party import take_recounts
from backend.language.request.draft import Draft
from backend.language.request.party import MOST_OTHERWISE
from backend.language.sentence import CARDINALS
from backend.places import candidates, gazetteer
from backend.places.entry import key_of
from backend.trip.itinerary.wishes import MOST_STOPS, Style, Wishes, is_wide, lies_in
from backend.trip.messages.names import FAMOUS, Unclear, locate, place_in

NUMBERS = {"a": 1, "an": 1, "another": 1, "a couple of": 2} | {
    word: number for number, word in enumerate(CARDINALS.split()) if number
}
COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(sorted(NUMBERS, key=len, reverse=True))})"
UNIT = r"(?P<unit>day|night|week)s?"
NAME = r"[^\W\d][\w'’. -]{0,50}?"
NEW = rf"(?P<new>{NAME}(?:, ?(?-i:[A-Z])[\w ]{{1,30}}?)?)"
END = r"(?=\s*(?:$|[,;!?]|\.(?:\s|$))|\s+(?:and|but|please|instead|too|as well|for|to the|then)\b)"
ROOM = r"(?:hotels?|stays?|rooms?|accommodations?|lodging|places? to stay)"
FARE = r"(?:flights?|fares?|trains?|tickets?|transport)"
CHEAPER = r"(?:cheap(?:er|est)?|less expensive|more affordable|budget)"
NICER = r"(?:nicer?|better|fancier|fancy|luxury|luxurious|more comfortable|[45][ -]star|upgrade(?: the| my)?)"
TOO_DEAR = r"(?: (?:is|are))? (?:too (?:expensive|pricey|much|dear)|cheaper)"
THRIFT = (
    r"cheaper|too (?:expensive|pricey)|less expensive|shoestring|(?:tight|small|low)(?= budget)|spend less"
)
SLOWER = (
    r"(?:slower|slow|relaxed|easy|gentle) pace|slower|(?:more )?relaxed|(?:less|too) (?:rushed|busy|packed)"
)
WEEKEND = r"(?<!last )(?<!first )(?<!second )(?<!third )(?<!easter )(?P<long>long )?weekend"
PASSPORTS = {
    "american": "US", "us": "US", "british": "GB", "uk": "GB", "indian": "IN", "canadian": "CA", "australian": "AU",
    "german": "DE", "french": "FR", "italian": "IT", "spanish": "ES", "dutch": "NL", "irish": "IE", "swiss": "CH",
    "chinese": "CN", "japanese": "JP", "korean": "KR", "brazilian": "BR", "mexican": "MX", "polish": "PL",
    "swedish": "SE", "turkish": "TR", "filipino": "PH", "pakistani": "PK", "nigerian": "NG", "singaporean": "SG",
    "south african": "ZA", "portuguese": "PT", "indonesian": "ID", "malaysian": "MY", "new zealand": "NZ",
}  # fmt: skip


@dataclass
class Editor:
    """Takes its phrases out of `text`, and leaves the rest for the request reader."""

    text: str
    wishes: Wishes
    towns: Sequence[Place] = ()
    """The stops of the plan being changed."""
    sights: Sequence[str] = ()
    """The titles in its days."""
    has_edited: bool = False

    def _each(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(rf"\b(?:{pattern})(?!\w)", self.text, re.IGNORECASE)

    def _strike(self, found: re.Match[str]) -> None:
        # The length is kept, so that other matches in the same text stay in place.
        self.text = self.text[: found.start()] + ";".ljust(len(found[0])) + self.text[found.end() :]
        self.has_edited = True

    def _take(self, pattern: str) -> re.Match[str] | None:
        found = list(self._each(pattern))
        for each in found:
            self._strike(each)
        return found[-1] if found else None

    def _set(self, pattern: str, **changes: object) -> None:
        if self._take(pattern):
            self.wishes = self.wishes.but(**changes)

    def read_style(self) -> None:
        """Reads the preferences that apply to a new trip as much as to an existing one."""
        cheaper: Style = "value" if self.wishes.rooms == "comfort" else "cheap"
        self._set(rf"{CHEAPER} (?:{ROOM} and {FARE}|{FARE} and {ROOM})", rooms="cheap", fares="cheap")
        self._set(rf"{CHEAPER} {ROOM}|{ROOM}{TOO_DEAR}|somewhere cheaper to (?:stay|sleep)", rooms=cheaper)
        self._set(rf"{NICER} {ROOM}|somewhere (?:nicer|better) to stay", rooms="comfort")
        self._set(rf"{CHEAPER} {FARE}|{FARE}{TOO_DEAR}", fares="cheap")
        self._set(rf"(?:better|faster|shorter|quicker) {FARE}", fares="comfort")
        self._set(rf"{CHEAPER} (?:food|meals|restaurants|eats)", meals="cheap")
        self._set(THRIFT, rooms="cheap", fares="cheap", meals="cheap")
        self._set("luxury|luxurious|splurge|high.end", rooms="comfort", meals="comfort", fares="comfort")
        self._set(SLOWER, pace="slow")
        self._set(
            r"(?:faster|fast) pace|busier|packed|more to do|more sights|see more|as much as possible",
            pace="full",
        )
        if self._take(r"no (?:budget|spending)(?: limit)?|(?:remove|drop|forget|ignore) (?:the|my) budget"):
            self.wishes = self.wishes.but(room_limit=None).asking(budget=None)
        if self._take(r"(?:no|without|skip the|drop the) flights?"):
            self.wishes = self.wishes.asking(origin=None)
        is_alone = any(self._each(r"solo|alone|on my own|by myself"))
        self._set(r"(?:i(?:['’]?m| am) |as )(?:a )?(?:woman|female|girl)", for_women=True)
        if is_alone:
            self._set(r"woman|women|female|girl|lady", for_women=True)
        self._read_passport()
        self._read_short_breaks()
        if self._take(r"(?:some|any)(?:where|place) (?:warm|hot|sunny|tropical)|winter sun"):
            self.wishes = self.wishes.asking(interests=(*self.wishes.request.interests, "beaches"))
        # "Japan in two weeks" says how long, and not when.
        self.text = re.sub(
            rf"\bin(?= {COUNT} {UNIT}\b(?!['’]| time| from))", "for", self.text, flags=re.IGNORECASE
        )

    def _read_short_breaks(self) -> None:
        """A weekend is a length if it is not said which, as in "a weekend in October"."""
        if self._take(r"(?<![\w-] )day.?trip|(?<=\ba )day.?trip"):
            self.wishes = self.wishes.asking(days=1).assuming("length", None)
        is_dated = re.search(
            r"(?:this|next|day|the) (?:long )?weekend|\d.?(?:day|night)", self.text, re.IGNORECASE
        )
        if not is_dated and (found := self._take(rf"{WEEKEND}(?! (?:of|after|before))")):
            start = self.wishes.request.start_date
            window = (start - dt.timedelta(1), start + dt.timedelta(8)) if start else self.wishes.window
            weekend = self.wishes.but(window=window).asking(days=3 if found["long"] else 2, start_date=None)
            self.wishes = weekend.assuming("length", None)

    def _read_passport(self) -> None:
        known = "|".join(PASSPORTS)
        held = r"(?:i (?:have|hold) |i(?:['’]?m| am) |with |on )?(?:an? |my )?"
        holder = rf"{held}(?P<of>{known}|\w+) (?:passports?|citizens?)(?! from)(?: holder)?"
        for found in self._each(rf"{holder}|passport (?:is )?from (?P<new>{NAME}){END}"):
            name = found["of"] or found["new"]
            countries = (entry.country for entry in candidates(name) if entry.kind == "country")
            if country := PASSPORTS.get(name.lower()) or next(countries, None):
                self.wishes = self.wishes.but(passport=country)
                self._strike(found)

    def read_changes(self, home: str) -> None:
        """Reads the changes that make sense only for an existing plan."""
        names = "|".join(re.escape(name) for town in self.towns for name in (town.name, town.text))
        stop = f"(?P<old>{names})"
        self._read_nights(stop)
        self._read_new_stay(home)
        self._read_length()
        swaps = (
            rf"(?:swap|replace|switch|change|trade)(?: out)? {stop} (?:for|with|to|by) {NEW}{END}",
            rf"instead of {stop},? (?:(?:go|let's go) to |visit |do )?{NEW}{END}",
            rf"(?P<new>(?:[\w'’.-]+ ){{1,4}})(?:instead of|rather than|in place of) {stop}",
        )
        for pattern in swaps:
            for found in self._each(pattern):
                old, new = self._town(found["old"]), self._place(_trailing_name(found["new"]), home)
                self._reroute([new if town == old else town for town in self.towns], found)
        for pattern in (
            rf"not {stop}(?:,| but|, but) {NEW}{END}",
            rf"(?P<new>(?:[\w'’.-]+ ){{0,3}}[\w'’.-]+),? not {stop}",
        ):
            for found in self._each(pattern):
                name, old = _trailing_name(found["new"]), self._town(found["old"])
                if _is_known(name) and (new := self._place(name, home)).name not in self._route:
                    self._reroute([new if town == old else town for town in self.towns], found)
        for found in self._each(rf"(?:swap|replace)(?: out)? (?P<old>{NAME}) (?:for|with)"):
            if _is_known(found["old"]):
                raise Unclear(
                    f"{found['old']} is not on this route, which is {self._route}. Which stop should go?"
                )
        drop = r"(?:skip|drop|remove|cut|cut out|leave out|without|no|not|forget)(?: the)?"
        for found in self._each(rf"{drop} {stop}{END}"):
            if len(self.towns) == 1:
                raise Unclear(f"{self._route} is the only stop. Where would you go instead?")
            self._reroute([town for town in self.towns if town != self._town(found["old"])], found)
        for area in filter(is_wide, self.wishes.places):
            rest = [place for place in self.wishes.places if place != area]
            if rest and self._take(rf"{drop} (?:{re.escape(area.name)}|{re.escape(area.text)}){END}"):
                self.wishes = self.wishes.but(stops=()).asking(
                    destination=rest[0], also_visiting=tuple(rest[1:])
                )
        for found in self._each(rf"(?:add|include|also (?:visit|see|go to))(?: a stop in)? {NEW}{END}"):
            if _is_known(found["new"]) or (found["new"][0].isupper() and found["new"] not in self.sights):
                self._reroute([*self.towns, self._place(found["new"], home)], found)
        for title in self.sights:
            if self._take(rf"{drop} {re.escape(title)}"):
                self.wishes = self.wishes.but(skipped=(*self.wishes.skipped, title))

    def _read_nights(self, stop: str) -> None:
        more = rf"(?:{COUNT} )?(?:(?P<way>more|extra|less|fewer) )?(?:time|nights?|days?) in {stop}"
        for found in self._each(rf"(?P<add>add )?{more}"):
            if len(self.towns) == 1 or not (found["way"] or found["add"] or found["count"] == "another"):
                continue
            name, change = self._town(found["old"]).name, _count(found) * _sign(found)
            extra = self.wishes.extra_nights
            self.wishes = self.wishes.but(extra_nights={**extra, name: extra.get(name, 0) + change})
            if found["add"]:
                self._lengthen(change)
            self._strike(found)

    def _read_new_stay(self, home: str) -> None:
        """ "Add 2 days in Venice" lengthens the trip, and keeps its other stops."""
        for found in self._each(
            rf"(?:add|plus|and then) {COUNT} (?:more |extra )?{UNIT} (?:in|at) {NEW}{END}"
        ):
            if _is_known(found["new"]):
                place, days = self._place(found["new"], home), _days(found)
                if all(town.name != place.name for town in self.towns):
                    self.wishes = self.wishes.but(nights_at={**self.wishes.nights_at, place.name: days})
                self._lengthen(days)
                self._reroute([*self.towns, place], found)

    def _read_length(self) -> None:
        for pattern in (
            rf"{COUNT} {UNIT} (?P<way>longer|shorter|more|less|fewer)",
            rf"(?:add )?{COUNT} (?P<way>more|extra|less|fewer) {UNIT}",
            rf"(?P<way>add|extend|shorten|cut|remove|drop)(?: it| the trip)?(?: by)? {COUNT} {UNIT}",
            rf"(?P<count>another) (?P<way>){UNIT}",
            r"(?P<count>)(?P<unit>)(?:make it|a bit|a little) (?P<way>longer|shorter)(?![ ,]+\d)",
        ):
            if found := self._take(pattern):
                self._lengthen(_days(found) * _sign(found))
        if found := self._take(rf"{COUNT} {UNIT} (?P<way>later|earlier|sooner)"):
            start = self.wishes.span[0] + dt.timedelta(_days(found) * _sign(found))
            self.wishes = self.wishes.asking(start_date=start).assuming("start", None)

    def read_amounts(self, buyer: Buyer, today: dt.date) -> None:
        """ "My wife is coming too", "$500 more" and "the weekend after" mean what they do after a search."""
        old = self.wishes.request
        search = SearchEditor(Draft.of(self.text, buyer, today), old)
        try:
            take_budget_changes(search)
            take_recounts(search)
        except UnclearEdit as unclear:
            raise Unclear(str(unclear)) from None
        if search.find("beside_dates"):
            take_moves(search)
        if (
            not 1 <= search.request.adults <= MOST_OTHERWISE
            or min(search.request.children, search.request.infants) < 0
        ):
            raise Unclear(f"I can plan for 1 to {MOST_OTHERWISE} adults. How many adults are going?")
        self.wishes = self.wishes.asking(**{name: search.get(name) for name in search.stated})
        if search.request.travellers != old.travellers:
            self.wishes = self.wishes.but(for_women=False).assuming("party", None)
        if "start_date" in search.stated:
            self.wishes = self.wishes.assuming("start", None)
        if search.request.budget and search.request.budget.per_person:
            self.wishes = self.wishes.assuming("budget", None)
        sentence = search.draft.sentence
        if search.stated:
            self.text, self.has_edited = sentence.text, True
            for token in (token for at, token in enumerate(sentence.tokens) if not sentence.is_free(at)):
                self.text = (
                    self.text[: token.start] + ";".ljust(token.end - token.start) + self.text[token.end :]
                )

    def _lengthen(self, days: int) -> None:
        self.wishes = self.wishes.asking(days=(self.wishes.request.days or 0) + days).assuming("length", None)

    @property
    def _route(self) -> str:
        return words.listed(town.name for town in self.towns)

    def _town(self, typed: str) -> Place:
        if town := next((t for t in self.towns if key_of(typed) in (key_of(t.name), key_of(t.text))), None):
            return town
        raise Unclear(f"That changes {typed} twice. What should the route be?")

    def _place(self, name: str, home: str) -> Place:
        """Near the route, Valencia is the one in Spain."""
        country = self.towns[0].country or home
        nearby = place_in(name, country)
        is_famous = any(entry.fame >= FAMOUS for entry in candidates(name))
        return nearby if nearby and not is_famous else locate(name, home, country, country)

    def _reroute(self, towns: Sequence[Place], found: re.Match[str]) -> None:
        towns = list({town.name: town for town in towns}.values())
        if len(towns) > MOST_STOPS:
            raise Unclear(f"A route has at most {MOST_STOPS} stops. Which of {self._route} should go?")
        wishes = self.wishes.but(stops=() if any(map(is_wide, towns)) else tuple(towns)).asking(
            city_count=None
        )
        areas = [place for place in wishes.places if is_wide(place)]
        if not wishes.stops or not all(any(lies_in(town, area) for area in areas) for town in towns):
            wishes = wishes.asking(destination=towns[0], also_visiting=tuple(towns[1:])).assuming(
                "places", None
            )
        self.wishes, self.towns = wishes, towns
        self._strike(found)


def _is_known(name: str) -> bool:
    """A small town's name in lower case is more likely an ordinary word."""
    found = gazetteer.entries(key_of(name.partition(",")[0]))
    return any(name[0].isupper() or entry.fame >= gazetteer.WELL_KNOWN for entry in found)


def _trailing_name(typed: str) -> str:
    """Of "let's do San Diego", the longest ending that is a place."""
    parts = typed.split()
    endings = (" ".join(parts[start:]) for start in range(len(parts)))
    return typed.strip() if "," in typed else next(filter(_is_known, endings), typed.strip())


def _count(found: re.Match[str]) -> int:
    count = (found["count"] or "a").lower()
    return int(count) if count.isdecimal() else NUMBERS.get(count, 1)


def _days(found: re.Match[str]) -> int:
    return _count(found) * (7 if found["unit"].lower() == "week" else 1)


def _sign(found: re.Match[str]) -> int:
    way = (found["way"] or "more").lower()
    return 1 if way in ("more", "extra", "longer", "add", "extend", "later") else -1

"""Decides which of the places mentioned is the origin and which the destination, and what each means."""

from dataclasses import dataclass, field

from backend.market.codes import country_name
from backend.market.place import Place, km_between
from backend.market.request import Category
from backend.reading.places import candidates, gazetteer
from backend.reading.places.entry import Entry
from backend.reading.request.draft import Draft, quoted
from backend.reading.request.mentions import Mention, claim
from backend.reading.request.schedule import JOURNEYS

# A region wider than this is too big to look for one hotel, table or bus stop in.
_WIDEST_LOCAL_KM = 150
_WHERE = {
    "hotel": "Which city do you want to stay in?",
    "car": "Where do you pick the car up?",
    "event": "Which city should I look in?",
    "restaurant": "Which city should I look in?",
}


@dataclass
class Route:
    origin: Place | None = None
    destination: Place | None = None
    dropoff: Place | None = None
    area: str | None = None
    others: list[Place] = field(default_factory=list)


def settle_route(draft: Draft, mentions: list[Mention], category: Category | None) -> Route:
    reader = _RouteReader(draft, category)
    # Other readers have had their turn by now, and may have explained a doubtful name.
    mentions = [m for m in mentions if draft.sentence.claims[m.start] in (None, "place") and m.cue != "made"]
    return reader.local(mentions) if category in _WHERE else reader.between(mentions)


def _weight(mention: Mention) -> int:
    return 2 if mention.is_clear else 1 if mention.candidates else 0


@dataclass
class _RouteReader:
    draft: Draft
    category: Category | None

    def between(self, mentions: list[Mention]) -> Route:
        """For a journey or a trip."""
        ends: dict[str, Mention] = {}
        spare: list[Mention] = []
        roles = [(self._role(mention, mentions), mention) for mention in mentions]
        for role, mention in roles:
            if role in ("origin", "destination") and self._takes_over(mention, ends.get(role), ends):
                ends[role] = mention
            elif mention.is_clear or (mention.candidates and not role):
                spare.append(mention)
        bare = [mention for mention in spare if self._role(mention, mentions) == ""]
        for mention in sorted(bare, key=lambda mention: not mention.is_clear):
            if role := self._vacancy(mention, ends, sum(each.is_clear for each in bare)):
                ends[role] = mention
                spare.remove(mention)
        route = self._resolve_ends(ends.get("origin"), ends.get("destination"))
        for mention in spare:
            if not mention.is_clear or mention in ends.values():
                continue
            place = self._best(mention, route.destination).place(mention.text)
            if any(end and end.name == place.name for end in (route.origin, route.destination)):
                continue
            if self.category == "trip":
                route.others.append(place)
            else:
                self.draft.cannot_check(f"{'via ' * (mention.cue == 'via')}{mention.text}")
                self.draft.unsure += [] if mention.cue == "via" else ["destination"]
        return route

    def local(self, mentions: list[Mention]) -> Route:
        """For something in one place."""
        route, chosen, dropoff = Route(), None, None
        for mention in mentions:
            if (
                self.category == "car"
                and chosen
                and mention.cue in ("back", "destination")
                and mention.is_clear
            ):
                dropoff = mention
            elif chosen is None or self._is_better_town(mention, chosen):
                chosen = mention
        if chosen and not chosen.candidates and self._is_landmark(chosen):
            chosen = None
        if chosen:
            route.destination = self._resolve(chosen, "destination", None)
        if dropoff:
            place = self._resolve(dropoff, "destination", route.destination)
            route.dropoff = None if route.destination and _is_same(place, route.destination) else place
        for mention in mentions:
            if mention not in (chosen, dropoff) and not self._was_replaced(mention, chosen):
                self._note_other(route, mention)
        if chosen and self.draft.sentence.word(chosen.end) == "airport" and not route.area:
            route.area = f"{chosen.text} airport"
        if route.destination is None and (
            self.category in ("event", "restaurant") or self.draft.says("nearby")
        ):
            route.destination = self._home("near")
        if route.destination is None:
            self.draft.gaps.append(_WHERE[self.category or ""])
        return route

    def _is_landmark(self, mention: Mention) -> bool:
        is_inside = (
            mention.cue in ("inside", "origin") and self.draft.sentence.word(mention.start - 1) != "the"
        )
        return not is_inside

    def _is_better_town(self, mention: Mention, chosen: Mention) -> bool:
        if _weight(mention) != _weight(chosen):
            return _weight(mention) > _weight(chosen) and not (
                chosen.cue == "inside" and not mention.cue and not mention.is_clear
            )
        if not mention.candidates:
            return self._is_landmark(chosen)
        if self._problem(chosen) or (chosen.cue == "origin" and self.category != "car"):
            return True
        if mention.cue == "inside" and chosen.cue in ("", "near", "for"):
            return True
        # "In Shibuya, Tokyo": the district comes first, and its city is the destination.
        first, second = self._best(chosen), self._best(mention)
        is_around = second.kind == "city" and mention.start - chosen.end <= 1 and second.fame > first.fame + 1
        return is_around and (not chosen.is_well_known or _km(first, second) <= second.radius_km)

    def _was_replaced(self, mention: Mention, chosen: Mention | None) -> bool:
        return bool(chosen and mention.candidates and mention.start < chosen.start and self._problem(mention))

    def _note_other(self, route: Route, mention: Mention) -> None:
        is_district = mention.cue in ("inside", "near") or (mention.is_clear and not mention.cue)
        if mention.is_clear and route.destination and self._best(mention).name == route.destination.name:
            return
        if self.category in ("hotel", "restaurant") and is_district and not route.area:
            route.area = mention.text
            claim(self.draft.sentence, mention)
        elif mention.is_clear:
            self.draft.sentence.release(mention.start, mention.end)

    def _role(self, mention: Mention, mentions: list[Mention]) -> str:
        """`origin`, `destination`, another cue that is neither, or "" for a place that may fill a gap."""
        sentence = self.draft.sentence
        if mention.cue == "back" and mention is mentions[0]:
            return "destination" if sentence.word(mention.start - 1) == "to" else "origin"
        if mention.cue in ("origin", "destination", "back", "via"):
            return mention.cue
        after = next((m for m in mentions if 0 <= m.start - mention.end <= 2), None)
        if after and after.cue == "destination" and (after.candidates or after.start - mention.end == 1):
            return "origin"
        if mention.cue == "state" or (mention.cue == "inside" and self.category not in JOURNEYS):
            return "destination" if mention.candidates or not self._is_landmark(mention) else "none"
        return ""

    def _takes_over(self, mention: Mention, holder: Mention | None, ends: dict[str, Mention]) -> bool:
        if not mention.candidates and not self._looks_like_a_name(mention):
            return False
        if holder is None or _weight(mention) > _weight(holder):
            return True
        is_answer = self.draft.is_answer(mention.start, mention.end) and bool(mention.candidates)
        is_faulty = bool(self._problem(holder)) or self._is_circular(ends)
        return is_answer and (is_faulty or self.category != "trip")

    def _looks_like_a_name(self, mention: Mention) -> bool:
        """ "Flight to Xyzzy" names a place that we lack; "I want to unwind" does not."""
        sentence = self.draft.sentence
        if sentence.is_capitalised(mention.start) or sentence.word(mention.start - 1) != "to":
            return sentence.word(mention.start - 1) != "the"
        return sentence.claims[max(0, mention.start - 2)] is not None or mention.start == 1

    def _vacancy(self, mention: Mention, ends: dict[str, Mention], bare_count: int) -> str | None:
        """The role that a place with no cue fills."""
        is_answer = self.draft.is_answer(mention.start, mention.end)
        if is_answer:
            for role in ("origin", "destination"):
                if role in ends and ends[role].start < mention.start and self._problem(ends[role]):
                    return role
            if self._is_circular(ends):
                return "destination"
        missing = [role for role in ("origin", "destination") if role not in ends or _weight(ends[role]) == 0]
        if self.category == "trip":
            is_next_stop = (
                self.draft.sentence.word(mention.start - 1) in ("and", "then", ",") or not mention.is_clear
            )
            missing = [role for role in missing if role == "destination" or not is_next_stop]
            return missing[-1] if missing else None
        if len(missing) == 2:
            # The origin is asked for first, unless it is known to be home.
            return "origin" if bare_count > 1 or (is_answer and not self.draft.buyer.home) else "destination"
        return missing[0] if missing and (mention.is_clear or missing[0] not in ends) else None

    def _is_circular(self, ends: dict[str, Mention]) -> bool:
        places = [self._best(end).place("") for end in ends.values() if end.candidates]
        if len(ends) == 1 and "destination" in ends and self.draft.buyer.home:
            home = gazetteer.ranked(candidates(self.draft.buyer.home), self.draft.buyer.country)
            places += [entry.place("") for entry in home[:1]]
        return len(places) == 2 and self._goes_nowhere(*places)

    def _goes_nowhere(self, origin: Place, destination: Place) -> bool:
        if self.category == "flight" and origin.codes and destination.codes:
            is_local = all((end.radius_km or 0) <= _WIDEST_LOCAL_KM for end in (origin, destination))
            is_shared = set(origin.codes) & set(destination.codes)
            return origin.codes == destination.codes or bool(is_local and is_shared)
        return self.category in JOURNEYS and _is_same(origin, destination)

    def _resolve_ends(self, origin: Mention | None, destination: Mention | None) -> Route:
        # Each end helps to read the other: from Tampa, St. Petersburg is the one in Florida.
        anchor = self._best(destination).place("") if destination and destination.candidates else None
        route = Route()
        route.origin = self._resolve(origin, "origin", anchor) if origin else self._home("from")
        route.destination = self._resolve(destination, "destination", route.origin) if destination else None
        if self.category in JOURNEYS:
            if route.origin is None:
                self.draft.gaps.append("Where are you leaving from?")
            elif route.destination is None:
                self.draft.gaps.append("Where are you going?")
            elif self._goes_nowhere(route.origin, route.destination):
                name = route.destination.name
                self.draft.faults.append(f"That starts and ends at {name}. Where are you going?")
        return route

    def _home(self, preposition: str) -> Place | None:
        home = self.draft.buyer.home
        if self.category is None or not home or not (found := candidates(home)):
            return None
        entry = gazetteer.ranked(found, self.draft.buyer.country)[0]
        self.draft.assume(f"{preposition} {entry.name}, your home")
        return entry.place(home)

    def _ranking(self, mention: Mention, other: Place | None = None) -> tuple[list[Entry], list[str]]:
        found = list(mention.candidates)
        if mention.cue == "state":
            found = [entry for entry in found if entry.kind in ("region", "country")] or found
        if other and other.country != self.draft.buyer.country and mention.text == "GOA":
            found = [entry for entry in found if entry.country != "IN" or other.country == "IN"] or found
        # A flight may well go abroad; a bus or train seldom does.
        countries = [self.draft.buyer.country]
        if other and other.country and self.category != "flight":
            countries.append(other.country)
        return gazetteer.ranked(found, *countries), countries

    def _best(self, mention: Mention, other: Place | None = None) -> Entry:
        return self._ranking(mention, other)[0][0]

    def _problem(self, mention: Mention, other: Place | None = None) -> str | None:
        """The question that this place raises, if any."""
        text = quoted(mention.text)
        if not mention.candidates:
            return f'I do not know a place called "{text}". Which city is it, or is it near?'
        ranking, countries = self._ranking(mention, other)
        best = ranking[0]
        if close := gazetteer.toss_up(ranking, *countries):
            return f"Which {best.name} do you mean: {' or '.join(_label(entry) for entry in close[:3])}?"
        if self.category == "flight" and not best.codes:
            return f"I know of no airport near {_label(best)}. Which airport would you use?"
        is_wide = best.kind in ("region", "country") and best.radius_km > _WIDEST_LOCAL_KM
        if (
            is_wide
            and self.category not in ("flight", "trip", None)
            and not (len(best.codes) == 1 and self.category == "hotel")
        ):
            return f"{best.name} is a big place. Which town or city?"
        return None

    def _resolve(self, mention: Mention, role: str, other: Place | None) -> Place:
        claim(self.draft.sentence, mention)
        problem = self._problem(mention, other)
        if problem and self.category != "trip":
            self.draft.faults.append(problem)
        if not mention.candidates:
            self.draft.unsure.append(role)
            return Place(text=mention.text, name=mention.text)
        best, *rivals = self._ranking(mention, other)[0]
        if not mention.is_clear and not mention.cue and not mention.is_misspelt:
            self.draft.unsure.append(role)
        if mention.is_misspelt:
            self.draft.assume(f"{mention.text} read as {_label(best)}")
        elif (
            any(rival.naming == "name" for rival in rivals)
            and not mention.is_qualified
            and best.naming != "code"
        ):
            self.draft.assume(_label(best))
        if self.category == "flight" and best.airport_km:
            self.draft.assume(f"{best.name}: nearest airport {best.codes[0]}, {best.airport_km} km away")
        elif self.category == "flight" and best.codes and best.radius_km > _WIDEST_LOCAL_KM:
            self.draft.assume(f"{best.name}: {', '.join(best.codes)}")
        return best.place(mention.text)


def _label(entry: Entry) -> str:
    if entry.kind == "country":
        return entry.name
    has_states = entry.country in ("US", "CA", "AU", "IN") and entry.region not in ("", entry.name)
    return f"{entry.name}, {entry.region if has_states else country_name(entry.country)}"


def _km(a: Entry, b: Entry) -> float:
    return km_between((a.latitude, a.longitude), (b.latitude, b.longitude))


def _is_same(a: Place, b: Place) -> bool:
    return a.kind != "unknown" and a.but(text="") == b.but(text="")

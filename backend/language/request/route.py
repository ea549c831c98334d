"""Decides which of the places mentioned is the origin and which the destination."""

from dataclasses import dataclass, field, replace

from backend.domain.place import Place
from backend.domain.request import JOURNEYS, Category
from backend.language.request.draft import Draft
from backend.language.request.mentions import Mention, claim
from backend.language.request.resolver import Resolver, is_same
from backend.places import candidates, gazetteer

_WHERE = {
    "hotel": "Which city do you want to stay in?",
    "car": "Where do you pick the car up?",
    "event": "Which city should I look in?",
    "restaurant": "Which city should I look in?",
}
_JOINS_STOPS = ("and", "then", "plus", "or", ",", "+", "/")


@dataclass
class Route:
    origin: Place | None = None
    destination: Place | None = None
    dropoff: Place | None = None
    area: str | None = None
    others: list[Place] = field(default_factory=list)


def settle_route(draft: Draft, mentions: list[Mention], category: Category | None) -> Route:
    names = Resolver(draft, category)
    reader = _RouteReader(draft, category, names)
    # Other readers have had their turn by now, and may have explained a doubtful name.
    in_name = [m for m in mentions if draft.sentence.claims[m.start] == "name" and m.is_well_known]
    mentions = [m for m in mentions if draft.sentence.claims[m.start] in (None, "place") and m.cue != "made"]
    if category == "hotel" and in_name and not any(m.candidates for m in mentions):
        mentions = [replace(in_name[-1], is_clear=True, cue="inside")]  # "Grand Hotel Oslo Sentrum"
    mentions = names.narrowed([names.by_mode(mention) for mention in mentions])
    return reader.local(mentions) if category in _WHERE else reader.between(mentions)


def _weight(mention: Mention) -> int:
    return 2 if mention.is_clear else 1 if mention.candidates else 0


@dataclass
class _RouteReader:
    draft: Draft
    category: Category | None
    names: Resolver

    def between(self, mentions: list[Mention]) -> Route:
        """For a journey or a trip."""
        ends: dict[str, Mention] = {}
        spare: list[Mention] = []
        roles = [(self._role(mention, mentions), mention) for mention in mentions]
        for role, mention in roles:
            if role in ("origin", "destination") and self._takes_over(mention, ends.get(role), ends):
                self._put(ends, role, mention)
            elif mention.is_clear or (mention.candidates and not role):
                spare.append(mention)
        bare = [mention for mention in spare if self._role(mention, mentions) == ""]
        for mention in sorted(bare, key=lambda mention: not mention.is_clear):
            if vacancy := self._vacancy(mention, ends, sum(each.is_clear for each in bare)):
                self._put(ends, vacancy, mention)
                spare.remove(mention)
        if self.category != "trip" and self._is_out_of_order(ends, bare):
            ends = {"origin": ends["destination"], "destination": ends["origin"]}
        route = self._resolve_ends(ends.get("origin"), ends.get("destination"))
        for mention in spare:
            if not mention.is_clear or mention in ends.values():
                continue
            place = self.names.best(mention, route.destination).place(mention.text)
            if self.category == "flight" and self._narrows(route, mention):
                continue
            if any(end and end.name == place.name for end in (route.origin, route.destination)):
                continue
            if self.category == "trip":
                route.others.append(place)
            else:
                typed = self.draft.sentence.typed(mention.start, mention.end)
                self.draft.cannot_check(f"{'via ' if mention.cue == 'via' else ''}{typed}")
                self.draft.unsure += [] if mention.cue == "via" else ["destination"]
        return route

    def _is_out_of_order(self, ends: dict[str, Mention], bare: list[Mention]) -> bool:
        """The surer of two bare names is placed first, but "Berlin Lissabon" still leaves from Berlin."""
        if len(ends) < 2 or any(end not in bare for end in ends.values()):
            return False
        return ends["destination"].end == ends["origin"].start

    def _narrows(self, route: Route, mention: Mention) -> bool:
        """In "London to Paris, from Heathrow" the airport says which of London's."""
        codes = tuple(
            code for each in (mention, *mention.alternatives) for code in self.names.best(each).codes
        )
        for role, end in (("origin", route.origin), ("destination", route.destination)):
            if end and codes and set(codes) < set(end.codes) and mention.cue in ("", role):
                setattr(route, role, end.but(codes=codes))
                return True
        return False

    def _put(self, ends: dict[str, Mention], role: str, mention: Mention) -> None:
        if role in ends and self.draft.is_answer(mention.start, mention.end):
            claim(self.draft.sentence, ends[role])
        ends[role] = mention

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
        if (
            chosen
            and not chosen.candidates
            and self._is_landmark(chosen)
            and not self._may_be_village(chosen)
        ):
            chosen = None
        if chosen:
            route.destination = self.names.resolve(chosen, "destination", None)
        if dropoff:
            place = self.names.resolve(dropoff, "destination", route.destination)
            route.dropoff = None if route.destination and is_same(place, route.destination) else place
        for mention in mentions:
            if mention not in (chosen, dropoff) and not self._was_replaced(mention, chosen):
                self._note_other(route, mention)
        if chosen and self.draft.sentence.word(chosen.end) == "airport" and not route.area:
            route.area = f"{chosen.text} airport"
        if route.destination is None and (
            self.category in ("event", "restaurant") or self.draft.says("nearby")
        ):
            route.destination = self.names.home("near")
        if route.destination is None:
            self.draft.gaps.append(_WHERE[self.category or ""])
        return route

    def _is_landmark(self, mention: Mention) -> bool:
        is_inside = (
            mention.cue in ("inside", "origin") and self.draft.sentence.word(mention.start - 1) != "the"
        )
        return not is_inside

    def _may_be_village(self, mention: Mention) -> bool:
        """ "Near Yountville", when nothing else says where."""
        has_home = self.draft.buyer.home and self.category in ("event", "restaurant")
        return self.draft.sentence.word(mention.start - 1) in ("near", "around") and not has_home

    def _is_better_town(self, mention: Mention, chosen: Mention) -> bool:
        if _weight(mention) != _weight(chosen):
            return _weight(mention) > _weight(chosen) and not (
                chosen.cue == "inside" and not mention.cue and not mention.is_clear
            )
        if not mention.candidates:
            return self._is_landmark(chosen)
        if self.names.problem(chosen) or (chosen.cue == "origin" and self.category != "car"):
            return True
        if mention.cue == "inside" and chosen.cue in ("", "near", "for"):
            return True
        if self.category == "event" and not chosen.cue:  # "Hamilton tickets NYC"
            return self.names.best(mention).fame > self.names.best(chosen).fame
        # "In Shibuya, Tokyo": the district comes first, and its city is the destination.
        first, second = self.names.best(chosen), self.names.best(mention)
        is_around = second.kind == "city" and mention.start - chosen.end <= 1 and second.fame > first.fame + 1
        return is_around and (not chosen.is_well_known or first.km_from(second) <= second.radius_km)

    def _was_replaced(self, mention: Mention, chosen: Mention | None) -> bool:
        return bool(
            chosen and mention.candidates and mention.start < chosen.start and self.names.problem(mention)
        )

    def _note_other(self, route: Route, mention: Mention) -> None:
        is_district = mention.cue in ("inside", "near") or (mention.is_clear and not mention.cue)
        if mention.is_clear and route.destination and self.names.best(mention).name == route.destination.name:
            return
        if "," in mention.text and not mention.candidates:
            claim(self.draft.sentence, mention)
        elif self.category in ("hotel", "restaurant") and is_district and not route.area:
            is_cut_short = self.draft.sentence.word(mention.end) == "station"  # "near the train station"
            route.area = f"{mention.text} station" if is_cut_short else mention.text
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
        is_faulty = bool(self.names.problem(holder)) or self._is_circular(ends)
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
                if role in ends and ends[role].start < mention.start and self.names.problem(ends[role]):
                    return role
            if self._is_circular(ends):
                return "destination"
        missing = [role for role in ("origin", "destination") if role not in ends or _weight(ends[role]) == 0]
        if self.category == "trip":
            if "destination" in missing:
                return "destination"
            return "origin" if missing and mention.is_clear and not self._is_next_stop(mention) else None
        if len(missing) == 2:
            # The origin is asked for first, unless it is known to be home.
            return "origin" if bare_count > 1 or (is_answer and not self.draft.buyer.home) else "destination"
        return missing[0] if missing and (mention.is_clear or missing[0] not in ends) else None

    def _is_next_stop(self, mention: Mention) -> bool:
        """As in "Thailand + Vietnam" and "Tokyo Kyoto Osaka"."""
        sentence, before = self.draft.sentence, mention.start - 1
        return sentence.word(before) in _JOINS_STOPS or (
            before >= 0 and sentence.claims[before] in ("place", "duration")
        )

    def _is_circular(self, ends: dict[str, Mention]) -> bool:
        places = [self.names.best(end).place("") for end in ends.values() if end.candidates]
        if len(ends) == 1 and "destination" in ends and self.draft.buyer.home:
            home = gazetteer.ranked(candidates(self.draft.buyer.home), self.draft.buyer.country)
            places += [entry.place("") for entry in home[:1]]
        return len(places) == 2 and self.names.goes_nowhere(*places)

    def _end(self, mention: Mention, role: str, other: Place | None) -> Place:
        places = [self.names.resolve(each, role, other) for each in (mention, *mention.alternatives)]
        return places[0].but(codes=tuple(dict.fromkeys(code for place in places for code in place.codes)))

    def _resolve_ends(self, origin: Mention | None, destination: Mention | None) -> Route:
        # Each end helps to read the other: from Tampa, St. Petersburg is the one in Florida.
        anchor = self.names.best(destination).place("") if destination and destination.candidates else None
        route = Route()
        route.origin = self._end(origin, "origin", anchor) if origin else self.names.home("from")
        route.destination = self._end(destination, "destination", route.origin) if destination else None
        if self.category in JOURNEYS:
            if route.origin is None:
                self.draft.gaps.append("Where are you leaving from?")
            elif route.destination is None:
                self.draft.gaps.append("Where are you going?")
            elif self.names.goes_nowhere(route.origin, route.destination):
                name = route.destination.name
                self.draft.faults.append(f"That starts and ends at {name}. Where are you going?")
        return route

"""One part of a message about a plan, and the values of its slots."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import TypeVar, cast

from babel.numbers import get_territory_currencies

from backend.domain.matching.text import fold
from backend.domain.request import TripRequest
from backend.language import values
from backend.language.claims import Claim, Listed, Op, Shown, Situation
from backend.language.grammar import Match
from backend.language.learned.parts import LEAST_ODDS, LIKELY_ODDS, OFFERED_ODDS, SURE_ODDS, Part
from backend.language.learned.tags import Tagged
from backend.language.rules.listed import find_listed
from backend.language.rules.plan_parts import days_in, place_at, stop_named
from backend.language.rules.scan import Scan, overlap
from backend.language.sentence import Span
from backend.language.values import Length, Mention, Sum
from backend.language.vocabulary import grammar
from backend.places import candidates

T = TypeVar("T")
COMMANDS = ("yes", "no", "undo", "redo", "new_trip")
_DENIALS = ("no_budget", "free", "lighter", "cheaper_hotel", "nonstop", "remove")


class Unread(Exception):
    """The words do not give what the wish needs."""


class Declined(Exception):
    """The wish is understood and cannot be met as it stands. The message is for the user."""


@dataclass
class Wish:
    part: Part
    scan: Scan
    """Of the whole message. Its tokens are never claimed."""
    taken: set[Tagged] = field(default_factory=set)

    @property
    def intent(self) -> str:
        """A guess is `other`, on which nothing is done."""
        is_a_change = not (self.part.is_question or self.part.intent in COMMANDS)
        if self.part.odds >= (OFFERED_ODDS if is_a_change else LEAST_ODDS):
            return self.part.intent
        return "?other" if self.part.is_question else "other"

    @property
    def span(self) -> Span:
        """Its words, without one that only joins it to the part before."""
        return replace(self.part, start=self.part.start + bool(self.scan.at("and | so", self.part.start)))

    @cached_property
    def is_sure(self) -> bool:
        """An intent that has a cue needs it. A change that is part of a question may be only talk."""
        stops = (at + 1 for at in range(self.part.start) if self.scan.word(at) in (".", "?", "!"))
        if self.scan.at("wondering", max(stops, default=0)):
            return False
        cue = grammar().rows("intent_cue").get(self.intent)
        return self.part.odds >= LIKELY_ODDS and self.says(cue) if cue else self.part.odds >= SURE_ODDS

    @property
    def is_belied(self) -> bool:
        """Whether its words deny it, as "no taxis" does, or it has neither a value nor its cue."""
        if (cue := grammar().rows("intent_cue").get(self.intent)) is None:
            return False
        is_denied = self.intent not in _DENIALS and self.says(
            "(no !, | without | <denial> (want | need)) !to"
        )
        return is_denied or not (self.part.slots or self.says(cue))

    @property
    def situation(self) -> Situation:
        return self.scan.situation

    @property
    def shown(self) -> Shown:
        return self.situation.shown

    @property
    def request(self) -> TripRequest:
        return cast(TripRequest, self.situation.request)

    @property
    def tokens(self) -> range:
        return range(self.part.start, self.part.end)

    def says(self, pattern: str) -> bool:
        return self.scan.says(pattern, self.tokens)

    def typed(self, span: Span) -> str:
        return self.scan.sentence.typed(span.start, span.end)

    def claim(self, name: str, value: object = None, op: Op = "set") -> Claim:
        return Claim(
            name,
            op,
            value,
            self.typed(self.span).strip(" ,.!?"),
            self.part.start,
            self.part.end,
            is_sure=self.is_sure,
        )

    def limit(self, name: str, value: object) -> Claim:
        return self.claim("limit", (name, value))

    def take(self, *tags: str) -> list[Tagged]:
        """Those slots. One that is never taken leaves the wish unread, unless it is `old`."""
        slots = [slot for slot in self.part.slots if slot.tag in tags]
        self.taken.update(slots)
        return slots

    def only(self, span: Span) -> Scan:
        """A fresh scan in which nothing but those tokens is free."""
        scan = Scan.of(self.scan.sentence.text, self.situation)
        scan.sentence.claim(0, span.start, "held")
        scan.sentence.claim(span.end, len(scan.sentence), "held")
        return scan

    def alone(self, span: Span) -> Scan:
        return Scan.of(self.typed(span), self.situation)

    def said_before(self) -> Scan:
        """What "it" or "that day" points into: the words before this part, or else the last message."""
        return Scan.of(
            self.scan.sentence.typed(0, self.part.start) or self.shown.last_message, self.situation
        )

    def match(self, span: Span, pattern: str) -> Match | None:
        return max(self.alone(span).find(pattern), key=lambda each: each.end - each.start, default=None)

    def place(self, slot: Span) -> Mention | None:
        """The place that is all of the slot. An unknown name has no candidates."""
        if entries := candidates(text := self.typed(slot)):
            return Mention(text, tuple(entries), slot.start, slot.end)
        scan = self.only(slot)
        start = next((at for at in range(slot.start, slot.end) if scan.is_content(at)), slot.start)
        found = place_at(scan, slot.start) or place_at(scan, start, is_led=True)
        return found if found and not scan.has_content(found.end, slot.end) else None

    def stop(self, slot: Tagged) -> Mention | None:
        """ "The Vatican" is a sight, though the gazetteer knows it as Rome."""
        town = stop_named(self.scan, place := self.place(slot))
        is_a_thing = slot.tag == "what" or self.scan.word(slot.start - 1) == "the"
        return place if town and place and not (is_a_thing and fold(place.text) != fold(town.name)) else None

    def places(self) -> list[Mention]:
        return [needed(self.place(slot)) for slot in self.take("town")]

    def stops(self) -> list[Mention]:
        """The towns that it names, which must be stops of the plan."""
        for place in (places := self.places()):
            if not stop_named(self.scan, place):
                route = ", ".join(town.name for town in self.shown.towns)
                raise Declined(f"{place.text} is not a stop of this plan ({route}), so nothing has changed.")
        return places

    def stop_names(self) -> list[str]:
        return [needed(stop_named(self.scan, each)).name for each in self.stops()]

    def count(self, slot: Span) -> int:
        match = self.match(slot, "<heads> | a couple | a few")
        if match is None:
            return 1 if self.match(slot, "a | an | another | extra | <stay_unit>") else needed(None)
        return match.whole("heads", 2 if "couple" in match.typed else 3)

    def counts(self) -> list[int]:
        return [self.count(slot) for slot in self.take("count")]

    def length(self, slot: Span) -> Length:
        unit = self.match(slot, "stay_unit")
        if not unit and self.scan.at("daypart", slot.end):  # "one morning more"
            raise Unread
        each = values.DAYS_IN[(unit and unit.value("unit")) or "day"]
        days = self.count(slot) * each + bool(self.match(slot, "and_a_half")) * (each // 2)
        return Length(days, bool(unit and "nights" in unit))

    def sum(self) -> Sum:
        """Its "a night" or "each" may stand apart from the figure."""
        slot = one(self.take("sum"))
        if share := self.match(slot, "percent"):
            return Sum((share.number or Decimal(0)) / 100, is_share=True)
        said = values.sum_in(needed(self.match(slot, "<amount>")), self.situation.buyer.currency)[0]
        if people := self.match(slot, "!us <nationality>"):  # "3000 dollars Australian"
            said = replace(said, currency=get_territory_currencies(people.value("nationality"))[0])
        for basis in self.only(self.part).find("<per> {[,] <per>}"):
            said = values.with_basis(said, basis)
        return said

    @cached_property
    def days(self) -> list[tuple[int, ...]]:
        """For each day that it names, the plan's days that it may be. "Every day" names none."""
        return [days for slot in self.take("day", "time") for days in self.days_of(slot)]

    def days_of(self, slot: Tagged) -> list[tuple[int, ...]]:
        scan = self.alone(slot)
        if beside := self.match(slot, "travel_day"):
            return [(range(self.request.nights + 2)[int(beside.meaning)],)]
        if nth := self.match(slot, "(first | last | final) <weekday>"):
            days = self.days_of(Tagged("day", slot.start + nth.end - 1, slot.start + nth.end))[0]
            return [days[:1] if scan.says("first") else days[-1:]]
        is_pointed_at = scan.says("that (day | <daypart>) | the same day")
        found = [] if is_pointed_at else [day.value for day in days_in(scan, range(len(scan.sentence)))]
        if slot.tag == "day" and is_pointed_at:
            said = self.said_before()
            return [one([day.value for day in days_in(said, range(len(said.sentence)))])]
        if slot.tag == "day" and not found and not scan.says("<daily> | <daypart> | days | most | all"):
            raise Unread
        if not all(found):
            raise Declined(f"“{self.typed(slot)}” is not a day of this trip, so nothing has changed.")
        return found if slot.tag != "time" or not scan.says("rest_hours", [0]) else []

    def is_on(self, slot: Tagged, day: int) -> bool:
        """Whether the slot may name that day of the plan."""
        scan = self.alone(slot)
        return any(day in each.value for each in days_in(scan, range(len(scan.sentence))))

    def day(self) -> tuple[int, ...]:
        return one(self.days) if self.days else ()

    def single_days(self) -> list[int]:
        """Of two Tuesdays, one is not meant if it is a day of travel."""
        found = []
        for named in self.days:
            if len(days := [day for day in named if 1 < day <= self.request.nights] or named) > 1:
                raise Declined(
                    f"Is that {' or '.join(f'day {day}' for day in days)}? Give its number or date."
                )
            found.append(days[0])
        return found

    def is_refused(self, slot: Span) -> bool:
        """Whether a denial comes before the slot's end, in its own clause."""
        clause = self.scan.clause_of(slot.start)
        return self.scan.says("refusal", range(max(clause.start, self.part.start), slot.end))

    def hotels(self) -> list[Listed]:
        """The plan's own hotels that it names, in any slot or none."""
        found = find_listed(self.only(self.part), is_led=True)
        named = [
            each
            for each in found
            if all(e.kind == "hotel" for e in each.value) and not self.match(each, "a_bed")
        ]
        self.taken.update(slot for slot in self.part.slots if any(overlap(slot, each) for each in named))
        return [hotel for each in named for hotel in each.value if hotel.day]


Handler = Callable[[Wish], Iterator[Claim]]


def needed(value: T | None) -> T:
    if value is None:
        raise Unread
    return value


def one(items: Sequence[T]) -> T:
    return items[0] if len(items) == 1 else needed(None)


def fixed(name: str, value: object = None, op: Op = "set") -> Handler:
    """For an intent that has no slots."""

    def handler(wish: Wish) -> Iterator[Claim]:
        yield wish.claim(name, value, op)

    return handler

"""Checks one of a model's claims against the user's words, and works out its value."""

import dataclasses
import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import date, time

from rapidfuzz import fuzz

from backend.domain.fields import FieldInfo, declared_fields
from backend.domain.folding import fold
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import SHAPES, Budget, Category, Window
from backend.language import values
from backend.language.claims import Claim, Op, Situation
from backend.language.dates.phrases import find_dates
from backend.language.grammar import Match
from backend.language.model.prompt import ModelClaim
from backend.language.rules.mentions import find_mentions
from backend.language.rules.party import ages_in
from backend.language.rules.plan import claim_plan
from backend.language.rules.scan import Scan
from backend.language.sentence import Sentence, tokens_of
from backend.language.values import Mention
from backend.language.vocabulary import grammar, words
from backend.places import candidates

_ALIKE = 75
_PEOPLE = frozenset({"i", "me", "us", "myself"})
_NAMES = ("product", "name", "venue", "area", "avoided", "sellers", "carriers", "keyword")
_PLAN_LEADS = {
    "sight": "must see",
    "day_trip": "3 days with a day trip to",
    "free_day": "free up",
    "hotel": "stay at",
    "own_stay": "staying",
}


class Unfounded(Exception):
    """The user's words do not bear the claim out."""


@dataclass(frozen=True)
class Checker:
    sentence: Sentence
    category: Category | None
    situation: Situation
    is_foreign: bool
    _quoted: set[tuple[int, int]] = dataclasses.field(default_factory=set)
    """Words that occur twice are taken in turn."""

    def checked(self, said: ModelClaim) -> Claim | None:
        """None for a claim that may be true, but that nothing here can hold."""
        start, end = self.span_of(said.quote)
        fields = declared_fields(SHAPES[self.category])
        # A claim on the field of ruled-out values is a refusal in the field that it opposes.
        opposed = (each.name for each in fields.values() if each.declared.opposite == said.field)
        field = fields.get(name := "product" if said.field == "spec" else next(opposed, said.field))
        op = "add" if said.field == "spec" else said.op if name == said.field else "avoid"
        claim = Claim(name, op, None, self.sentence.typed(start, end), start, end, max(0, said.part))
        if field is None and name not in values.DERIVED:
            return None
        if op == "drop" and name not in _PLAN_LEADS and not (field and field.is_list and said.value):
            return claim if field or name == "flexibility" else None
        if name in _PLAN_LEADS:
            return self._planned(claim, said.value)
        if name in _NAMES:
            return self._named(claim, said)
        if name == "avoided_airports" or (field and Place in field.types):
            return self._placed(replace(claim, op="add") if name == "avoided_airports" else claim, said.value)
        # The quote's own value comes first, so a model cannot turn Friday into Saturday.
        own = None if self.is_foreign else self._value(claim, field, claim.quote)
        if own is not None:
            return replace(claim, value=own)
        if not self._has_figures_of(claim.quote, said.value):
            raise Unfounded
        if (value := self._value(claim, field, said.value)) is None:
            return None
        if isinstance(value, values.Sum) and not (self.is_foreign or _figures(claim.quote)):
            raise Unfounded
        label = f"{field.declared.label}: " if field else ""
        return replace(claim, value=value, note=self._read_as(claim, label + said.value), is_sure=False)

    def span_of(self, quote: str) -> tuple[int, int]:
        if not (spans := self.sentence.spans_of(Sentence(quote, words().spellings))):
            raise Unfounded
        span = next((span for span in spans if span not in self._quoted), spans[-1])
        self._quoted.add(span)
        return span

    def _read_as(self, claim: Claim, value: str) -> str:
        """The reading line already shows all that was made of another language."""
        return "" if self.is_foreign else f"“{claim.quote[:60]}” read as {value[:60]}".replace(";", ",")

    def _has_figures_of(self, quote: str, value: str) -> bool:
        """Words with no figure may give a small count, as "me and my wife" does, and in another language any."""
        if theirs := _figures(quote, with_variants=True):
            return _figures(value) <= theirs
        is_empty = all(token.word in words().function - _PEOPLE for token in Sentence(quote).tokens)
        return self.is_foreign or not (is_empty or re.search("[0-9]{2}", value))

    def _named(self, claim: Claim, said: ModelClaim) -> Claim | None:
        name, shown = said.value.strip(), self.situation.shown.names.get(claim.field, {})
        is_theirs = all(fold(word) in fold(claim.quote) for word in re.findall(r"[^\W_]+", name))
        is_close = self.is_foreign or _is_alike(name, claim.quote)
        if said.field == "spec":
            is_founded = bool(_figures(name)) and self._has_figures_of(claim.quote, name)
        else:
            is_founded = bool(name) and (is_theirs or is_close)
            name = claim.quote if claim.field == "product" and not is_theirs else name
        if not is_founded:
            raise Unfounded
        if claim.field == "carriers" and self.category in ("flight", "anywhere", "trip"):
            name = values.airline_code(name, shown) or ""
        op = "add" if claim.field == "avoided" and claim.op in ("set", "avoid") else claim.op
        return replace(claim, op=op, value=shown.get(name, name)) if name else None

    def _planned(self, claim: Claim, text: str) -> Claim | None:
        claim_plan(scan := Scan.of(f"{_PLAN_LEADS[claim.field]} {text}", self.situation))
        found = next((each.value for each in scan.claims if each.field == claim.field), None)
        if found is None or self.category != "trip":
            return None
        name = found if isinstance(found, str) else found.place.text if found.place else found.text
        if not (self.is_foreign or name.startswith("your ") or not name or _is_alike(name, claim.quote)):
            raise Unfounded
        op: Op = "avoid" if claim.op in ("avoid", "drop") else "set"
        return replace(claim, value=found, op=op, is_sure=False)

    def _placed(self, claim: Claim, name: str) -> Claim:
        scan, entries = Scan.of(claim.quote, self.situation), tuple(candidates(name))
        find_mentions(scan)
        named = [mention for mention in scan.mentions if mention.candidates]
        places = {(entry.name, entry.country) for entry in entries}
        for mention in named:
            if same := tuple(e for e in mention.candidates if (e.name, e.country) in places):
                return replace(claim, value=Mention(mention.text, same, is_misspelt=mention.is_misspelt))
        claim = replace(claim, value=Mention(name, entries))
        if fold(name) in fold(claim.quote) and name.strip():
            return claim
        is_other = claim.field != "near" and any(each.is_clear and each.is_well_known for each in named)
        if is_other or not (self.is_foreign or (entries and scan.unread)):
            raise Unfounded
        return replace(claim, note=self._read_as(claim, name), is_sure=_is_alike(name, claim.quote))

    def _value(self, claim: Claim, field: FieldInfo | None, text: str) -> object:
        """The value that the text states, if it says nothing else."""
        scan, types = Scan.of(text, self.situation), field.types if field else frozenset()
        is_relative, buyer = claim.op in ("more", "less"), self.situation.buyer

        def whole(pattern: str) -> Match | None:
            match = max(scan.find(pattern), key=lambda each: each.end - each.start, default=None)
            rest = set(range(len(scan.sentence))) - tokens_of(*filter(None, [match]))
            return None if rest & scan.unread or scan.says("<marker> | <beside_day>", rest) else match

        if claim.field == "dates" or date in types:
            if is_relative:
                return (match := whole("<shift> | <offset>")) and values.step_in(match)
            phrases = find_dates(scan.sentence, self.situation.today, buyer.country)
            is_all = len(phrases) == 1 and not scan.unread and not scan.find("beside_day")
            return phrases[0] if is_all else None
        if claim.field == "length":
            return (match := whole("<stretch> | <duration>")) and values.length_in(match)
        if claim.field == "stay":
            length, _, town = text.partition(" in ")
            nights = self._value(replace(claim, field="length"), None, length)
            place = Mention(town, tuple(candidates(town)))
            if not (place.candidates and isinstance(nights, values.Length)):
                return None
            return values.Stay(place, nights.days)
        if claim.field == "flexibility":
            return (match := whole("flexibility")) and values.flexibility_in(match)
        if claim.field == "way":
            is_key = text in grammar().rows("way")
            return text if is_key else (match := whole("way")) and match.meaning
        if claim.field == "child_ages":
            return (match := whole("<ages>")) and ages_in(match)
        if types & {Budget, Money}:
            return (match := whole("budget")) and values.sum_in(match, buyer.currency)[0]
        if types & {Window, time}:
            if is_relative:
                match = whole("<clock_shift> | <clock_span>")
                return values.minutes_in(match) if match else "a little"
            is_dinner = self.category == "restaurant" and not scan.says("morning_meal")
            return (match := whole("window")) and values.hours_in(match, is_dinner)[0]
        match = whole(field.declared.words) if field and field.declared.words else None
        if field and match and "inverse" not in match:
            return values.declared_value(field, match)
        if field and field.name == "travel_class" and "class" not in text:
            return self._value(claim, field, field.declared.phrase.format(text))
        figure = whole("<clock_span> | <figure> [<length_unit> | <each>] | <score>")
        return _plain(field, text.strip().lower(), figure)


def _plain(field: FieldInfo | None, text: str, figure: Match | None) -> object:
    """A bare value, as a model writes one: "yes", "2", "90 minutes", "business"."""
    if field is None:
        return int(figure.number or 0) if figure else None
    if bool in field.types:
        return {"yes": True, "true": True, "no": False, "false": False}.get(text)
    if field.types & {int, float}:
        is_bare = figure is not None and field.declared.unit == "minutes" and "clock_span" not in figure
        return figure and (int(figure.number or 0) if is_bare else values.declared_value(field, figure))
    if field.choices:
        return next((choice for choice in field.choices if choice == text.replace(" ", "_")), None)
    if field.name == "currency":
        match = next(grammar().find("<currency>", Sentence(text)), None)
        return match and values.currency_in(match, "")[0]
    if field.name == "passport":
        return next((entry.country for entry in candidates(text) if entry.kind == "country"), None)
    is_term = field.name in ("cuisine", "interests") and re.fullmatch(r"[a-z]+( [a-z]+)?", text)
    return text if is_term else None


def _is_alike(name: str, quote: str) -> bool:
    return fuzz.partial_ratio(fold(name), fold(quote)) >= _ALIKE


def _figures(text: str, *, with_variants: bool = False) -> set[str]:
    """Each number by its significant digits, so that "3万" has the figure of 30000, and "20 Uhr" that of 8 pm."""
    text = "".join(str(unicodedata.decimal(char, char)) for char in text)
    found = re.findall(r"[0-9]+(?:[.,][0-9]+)*", text)
    found += [f"{token.number:f}" for token in Sentence(text).tokens if token.number and token.word.isalpha()]
    if with_variants and found:
        groups = re.findall(r"[0-9]+", text)
        found += [*groups, "".join(groups), "1", "30"]  # "1" for each "a", and "30" for "half past"
        found += [str((int(group) + 12) % 24) for group in groups if len(group) < 3]
    return {re.sub("[.,]", "", figure).strip("0") for figure in found} - {""}

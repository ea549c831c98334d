"""Decides what a follow-up is, and carries out an edit."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from backend.domain.explanation import Pointer
from backend.domain.matching.wanted import read_wanted
from backend.domain.request import BOOKINGS, JOURNEYS, UNCHECKED, Buyer, Category, ProductRequest, Request
from backend.domain.result import Result
from backend.language.follow_up.edit import Edit, Editor, NotUnderstood, Unclear, checked, grammar
from backend.language.follow_up.goods import PLACEHOLDER, edit_goods, is_a_product
from backend.language.follow_up.questions import read_why
from backend.language.follow_up.sizes import which_size
from backend.language.follow_up.travel import edit_travel
from backend.language.request.draft import Draft, quoted
from backend.language.request.reader import read_request
from backend.language.request.vocabulary import words
from backend.language.sentence import Sentence

EXAMPLES = {
    "flight": ("only nonstop", "a day later", "under $500", "from Boston instead"),
    "train": ("direct only", "a day later", "after 6 pm", "make it 2 adults"),
    "bus": ("direct only", "a day later", "after 6 pm", "make it 2 adults"),
    "hotel": ("4 stars and up", "one more night", "with breakfast", "under $150 a night"),
    "product": ("what about the 256GB?", "under $500", "refurbished is fine", "not from eBay"),
    "car": ("automatic only", "one more day", "an SUV", "under $300"),
    "event": ("next weekend", "comedy instead", "4 tickets", "in Boston instead"),
    "restaurant": ("Thai instead", "at 8 pm", "rated 4.5 or more", "for 4"),
}
_PARTY = ("adults", "children", "child_ages", "infants")


@dataclass(frozen=True)
class Afresh:
    """A new search."""

    query: str


def read_follow_up(text: str, earlier: Result, buyer: Buyer, now: datetime) -> Edit | Pointer | Afresh:
    """Raises Unclear if it is none of these, or asks for what cannot be."""
    old, sentence = earlier.request, Sentence(text, words().spellings)
    today = now.astimezone(ZoneInfo(buyer.timezone)).date()
    if pointer := read_why(text):
        return pointer
    if (again := grammar().at("again", sentence, 0)) and again.end == len(sentence):
        return Edit(checked(old, old, Draft.of("", buyer, today)), refresh=True)
    if (anew := grammar().at("anew", sentence, 0)) and anew.end < len(sentence):
        return Afresh(sentence.text[sentence.tokens[anew.end - 1].end :].lstrip(" ,.:;-"))
    alone = read_request(text, buyer.but(home=None), now)
    asked, is_led = alone.request, _says("lead", sentence)
    cued = _cued(sentence)
    if _is_another_search(old, asked, alone.question is None, cued, is_led, sentence):
        return Afresh(text)
    buyer = buyer.but(country=old.country, currency=old.currency, home=None)
    other = next((kind for kind in cued if kind not in (old.category, "trip")), None)
    base = _as_a(other, old) if other and old.category not in cued and old.category != "product" else old
    editor = _edited(text, earlier.but(request=base), buyer, today, is_led)
    if base is not old:
        editor.stated.add("category")
    unread = [said.removeprefix(UNCHECKED) for said in editor.draft.assumptions if said.startswith(UNCHECKED)]
    if unread and _names_goods(asked, old, sentence):
        return Afresh(text)
    if not editor.stated and not editor.draft.faults:
        if _says("resize", sentence) and (question := which_size(old)):
            raise Unclear(question)
        raise NotUnderstood(_not_understood(text, old))
    return Edit(checked(old, editor.request, editor.draft), tuple(unread))


def _not_understood(text: str, request: Request) -> str:
    examples = ", ".join(f"“{example}”" for example in EXAMPLES[request.category or ""])
    return (
        f"I could not read “{quoted(' '.join(text.split()))}” as a change to this search. Try {examples} "
        "or “why this one?”. For something else, begin with “new search”."
    )


def plainly_asked(text: str, buyer: Buyer, now: datetime, *, is_whole: bool) -> Category | None:
    """The category of a sentence that leaves no doubt of it. With `is_whole`, it must lack nothing either."""
    reading, sentence = read_request(text, buyer, now), Sentence(text, words().spellings)
    request = reading.request
    if is_whole and (reading.question or _says("lead", sentence)):
        return None
    if isinstance(request, ProductRequest):
        return "product" if is_a_product(read_wanted(request.product)) else None
    is_plain = request.category in _cued(sentence) or not (is_whole or reading.question)
    return request.category if is_plain or request.category == "trip" else None


def begins_a_trip(text: str, buyer: Buyer, now: datetime) -> bool:
    """ "5 days in Lisbon" does, while "5 nights in May" and "make it a round trip" change a search."""
    request, sentence = read_request(text, buyer, now).request, Sentence(text, words().spellings)
    is_placed = request.destination is not None and request.destination.kind != "unknown"
    return request.category == "trip" and (
        "trip" in _cued(sentence) or (is_placed and not _says("lead", sentence))
    )


def needs_a_search(text: str, buyer: Buyer, now: datetime) -> bool:
    """Whether it makes sense only as a follow-up."""
    sentence = Sentence(text, words().spellings)
    if read_why(text):
        return True
    if plainly_asked(text, buyer, now, is_whole=False):
        return False
    is_narrowing = "only" in (sentence.word(0), sentence.word(len(sentence) - 1))
    return is_narrowing or any(_says(name, sentence) for name in ("lead", "unlimited", "shift", "stretch"))


def _says(name: str, sentence: Sentence) -> bool:
    return any(grammar().find(name, sentence))


def _cued(sentence: Sentence) -> list[str]:
    """The categories that are named outright, and not as a refusal, a landmark or an amenity."""
    cued = []
    for cue in grammar().find("cue", sentence):
        before = (
            grammar().ending_at(name, sentence, cue.start) for name in ("negation", "in_passing", "beside")
        )
        is_car = cue.meaning == "car weak" and sentence.word(cue.start) == "car"
        if (cue.meaning.endswith("strong") or is_car) and not any(before):
            cued.append(cue.meaning.split()[0])
    return cued


def _is_another_search(
    old: Request, asked: Request, is_whole: bool, cued: list[str], is_led: bool, sentence: Sentence
) -> bool:
    if isinstance(asked, ProductRequest):
        is_named = is_a_product(read_wanted(asked.product)) and not _opens_as_a_wish(sentence)
        is_bought = grammar().at("shopping_for", sentence, 0) is not None and not is_led
        return old.category == "product" and not is_led and (is_named or (is_bought and not asked.size))
    if asked.category is None:
        return False
    if old.category == "product":
        return bool(asked.destination or (asked.category in cued and not is_led))
    if asked.destination is None:
        return asked.category == "trip" and "trip" in cued
    is_route = bool(asked.origin) and asked.category == "flight"
    if asked.category == old.category:
        return is_whole and not is_led and (asked.category in cued or is_route)
    if asked.category in cued:
        return is_whole or not is_led
    if asked.category == "trip":
        return not is_led and old.category not in ("hotel", "car") and not asked.origin
    return old.category not in JOURNEYS if is_route else is_whole and not is_led


def _opens_as_a_wish(sentence: Sentence) -> bool:
    return sentence.word(0) in ("with", "without", "no", "not", "only", "in", "and", "but", "from")


def _names_goods(asked: Request, old: Request, sentence: Sentence) -> bool:
    """After a search for travel, whether words that were no edit are a thing to buy."""
    if old.category == "product" or not isinstance(asked, ProductRequest):
        return False
    wanted = read_wanted(asked.product)
    if grammar().at("shopping_for", sentence, 0) or (wanted.brand and is_a_product(wanted)):
        return True
    is_wish = _opens_as_a_wish(sentence) or _says("travel_wish", sentence) or _says("lead", sentence)
    return is_a_product(wanted) and not is_wish


def _as_a(category: str, old: Request) -> Request:
    """ "What about the train?" keeps what the two have in common. A budget for one thing is none for another."""
    names = ["destination", "start_date", "end_date", "country", "currency", *_PARTY]
    if category in JOURNEYS:
        names += ["origin", "goal"]
    fields = {name: getattr(old, name) for name in names}
    if category in ("hotel", "car") and old.start_date and not old.nights:
        fields["end_date"] = old.start_date + timedelta(1)
    if category in BOOKINGS and old.flexible:
        fields["flexible"] = old.flexible
    return TypeAdapter[Request](Request).validate_python({**fields, "category": category})


def _edited(text: str, earlier: Result, buyer: Buyer, today: date, is_led: bool) -> Editor:
    is_goods = earlier.request.category == "product"
    editor = Editor(draft := Draft.of(PLACEHOLDER * is_goods + text, buyer, today), earlier.request)
    replaced = ""
    for match in editor.find("replaced"):
        end = max(draft.run_from(match.end), min(match.end + 1, len(draft.sentence)))
        replaced = draft.sentence.typed(match.end, end)
        draft.sentence.claim(match.start, end, "edit")
    editor.take("lead")
    if is_goods:
        edit_goods(editor, earlier)
    else:
        edit_travel(editor, earlier, replaced, is_led)
    for run in draft.unread():
        draft.cannot_check(draft.sentence.typed(*run))
    return editor

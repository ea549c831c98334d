"""Edits a request for anything but goods, with the readers that read a whole one."""

from backend.domain.details import Flight, Ride
from backend.domain.request import JOURNEYS, FlightRequest, Goal, Window
from backend.domain.result import Result
from backend.language.follow_up.dates import Scheduler, take_moves
from backend.language.follow_up.edit import Editor, take_asides
from backend.language.follow_up.money import settle_money, take_budget_changes
from backend.language.follow_up.party import settle_party_edit, take_recounts
from backend.language.follow_up.places import settle_places
from backend.language.follow_up.sizes import resize_car
from backend.language.follow_up.times import merged, take_clock_shifts, take_time_shift
from backend.language.request.details import Context, read_details
from backend.language.request.findings import survey
from backend.language.request.flexible import take_flexibility
from backend.language.request.mentions import with_stations
from backend.language.request.party import Party
from backend.language.request.refusals import avoiding, drop_refused, report_refusals
from backend.language.request.vocabulary import words
from backend.places import candidates

# A request has these by default, so its value does not show whether one was said.
_SAID_BY = {"cabin": "cabin", "rooms": "rooms", "checked_bags": "bags"}
_ADDED_TO = ("amenities", "avoided_names", "avoided_lodging")


def edit_travel(editor: Editor, earlier: Result, replaced: str, is_led: bool) -> None:
    draft, old, category = editor.draft, editor.request, editor.request.category
    take_clock_shifts(editor, earlier)
    take_budget_changes(editor)
    editor.take_unlimited()
    flexibility = take_flexibility(draft)
    take_moves(editor)
    if category == "car":
        resize_car(editor, earlier)
    take_recounts(editor)
    for match in editor.take("comparative"):
        editor.put(goal=Goal(match.meaning))
    is_allowing = bool(editor.take("fine")) or draft.sentence.word(0) == "or"
    _take_shown_names(editor, earlier, is_allowing)
    if editor.has("area") and editor.take("nearer"):
        editor.put(area="city centre")
    for match in editor.take("driver_age") if editor.has("driver_age") else ():
        editor.put(driver_age=int(match.number or 0))
    take_asides(editor)

    found = survey(draft)
    if category == "train":
        found.mentions = with_stations(draft, found.mentions)
    avoided_places = drop_refused(draft, found, category)
    settle_party_edit(editor, found.party)
    way = draft.meaning("way") if category in JOURNEYS else None
    said = {name for name, pattern in _SAID_BY.items() if editor.has(name) and editor.find(pattern)}
    is_style = bool(editor.find("genre") or editor.find("sport"))
    party = Party(editor.request.adults, editor.request.children)
    details = read_details(Context(draft, found, party), category)
    fields = {name: value for name, value in details if value != type(details).model_fields[name].default}
    if "keyword" in fields and not (is_led or is_style):  # any words at all could be a band's name
        draft.cannot_check(fields.pop("keyword"))
    _merge(editor, fields | {name: getattr(details, name) for name in said}, is_allowing)
    if category != "flight":
        for airline in found.airlines:
            draft.cannot_check(airline.typed)

    settle_places(editor, found.mentions, replaced)
    if avoided_places and isinstance(flight := editor.request, FlightRequest):
        left = avoiding(draft, flight, avoided_places)
        avoided = tuple(dict.fromkeys(flight.avoided_airports + left.avoided_airports))
        editor.put(origin=left.origin, destination=left.destination, avoided_airports=avoided)
    Scheduler(editor, found, flexibility, way).settle(old)
    take_time_shift(editor, earlier)
    settle_money(editor, found.budget)
    for goal in draft.take_wanted("goal"):
        best = Goal.BEST_RATED if category in ("hotel", "restaurant") else Goal.BEST_VALUE
        editor.put(goal=best if goal.meaning == "best" else Goal(goal.meaning))
    report_refusals(draft)
    if isinstance(old, FlightRequest) and old.arrival_date and old.start_date and editor.get("arrival_date"):
        editor.put(arrival_date=old.arrival_date + (editor.get("start_date") - old.start_date))


def carriers_in(result: Result) -> dict[str, str]:
    """By each name that they go by, the airlines' codes or the operators of a result's offers."""
    named: dict[str, str] = {}
    for details in (offer.details for offer in (*result.offers, *result.excluded)):
        if isinstance(details, Flight):
            named |= {hop.carrier_name: hop.carrier for leg in details.legs for hop in leg.segments}
        elif isinstance(details, Ride):
            named |= {operator: operator for operator in details.operators}
    return named


def _take_shown_names(editor: Editor, earlier: Result, is_allowing: bool) -> None:
    """Names that the grammar may not know, but that the user has just been shown."""
    if editor.has("carriers"):
        named = carriers_in(earlier)
        # "Kestrel" will do for Kestrel Air, but "Singapore" is a place.
        said = {word: code for name, code in named.items() if _is_own_word(word := name.partition(" ")[0])}
        codes = {code: code for code in named.values() if not code.isalpha()}
        wanted, refused = editor.take_names(said | codes | named)
        editor.choose("carriers", "avoided_carriers", wanted, refused, is_allowing)
    if editor.has("amenities"):
        for match in editor.take("drop_amenity"):
            editor.put(amenities=tuple(a for a in editor.get("amenities") if a != match.value("amenity")))
        titles = {offer.title for offer in (*earlier.offers, *earlier.excluded) if " " in offer.title}
        wanted, refused = editor.take_names({title.removeprefix("The "): title for title in titles})
        avoided = [name for name in (*editor.get("avoided_names"), *refused) if name not in wanted]
        if wanted or refused:
            name = wanted[-1] if wanted and not is_allowing else editor.get("name")
            editor.put(avoided_names=tuple(dict.fromkeys(avoided)), name=None if name in refused else name)


def _is_own_word(word: str) -> bool:
    return len(word) > 3 and word.lower() not in words().filler and not candidates(word)


def _merge(editor: Editor, fields: dict[str, object], is_allowing: bool) -> None:
    if editor.has("carriers"):
        wanted, refused = (list(_names(fields.pop(name, ()))) for name in ("carriers", "avoided_carriers"))
        editor.choose("carriers", "avoided_carriers", wanted, refused, is_allowing)
    for kind, never in (("lodging", "avoided_lodging"), ("name", "avoided_names")):
        if not editor.has(never):
            continue
        if kind in fields:
            editor.put(**{never: tuple(name for name in editor.get(never) if name != fields[kind])})
            if is_allowing:
                del fields[kind]
        if editor.get(kind) in _names(fields.get(never, ())):
            editor.put(**{kind: None})
    if is_allowing and "transmission" in fields and fields["transmission"] != editor.get("transmission"):
        fields["transmission"] = None  # "manual is fine" allows both
    if "kind" in fields or "keyword" in fields:  # "comedy instead" is not comedy by the same band
        fields = {"kind": None, "keyword": None} | fields
    if "cuisine" in fields:
        fields = {"name": None} | fields
    for name, value in fields.items():
        if name in _ADDED_TO:
            editor.put(**{name: tuple(sorted({*editor.get(name), *_names(value)}))})
        elif isinstance(value, Window):
            editor.put(**{name: merged(editor.get(name), value, is_allowing and editor.draft.says("too"))})
        else:
            editor.put(**{name: value})
    if "rooms" in fields and editor.get("rooms") > editor.request.adults and "adults" not in editor.stated:
        editor.put(adults=editor.get("rooms"))


def _names(value: object) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else ()

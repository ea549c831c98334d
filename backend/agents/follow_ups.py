"""Carries out a message that follows a search: an answer, a change, a question or a new search."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import JsonValue

from backend.agents.carry_over import FollowUp
from backend.agents.context import Context
from backend.agents.reading import read_message
from backend.agents.scope import within_scope
from backend.agents.state import EarlierSearch, SearchState, numbered
from backend.core.handed_page import HandedPage
from backend.core.threads import off_loop
from backend.domain.answer import Usage
from backend.domain.categories.product import is_from_its_maker
from backend.domain.details import Flight, Rental, Ride, Stay
from backend.domain.request import SeveralRequest
from backend.domain.result import Result
from backend.language.claims import Reading, Shown, Situation
from backend.language.edits import BadEdit, with_fields
from backend.language.phrasing import sentence_for
from backend.language.reader import read
from backend.memory.runs import Saved
from backend.runs.commands import Refused


async def read_after(earlier: EarlierSearch, state: SearchState, context: Context) -> SearchState:
    """Returns the state to continue from. Raises Refused if the message is not understood."""
    state, now, text = replace(state, earlier=None), context.clock.now(), state.result.query
    situation = await off_loop(lambda: _situation(earlier, Situation.at(state.buyer, now)))
    if (edits := earlier.edits) is None:
        reading = await read_message(text, situation, context.models, context.memos)
    else:
        reading = await off_loop(lambda: _edited(edits, situation))
    if reading.refusal:
        raise Refused(reading.refusal)
    state = replace(state, result=state.result.but(usage=Usage(model_calls=context.models.calls)))
    pages = (*earlier.evidence.unread_pages, *state.handed.values())
    if reading.act == "request":
        is_unstarted = situation.request is None or situation.request.category is None
        return _new_search(earlier, state, reading, pages if is_unstarted else state.handed.values())
    # A market or a currency that is given beside the follow-up is one more change.
    request, dialogue = (
        reading.request.but(country=state.buyer.country),
        within_scope(reading.request, reading.dialogue),
    )
    if request.currency == earlier.result.request.currency:
        request = request.but(currency=state.buyer.currency)
    if isinstance(request, SeveralRequest):
        request = request.aligned()
    if dialogue.questions or earlier.result.question:
        query = earlier.result.query if dialogue.questions else sentence_for(request, earlier.usual_currency)
        result = state.result.but(query=query, request=request, follow_up=text)
        return replace(state, result=result, dialogue=dialogue, handed=numbered(pages))
    seed = replace(state, result=state.result.but(follow_up=None if edits else text), dialogue=dialogue)
    follow_up = FollowUp(Saved(earlier.result, earlier.evidence), seed, now)
    if reading.inquiry:
        return follow_up.answering(reading.inquiry)
    return await off_loop(
        lambda: follow_up.edited(request, earlier.usual_currency, refresh=reading.act == "refresh")
    )


def _situation(earlier: EarlierSearch, fresh: Situation) -> Situation:
    last, dialogue = earlier.result, earlier.evidence.dialogue
    request = last.request
    if (
        last.question or request.category is None
    ) and not dialogue.questions:  # it was stored without its dialogue
        first = read(last.query, fresh)
        request, dialogue = first.request, within_scope(first.request, first.dialogue)
    if request.category == "trip":
        return fresh
    return replace(fresh, request=request, dialogue=dialogue, shown=_shown(last))


def _shown(result: Result) -> Shown:
    names: dict[str, dict[str, str]] = {"carriers": {}, "sellers": {}, "name": {}}
    for offer in (
        each for whole in (*result.offers, *result.excluded) for each in whole.includes or (whole,)
    ):
        # "Not Acme" means the maker, though it has a shop of its own.
        if not (result.request.category == "product" and is_from_its_maker(offer)):
            names["sellers"][offer.seller] = offer.seller
        if isinstance(offer.details, Stay) or result.request.category == "hotel":
            names["name"][offer.title] = offer.title
        elif isinstance(offer.details, Ride):
            names["carriers"] |= {name: name for name in offer.details.operators}
        elif isinstance(offer.details, Flight):
            names["carriers"] |= {
                part.carrier_name: part.carrier for leg in offer.details.legs for part in leg.segments
            }
    match pick := result.pick and result.pick.details:
        case Flight():
            times = (leg.first.departs.time() for leg in pick.legs)
            return Shown(names, dict(zip(("departs", "returns"), times, strict=False)))
        case Ride():
            return Shown(names, {"departs": pick.departs.time()} if pick.departs else {})
    return Shown(names, car_class=pick.car_class if isinstance(pick, Rental) else None)


def _edited(edits: dict[str, JsonValue], situation: Situation) -> Reading:
    assert situation.request
    try:
        return Reading("change", with_fields(edits, situation), situation.dialogue.after(situation.request))
    except BadEdit as problem:
        raise Refused(str(problem)) from None


def _new_search(
    earlier: EarlierSearch, state: SearchState, reading: Reading, pages: Iterable[HandedPage]
) -> SearchState:
    """A new search inherits nothing. If the last was in another market, it is left to be read in the user's own."""
    result = state.result.but(demo=earlier.own_demo, timezone=earlier.own_buyer.timezone)
    fresh = replace(state, result=result, buyer=earlier.own_buyer, handed=numbered(pages))
    if earlier.own_buyer != state.buyer:
        return fresh
    dialogue = within_scope(reading.request, reading.dialogue)
    return replace(fresh, result=result.but(request=reading.request), dialogue=dialogue)

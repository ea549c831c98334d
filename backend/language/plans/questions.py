"""Makes an inquiry of a question about a plan."""

from typing import cast, get_args

from backend.domain.inquiry import Inquiry, Pointer, Topic
from backend.language.learned.tags import Tagged
from backend.language.plans.wish import Wish
from backend.language.rules.listed import find_listed
from backend.language.rules.questions import inquiry_in

# The intents that are no topic of their own. The words may narrow the first to one of the others.
_TOPICS: dict[str, tuple[Topic, ...]] = {
    "hotel": ("hotel", "amenity", "refund", "rating"),
    "cost": ("cost", "basis", "fees"),
    "flight": ("times", "stops", "seller"),
    "sight": ("other", "times", "why"),
    "day": ("other", "times"),
}
# In these, a word that nothing accounts for may be what the question is about.
_OPEN_ENDED = ("sight", "kind", "cost", "hotel")
_TOPIC_ODDS = 0.85
_OF_A_PLACE = ("sight", "open", "distance", "access")


def inquiry_of(wish: Wish) -> Inquiry:
    intent, scan = wish.intent.removeprefix("?"), wish.alone(wish.part)
    if intent == "if" and (slots := wish.part.slots):
        return Inquiry(topic="what_if", supposed=wish.scan.sentence.typed(slots[0].start, slots[-1].end))
    if intent in ("if", "other") or intent not in (*_TOPICS, *get_args(Topic)):
        return Inquiry(topic="unknown")
    found = inquiry_in(scan, is_of_a_place=intent in _OF_A_PLACE)
    topics = _TOPICS.get(intent, (cast(Topic, intent),))
    outings = {each.place.name for each in wish.request.day_trips} & {each.name for each in found.places}
    is_borne_out = found.topic in topics and (found.topic != "other" or found.listed or found.days or outings)
    if wish.part.odds < _TOPIC_ODDS and not is_borne_out:  # by the rules' own reading
        return Inquiry(topic="unknown")
    found = found.but(
        topic=found.topic if found.topic in topics else topics[0], days=tuple(dict.fromkeys(found.days))
    )
    if intent in _OF_A_PLACE and not found.listed and wish.says("it | that | there") and not found.unread:
        found = found.but(
            listed=tuple(e.name for each in find_listed(wish.said_before()) for e in each.value)
        )
    if intent == "route" and found.places and not wish.says("why"):
        found = found.but(topic="nights")
    if wish.says("diet") and intent not in ("sight", "hotel"):
        return found.but(topic="meals", unread=(), listed=())
    home = wish.request.origin
    if (
        intent == "flight"
        and home
        and wish.says("(in | at | into) #word")
        and any(p.name == home.name for p in found.places)
    ):
        found = found.but(leg="end", places=())
    if intent == "flight":
        found = found.but(mode="plane", listed=())
    if intent not in _OPEN_ENDED or (found.listed and intent != "hotel"):
        return found.but(unread=(), pointer=Pointer())
    if intent == "cost":  # only a thing that is pointed at can be one that the budget lacks
        things = {
            wish.typed(Tagged("", at, at + 1))
            for at in wish.tokens
            if wish.scan.before("the | a | that", at, 2)
        }
        return found.but(unread=tuple(word for word in found.unread if word in things or word.istitle()))
    return found

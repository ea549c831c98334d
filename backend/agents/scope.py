"""What to say of a request that can be read but not searched, and the nearest search to offer in its place."""

from backend.domain.categories import understood
from backend.domain.dialogue import Dialogue, Question
from backend.domain.request import FlightRequest, Request, SeveralRequest
from backend.language.apply.form import as_a

_IN_TURN = "Ask for each in turn. Shall I begin with this?"
_BY_ONE_MODE = 'Shall I look for flights? Or say "train", "bus" or "ferry".'


def within_scope(request: Request, dialogue: Dialogue) -> Dialogue:
    """The dialogue, with a question in front if no search can answer the request."""
    offered: Request | None = None
    field = "category"
    if request.category == "trip":
        text = "That is a trip, which the planner makes: use the Trips page, `vouch plan`, or POST /chat."
    elif isinstance(request, SeveralRequest):
        what = (
            "set two searches side by side"
            if request.category == "compare"
            else "price several things together"
        )
        offered = request.parts[0]
        text = f"Vouch cannot yet {what}. {_IN_TURN} {understood(offered)}"
    elif isinstance(request, FlightRequest) and request.legs:
        offered = request.but(legs=())
        text = f"Vouch cannot yet price several legs together. {_IN_TURN} {understood(offered)}"
    elif request.category == "anywhere":
        field, text = (
            "destination",
            "Vouch cannot yet search every destination at once. Where would you like to fly?",
        )
    elif request.category == "journey":
        offered = as_a("flight", request)
        text = f"Vouch cannot yet compare every way there in one search. {_BY_ONE_MODE}"
    else:
        return dialogue
    return dialogue.but(questions=(Question(field=field, text=text), *dialogue.questions), offered=offered)

"""What to say of a request that a search cannot answer."""

from backend.domain.dialogue import Dialogue, Question
from backend.domain.request import Request

FOR_THE_PLANNER = "That is a trip, which the planner makes: use the Trips page, `vouch plan`, or POST /chat."


def within_scope(request: Request, dialogue: Dialogue) -> Dialogue:
    """The dialogue, with a question in front if the request is a trip."""
    if request.category != "trip":
        return dialogue
    return dialogue.but(
        questions=(Question(field="category", text=FOR_THE_PLANNER), *dialogue.questions), offered=None
    )

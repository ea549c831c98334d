"""Reads "something bigger": the next class of car, or a question where sizes have no order."""

from backend.domain.details import Rental
from backend.domain.request import Request
from backend.domain.result import Result
from backend.language.follow_up.edit import Editor, Unclear

_CAR_SIZES = ("mini", "economy", "compact", "midsize", "fullsize", "suv", "van")
_QUESTIONS = {
    "car": 'Which kind of car? Say "compact", "midsize", "fullsize", "an SUV" or "a van".',
    "hotel": 'How much room do you need? Say "2 rooms", "an apartment" or how many are staying.',
    "product": 'Which size? Give it, as in "the 256GB" or "65 inch".',
}


def resize_car(editor: Editor, earlier: Result) -> None:
    """One step from the class that was asked for, or else from the pick's."""
    asked = editor.take("resize")
    if not asked or editor.find("car_class"):  # "bigger, like an SUV" says which
        return
    picked = earlier.pick.details if earlier.pick else None
    now = editor.get("car_class") or (picked.car_class if isinstance(picked, Rental) else None)
    if now not in _CAR_SIZES:
        raise Unclear(_QUESTIONS["car"])
    way = asked[-1].meaning
    at = _CAR_SIZES.index(now) + (1 if way == "bigger" else -1)
    if not 0 <= at < len(_CAR_SIZES):
        raise Unclear(f"No class of car is {way} than a {now}.")
    editor.put(car_class=_CAR_SIZES[at])


def which_size(request: Request) -> str | None:
    return _QUESTIONS.get(request.category or "")

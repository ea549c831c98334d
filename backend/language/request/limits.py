"""Reads how long a journey may take, and how far out a stay may be."""

from backend.language.request.draft import Draft
from backend.language.request.vocabulary import grammar


def most_minutes(draft: Draft) -> int | None:
    most = None
    for limit in draft.take("time_limit"):
        wait = draft.before("wait", limit.start) or grammar().at("wait", draft.sentence, limit.end)
        minutes = sum(
            (part.number or 0) * scale
            for unit, scale in (("hours", 60), ("minutes", 1))
            for part in limit.parts(unit)
        )
        # "One stop under 9 hours" limits the journey, and "a layover under 2 hours" the wait.
        if wait and not draft.before("stops", limit.start):
            wait.claim("wait")
            draft.cannot_check(draft.sentence.typed(min(wait.start, limit.start), max(wait.end, limit.end)))
        elif minutes < 1:
            draft.cannot_check(limit.typed)
        else:
            most = int(minutes)
    return most


def most_km(draft: Draft) -> float | None:
    """Only the centre has a known position, so a distance from anything else is reported."""
    most = None
    for limit in draft.take("distance"):
        count = limit.number if limit.number is not None else 0.5 if "half" in limit.typed.lower() else 1
        km = round(float(count) * limit.whole("length_unit") / 1000, 2)
        if "centre" in limit and km:
            most = km
        else:
            end = draft.run_from(limit.end)
            end += end == limit.end and not draft.sentence.is_break(end)
            draft.cannot_check(draft.sentence.typed(limit.start, end))
            for at in filter(draft.sentence.is_free, range(limit.end, end)):
                draft.sentence.claim(at, at + 1, "distance")
    return most

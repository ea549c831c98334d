"""Lets a model turn a need ("for a student") into specs to prefer. Code keeps only those that it can check in a title."""

from datetime import timedelta

from pydantic import BaseModel

from backend.agents import prompts
from backend.agents.context import Context
from backend.domain.matching.spec import describe
from backend.domain.matching.vocabulary import Role
from backend.domain.matching.wanted import read_wanted
from backend.domain.request import Goal, ProductRequest, Request
from backend.llm import Task, Turn

MOST_SPECS, LONGEST_SPEC = 3, 40
LIFETIME = timedelta(days=7)
_CHECKABLE = (Role.MEASURE, Role.FEATURE)


class Suggestions(BaseModel):
    specs: list[str]


async def with_suggestions(request: Request, context: Context, seconds: float) -> Request:
    if not isinstance(request, ProductRequest) or request.goal is not Goal.BEST_VALUE:
        return request
    if not read_wanted(request.product).use or describe(request.product).is_specific:
        return request
    if (said := await context.memos.recall(Suggestions, request.product)) is None:
        turns = [Turn("system", prompts.SUGGEST), Turn("user", request.product)]
        if (said := await context.models.ask("intent", Task.INTENT, turns, Suggestions, seconds)) is None:
            return request
        await context.memos.keep(said, request.product, LIFETIME)
    checked = (_checkable(spec[:LONGEST_SPEC], request.product) for spec in said.specs)
    return request.but(preferred=tuple(dict.fromkeys(filter(None, checked)))[:MOST_SPECS])


def _checkable(spec: str, product: str) -> str | None:
    """The spec in our own words, if it is one size or feature of which the user said nothing."""
    theirs, wanted = read_wanted(product), read_wanted(f"thing, {spec}")
    tokens = [token for token in wanted.listing.tokens[1:] if token.role in _CHECKABLE]
    if len(tokens) != 1:
        return None
    if sizes := wanted.listing.measures:
        is_open = all(size.dimension != sizes[0].dimension for size in theirs.listing.measures)
        return wanted.worded(sizes[0]) if is_open else None
    return None if tokens[0].meaning in theirs.listing.meanings(Role.FEATURE) else tokens[0].meaning

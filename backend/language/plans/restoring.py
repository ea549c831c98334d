"""Puts one part of a plan back as it was before it was last changed."""

from collections.abc import Iterator

from backend.language.claims import Claim
from backend.language.plans.naming import listed_as
from backend.language.plans.sights import add
from backend.language.plans.wish import Declined, Handler, Unread, Wish

_NO_SUCH_CHANGE = (
    "I find no earlier change to that, so nothing has changed. “Undo” takes back the last change, and each version "
    "has “Go back to this”."
)


def restore(wish: Wish) -> Iterator[Claim]:
    """The meanings of the grammar's `restorable` are the fields that make up each part."""
    if any(listed_as(wish, slot)[:1] and not wish.hotels() for slot in wish.take("what")):
        yield from add(wish)
        return
    if not wish.says("as_before"):
        raise Unread
    wish.take("day", "town")
    part = next(iter(wish.only(wish.part).find("restorable")), None)
    names = part.meaning.split() if part else []
    for earlier in reversed(wish.situation.dialogue.earlier):
        if changed := [name for name in names if getattr(earlier, name, None) != getattr(wish.request, name)]:
            yield from (wish.claim("restored", (name, getattr(earlier, name))) for name in changed)
            return
    raise Declined(_NO_SUCH_CHANGE)


HANDLERS: dict[str, Handler] = {"restore": restore}

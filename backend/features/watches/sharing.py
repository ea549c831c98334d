"""Groups the watches that make the same search, so that one answer serves them all."""

from collections import defaultdict
from collections.abc import Iterable

from backend.domain.categories.product import price_filter
from backend.domain.request import ProductRequest
from backend.features.watches.values import StoredWatch

PLACES_AS_TYPED = {"origin": {"text"}, "destination": {"text"}}


def by_search(watches: Iterable[StoredWatch]) -> list[list[StoredWatch]]:
    """Each group has its oldest watch first, so that the same one always represents it in the queue for paid calls."""
    groups: defaultdict[object, list[StoredWatch]] = defaultdict(list)
    for kept in sorted(watches, key=lambda kept: (kept.watch.created_at, kept.watch.id)):
        groups[_search_of(kept)].append(kept)
    return list(groups.values())


def is_same_search(one: StoredWatch, other: StoredWatch) -> bool:
    """Whether two watches differ at most in their conditions and addresses."""

    def subject(kept: StoredWatch) -> object:
        return _search_of(kept.but(from_command_line=False)), kept.thing

    return subject(one) == subject(other)


def _search_of(kept: StoredWatch) -> object:
    watch, request = kept.watch, kept.watch.request.but(assumptions=(), language="", unread=())
    # A look keeps the offers that are over the budget, so one that no shop is sent changes nothing.
    if isinstance(request, ProductRequest) and not watch.url and price_filter(request) is None:
        request = request.but(budget=None)
    asked = request.model_dump_json(exclude=PLACES_AS_TYPED)
    if watch.url or kept.pages:
        return asked, watch.demo, watch.url, kept.pages, kept.from_command_line
    return asked.casefold(), watch.demo

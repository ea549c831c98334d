"""Turns what a user asks of a finished search into the state that a new run starts from."""

from dataclasses import replace

from backend.agents.context import Context
from backend.agents.coordinator import usable_tiers
from backend.agents.state import Action, Order, SearchState
from backend.domain.compare import can_overrule
from backend.domain.listing import Tier
from backend.domain.result import Result
from backend.domain.several import is_combined, searches_in
from backend.memory.runs import Saved
from backend.runs.commands import Refused, Revision
from backend.sources.catalogue import Platform


def revised_state(state: SearchState, earlier: Saved, revision: Revision, context: Context) -> SearchState:
    orders = [Order(platform=name, action=Action.READ, tiers=(Tier.PAGE,)) for name in state.handed]
    if revision.open is not None:
        orders.append(_opening(earlier.result, revision.open, context))
    if revision.retry is not None:
        orders.append(_retrying(earlier.result, revision.retry, revision.hint, context))
    if len({order.platform for order in orders}) < len(orders):
        raise Refused("Ask one thing of a platform at a time.")
    if not (orders or revision.overrule):
        raise Refused("Say what to revise: `say`, `request`, `open`, `overrule`, `retry` or `page`.")
    return replace(
        state,
        overruled=earlier.evidence.overruled + _overruling(earlier.result, revision.overrule),
        orders=tuple(orders),
        tried=list(earlier.evidence.tried),
        reports={report.status.id: report for report in earlier.evidence.reports},
    )


def _overruling(earlier: Result, offer_id: str | None) -> tuple[str, ...]:
    if offer_id is None:
        return ()
    offer = earlier.offer(offer_id)
    if offer is None or not can_overrule(offer):
        raise Refused(f"{offer_id} is not an offer that was left out with a price that can be ranked.")
    return (offer.key,)


def _opening(earlier: Result, offer_id: str, context: Context) -> Order:
    offer = earlier.offer(offer_id)
    platform, tiers = _usable(offer.platform, earlier, context) if offer and offer.can_open else (None, ())
    if not (offer and platform and Tier.API in tiers):
        raise Refused(f"{offer_id} is not an offer whose source can say more about it.")
    return Order(
        platform=platform.id, action=Action.OPEN, tiers=(Tier.API,), offer=offer.key, dates=offer.dates
    )


def _retrying(earlier: Result, name: str, hint: str | None, context: Context) -> Order:
    was_listed = any(status.id == name for status in earlier.platforms)
    platform, tiers = _usable(name, earlier, context) if was_listed else (None, ())
    if not (platform and tiers):
        raise Refused(f"{name} is not a platform that can be asked for this search.")
    # A hint is for the browser agent, and the page tier would answer before it with the same offers.
    if hint and Tier.BROWSER in tiers and not earlier.request.is_swept:
        tiers = (Tier.BROWSER,)
    return Order(platform=platform.id, action=Action.RETRY, tiers=tiers, hint=hint)


def _usable(name: str, earlier: Result, context: Context) -> tuple[Platform | None, tuple[Tier, ...]]:
    """A platform, and how it can be asked about the search or the first of its parts that it serves."""
    for request in searches_in(earlier.request):
        platform = context.platforms(request).get(name)
        if (
            platform
            and (not is_combined(request) or platform.serves(request))
            and request.category in platform.category
        ):
            return platform, usable_tiers(platform, request, context)
    return None, ()

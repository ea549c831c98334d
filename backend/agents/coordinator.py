"""Coordinator: chooses the platforms and their tiers, and sends each its task."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from backend.agents.context import Context
from backend.agents.resting import Streak, resting
from backend.agents.state import Action, Order, PlatformTask, SearchState
from backend.agents.sweep import FOR_EACH_DATE
from backend.domain.categories.names import mentions
from backend.domain.listing import Outcome, PlatformStatus, Report, Tier
from backend.domain.request import BaseRequest, ProductRequest
from backend.domain.several import is_combined, method_for
from backend.domain.slots import is_own, platform_of
from backend.memory.track_record import Tally
from backend.sources.catalogue import Platform, platforms_for
from backend.sources.source import Query
from backend.sources.tiers import TIERS

SAID = {
    Action.SEARCH: "Search",
    Action.REWORD: "Search again, in other words",
    Action.DEEPEN: "Go a tier deeper",
    Action.RECHECK: "Check your prices again",
    Action.OPEN: "Open this offer",
    Action.RETRY: "Try again",
    Action.READ: "Read the user's page",
    Action.SETTLE: "Have a model settle what this listing is",
    Action.CHOOSE: "Have a model choose between this offer's amounts",
}


class Round(NamedTuple):
    orders: tuple[Order, ...]
    futile: list[str]
    """The names of orders that remediation need not try, since they cannot help."""
    known: dict[str, Report]
    """Reports that need no call: those of platforms that are not asked, and of pages already read."""
    reserve: tuple[str, ...]


async def coordinator(
    state: SearchState, runtime: Runtime[Context]
) -> Command[Literal["platform", "parts", "aggregate"]]:
    context = runtime.context
    # A later round, a revision and a watch's check come with their orders, and a follow-up may need none.
    is_planned = state.orders or state.reports
    orders, futile, known, reserve = (
        Round(state.orders, [], {}, state.reserve) if is_planned else await _first_round(state, context)
    )
    request = state.result.request
    if is_combined(request):  # the other orders are for its parts
        own = {platform.id for platform in platforms_for(request, context.catalogue)}
        orders = tuple(order for order in orders if order.platform in own)
        splits = not (state.in_hand or state.has_split)
    else:
        splits = state.tries_singles and not is_planned and method_for(request) is not None
    for order in orders:
        context.bus.say(
            "coordinator",
            order.platform,
            "order",
            f"{SAID[order.action]}: {' → '.join(order.tiers)}".rstrip(": "),
            order,
        )
        if Tier.BROWSER in order.tiers and not request.is_swept:
            context.deadline.allow_extra(context.settings.browser_timeout_seconds)
    number = state.round + 1

    def task_for(order: Order) -> PlatformTask:
        own = {
            name: each
            for name, each in state.reports.items()
            if is_own(each) and platform_of(each) == order.platform
        }
        page, last_read = state.handed.get(order.platform), known.get(order.platform)
        return PlatformTask(order, state.result, number, own, page, last_read)

    sends = [Send("platform", task_for(order)) for order in orders] + [Send("parts", state)] * splits
    return Command(
        # With no Send at all, the graph would end here with no result.
        goto=sends or "aggregate",
        update={
            "reports": known,
            "reserve": reserve,
            "orders": orders,
            "round": number,
            "has_split": state.has_split or splits,
            "tried": futile + [order.name for order in orders],
            "asked": [order.platform for order in orders if order.action in (Action.SEARCH, Action.RETRY)],
        },
    )


def usable_tiers(platform: Platform, request: BaseRequest, context: Context) -> tuple[Tier, ...]:
    query, tiers = Query(request, platform), () if platform.opt_in else platform.tiers
    return tuple(tier for tier in tiers if not TIERS[tier].obstacle(query, context))


def search_order(platform: Platform, tiers: tuple[Tier, ...], state: SearchState, context: Context) -> Order:
    cache = (Tier.CACHE,) if context.settings.search_cache_enabled and not state.refresh else ()
    quick = tuple(tier for tier in tiers if tier is not Tier.BROWSER or state.thorough)
    if state.result.request.is_swept:
        return Order(platform=platform.id, tiers=cache + tuple(t for t in tiers if t in FOR_EACH_DATE))
    return Order(platform=platform.id, tiers=cache + (quick or tiers))


async def _first_round(state: SearchState, context: Context) -> Round:
    request, now = state.result.request, context.clock.now()
    fitting = platforms_for(request, context.catalogue)
    tiers = {platform.id: usable_tiers(platform, request, context) for platform in fitting}
    record = {} if state.result.demo else await context.track_records.lately(now)
    usable = [platform for platform in fitting if tiers[platform.id]]
    rested = await _rested(usable, state, context)
    usable = [platform for platform in usable if platform.id not in rested]
    usable.sort(
        key=lambda platform: (
            not platform.is_own,
            -_priority(tiers[platform.id], record.get(platform.id, {})),
        )
    )
    slots = context.settings.max_platforms_per_search

    orders = [Order(platform=name, action=Action.READ, tiers=(Tier.PAGE,)) for name in state.handed]
    futile = []
    for platform in usable[:slots]:
        # The first tier is always tried, so that the user is told how the platform itself answers today.
        first, *later = tiers[platform.id]
        tallies = {} if state.thorough else record.get(platform.id, {})
        hopeless = [tier for tier in later if tallies.get(tier, Tally()).is_hopeless(now)]
        orders.append(
            search_order(platform, (first, *(t for t in later if t not in hopeless)), state, context)
        )
        if Tier.BROWSER in hopeless:
            futile.append(Order(platform=platform.id, action=Action.DEEPEN).name)
    unasked = [
        _unasked(platform, request, rested.get(platform.id), context)
        for platform in fitting
        if platform not in usable[:slots]
    ]
    pages = () if is_combined(request) else state.pages_read
    known = {report.status.id: report for report in (*unasked, *pages)}
    if not (orders or is_combined(request)):
        context.bus.say("coordinator", "you", "warning", "No platform can be asked for this.")
    return Round(tuple(orders), futile, known, tuple(platform.id for platform in usable[slots:]))


async def _rested(usable: Sequence[Platform], state: SearchState, context: Context) -> dict[str, Streak]:
    """Those to leave out for their failures: never one that the user asked for, and never all."""
    if state.thorough or state.result.demo or state.result.injected or len(usable) < 2:
        return {}
    streaks, request = await resting(context), state.result.request
    wanted = request.sellers if isinstance(request, ProductRequest) else ()
    rested = {
        platform.id: streaks[platform.id]
        for platform in usable
        if platform.id in streaks and not any(mentions(platform.name, shop) for shop in wanted)
    }
    return rested if len(rested) < len(usable) else {}


def _priority(tiers: tuple[Tier, ...], tallies: Mapping[Tier, Tally]) -> float:
    """A platform's priority. An API with no bad track record comes before any page."""
    return max(tallies.get(tier, Tally()).success_chance * (2 if tier is Tier.API else 1) for tier in tiers)


def _unasked(platform: Platform, request: BaseRequest, streak: Streak | None, context: Context) -> Report:
    query = Query(request, platform)
    obstacles = [TIERS[tier].obstacle(query, context) for tier in platform.tiers]
    if platform.opt_in:
        detail = f"Off by default. {platform.opt_in} To turn it on, set VOUCH_ENABLE={platform.id}."
    elif streak:
        detail = streak.explained(context.clock.now())
    elif not obstacles:
        detail = "A link only: Vouch does not read prices there."
    elif None in obstacles:
        detail = "No slot was free (MAX_PLATFORMS_PER_SEARCH)."
    else:
        detail = obstacles[0] or ""
    link = platform.link(request) or platform.home
    status = PlatformStatus(
        id=platform.id, name=platform.name, outcome=Outcome.SKIPPED, detail=detail, url=link
    )
    return Report(status=status.but(rests_until=streak.rests_until) if streak else status)

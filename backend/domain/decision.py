"""The decision pipeline, from the request and the reports so far to the answer. The graph's nodes are its steps."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from backend.domain import calendar, words
from backend.domain.advice import History, advice_for
from backend.domain.answer import Status
from backend.domain.categories import rules_for
from backend.domain.categories.anywhere import destination_of
from backend.domain.choices import choices
from backend.domain.compare import Ranking, compare, grouped
from backend.domain.exclusion import Reason
from backend.domain.insights import insights, short
from backend.domain.listing import Outcome, PlatformStatus, Report
from backend.domain.offer import Insight, Offer
from backend.domain.ranking import BADGES, fallback_for, goal_in_force, measurable
from backend.domain.request import BaseRequest, Goal
from backend.domain.result import PartResult, Result
from backend.domain.several import is_combined, method_for
from backend.domain.several.parts import PARTS, Part, Searched, best_of
from backend.domain.slots import is_own, within
from backend.domain.totals import aggregate


def decide(
    result: Result, reports: Sequence[Report], now: datetime, overruled: Collection[str] = ()
) -> Result:
    """All the steps at once, for a provisional pick."""
    request = result.request
    parts, ranking = _ranked(request, reports, now, overruled)
    advice = advice_for(request, ranking, reports, History((), now.date()))
    return answered(result.but(advice=advice), ranking, insights(request, ranking, reports), reports, parts)


def searched_parts(
    request: BaseRequest, reports: Sequence[Report], now: datetime, overruled: Collection[str] = ()
) -> tuple[Searched, ...]:
    """Each part that the request calls for, decided from its own reports."""
    if (method := method_for(request)) is None:
        return ()
    known: dict[str, Searched] = {}
    found: list[Searched] = []
    # What the first parts found may call for more.
    while (parts := method.plan(request, found)) != [each.part for each in found]:
        for part in (part for part in parts if part.key not in known):
            known[part.key] = _searched(part, within(part.key, reports), now, overruled)
        found = [known[part.key].but(part=part) for part in parts]
    return tuple(each for each in found if each.part.role != "extra" or each.status is not Status.RUNNING)


def gathered(request: BaseRequest, reports: Sequence[Report], parts: Sequence[Searched]) -> list[Offer]:
    """The offers to compare: its own platforms', those made from its parts, and what its parts left out."""
    own = aggregate(
        request,
        [report for report in reports if is_own(report) and not (report.handed and is_combined(request))],
    )
    if (method := method_for(request)) is None or not parts:
        return own
    left_out = (offer for each in parts if each.part.role != "extra" for offer in each.ranking.excluded)
    return [*own, *method.combine(request, parts), *left_out]


def answered(
    result: Result,
    ranking: Ranking,
    found: Sequence[Insight],
    reports: Sequence[Report],
    parts: Sequence[Searched],
) -> Result:
    request, method = result.request, method_for(result.request)
    reports = _counted(reports, parts)
    # Sorted, so that a result does not depend on who answered first.
    statuses = tuple(sorted(calendar.statuses(reports), key=_answered_first))
    if method and parts:
        found = [*method.insights(request, ranking, parts), *_missing(parts), *found]
    if days := calendar.calendar(request, ranking, reports):
        found = [
            *(calendar.with_dates(each, ranking) for each in found),
            *calendar.coverage_of(days, statuses),
        ]
    decided = result.but(
        status=_status(ranking, reports, parts),
        best=ranking.pick.id if ranking.pick else None,
        headline=_headline_of(request, ranking, statuses, parts),
        choices=choices(request, ranking.offers),
        offers=ranking.offers,
        excluded=ranking.excluded,
        groups=ranking.groups,
        insights=tuple(found),
        platforms=statuses,
        calendar=days,
        parts=tuple(_shown(each, ranking) for each in parts if _is_shown(each, ranking)),
    )
    return decided.explained()


def _ranked(
    request: BaseRequest, reports: Sequence[Report], now: datetime, overruled: Collection[str]
) -> tuple[tuple[Searched, ...], Ranking]:
    parts = searched_parts(request, reports, now, overruled)
    return parts, grouped(request, compare(request, gathered(request, reports, parts), now, overruled))


def _searched(part: Part, reports: Sequence[Report], now: datetime, overruled: Collection[str]) -> Searched:
    if not reports:
        return Searched(part=part)
    inner, ranking = _ranked(part.request, reports, now, overruled)
    reports = _counted(reports, inner)
    statuses = sorted(calendar.statuses(reports), key=_answered_first)
    offers, excluded = (
        tuple(offer.but(id=f"{part.key}.{offer.id}", part=part.label) for offer in each)
        for each in (ranking.offers, ranking.excluded)
    )
    if not ranking.pick and any(status.unfinished for status in statuses):
        return Searched(part=part)
    return Searched(
        part=part,
        status=_status(ranking, reports, inner),
        ranking=Ranking(offers=offers, excluded=excluded),
        headline=_headline_of(part.request, ranking, statuses, inner),
        # A home page has no query.
        url=max((status.url for status in statuses if status.url), key=lambda url: "?" in url, default=None),
    )


def _counted(reports: Sequence[Report], parts: Sequence[Searched]) -> list[Report]:
    """Without those of extras, and of parts that a follow-up has dropped."""
    keys = tuple(f"{each.part.key}>" for each in parts if each.part.role != "extra")
    return [report for report in reports if is_own(report) or report.status.id.startswith(keys)]


def _missing(parts: Sequence[Searched]) -> Iterator[Insight]:
    for each in parts:
        if each.part.role == "needed" and each.status in (Status.EMPTY, Status.FAILED):
            yield Insight(kind=PARTS, text=f"{each.part.label}: {each.headline}")


def _is_shown(each: Searched, ranking: Ranking) -> bool:
    used = [offer.part for offer in ranking.pick.includes] if ranking.pick else []
    return each.part.role != "extra" or each.part.label in used


def _shown(each: Searched, ranking: Ranking) -> PartResult:
    best = best_of(each.part, ranking) or each.ranking.pick
    return PartResult(
        label=each.part.label,
        request=each.part.request,
        status=each.status,
        best=best,
        detail="" if best else each.headline,
        url=each.url,
    )


def coverage(statuses: Sequence[PlatformStatus]) -> str:
    asked = [status for status in statuses if status.outcome is not Outcome.SKIPPED]
    return f"{sum(status.outcome.answered for status in asked)} of {words.count(len(asked), 'platform')} answered"


def _status(ranking: Ranking, reports: Sequence[Report], parts: Sequence[Searched]) -> Status:
    outcomes = [report.status.outcome for report in reports]
    if not ranking.pick:
        return Status.EMPTY if any(outcome.answered for outcome in outcomes) else Status.FAILED
    is_lacking = any(each.part.role == "needed" and each.status is not Status.COMPLETE for each in parts)
    is_lacking |= any(report.status.unfinished for report in reports)
    return Status.PARTIAL if is_lacking or any(outcome.failed for outcome in outcomes) else Status.COMPLETE


def _headline_of(
    request: BaseRequest, ranking: Ranking, statuses: Sequence[PlatformStatus], parts: Sequence[Searched]
) -> str:
    method = method_for(request)
    return (method and method.headline(request, ranking, parts)) or _headline(request, ranking, statuses)


def _headline(request: BaseRequest, ranking: Ranking, statuses: Sequence[PlatformStatus]) -> str:
    if (pick := ranking.pick) is None:
        return _no_pick(request, ranking, statuses)
    rules = rules_for(request)
    goal = goal_in_force(request.goal, ranking.offers, rules)
    if pick.total is None:
        return _unpriced_headline(request, ranking, pick, goal)
    label = _best_by(goal, pick) if len(ranking.offers) > 1 else "The only match found"
    headline = f"{label}: {_titled(pick)}, {pick.total.written(request.country)} from {pick.seller}."
    if request.goal not in measurable(ranking.offers, rules):
        headline += f" No source said which is {BADGES[request.goal].lower()}."
    return headline


def _best_by(goal: Goal, pick: Offer) -> str:
    return (
        f"{BADGES[goal]} found" if BADGES[goal] in pick.badges else "First that is known to meet your request"
    )


def _unpriced_headline(request: BaseRequest, ranking: Ranking, pick: Offer, goal: Goal) -> str:
    rules = rules_for(request)
    if len(ranking.offers) == 1:
        label = "The only match found"
    elif goal in (Goal.FASTEST, Goal.BEST_RATED):
        label = _best_by(goal, pick)
    elif fallback := fallback_for(request, ranking.offers, rules):
        label = f"First by {fallback.basis}"
    else:
        label = f"First by {words.listed(part.name for part in pick.score)}"
    priced = any(offer.total for offer in ranking.offers)
    caveat = "That source gave no price" if priced else "No source quoted a price"
    if request.goal not in (goal, Goal.BEST_VALUE):
        wanted = BADGES[request.goal].lower()
        caveat += (
            f", so the {wanted} is not known"
            if request.goal is Goal.CHEAPEST
            else f", or said which is {wanted}"
        )
    return f"{label}: {_titled(pick)} ({pick.seller}). {caveat}."


def _no_pick(request: BaseRequest, ranking: Ranking, statuses: Sequence[PlatformStatus]) -> str:
    if not any(status.outcome.answered for status in statuses):
        failed = [
            f"{status.name} ({status.outcome.replace('_', ' ')})"
            for status in statuses
            if status.outcome.failed
        ]
        if failed:
            return f"No platform answered, so nothing is known about prices: {words.listed(failed)}."
        return "No platform could be asked, so nothing is known about prices."
    if not ranking.excluded:
        return "No offers for this search were found on the platforms that answered."
    nearest = ranking.excluded[0]
    if nearest.reason is Reason.OVER_BUDGET and nearest.total:
        price = nearest.total.written(request.country)
        return f"Nothing is within your budget. The nearest is {_titled(nearest)}, {price} from {nearest.seller}."
    reasons = Counter(str(offer.reason).replace("_", " ") for offer in ranking.excluded)
    tally = ", ".join(f"{reason}: {number}" for reason, number in reasons.most_common())
    return f"Nothing met your request. {words.count(len(ranking.excluded), 'offer')} left out ({tally})."


def _titled(offer: Offer) -> str:
    title = short(offer.title, 70 * max(len(offer.includes), 1))
    title = f"{place.name} by {title}" if (place := destination_of(offer)) else title
    return f"{title}, {words.span(offer.dates)}" if offer.dates else title


def _answered_first(status: PlatformStatus) -> tuple[int, str]:
    return list(Outcome).index(status.outcome), status.id

"""The decision pipeline, from the request and the reports so far to the answer. The graph's nodes are its steps."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

from backend.domain import calendar, words
from backend.domain.answer import Status
from backend.domain.categories import rules_for
from backend.domain.choices import choices
from backend.domain.compare import Ranking, compare, grouped
from backend.domain.exclusion import Reason
from backend.domain.insights import insights, short
from backend.domain.listing import Outcome, PlatformStatus, Report
from backend.domain.offer import Insight, Offer
from backend.domain.ranking import BADGES, fallback_for, goal_in_force, measurable
from backend.domain.request import BaseRequest, Goal
from backend.domain.result import Result
from backend.domain.totals import aggregate


def decide(
    result: Result, reports: Sequence[Report], now: datetime, overruled: Collection[str] = ()
) -> Result:
    """All the steps at once, for a provisional pick."""
    request = result.request
    ranking = grouped(request, compare(request, aggregate(request, reports), now, overruled))
    return answered(result, ranking, insights(request, ranking, reports), reports)


def answered(result: Result, ranking: Ranking, found: Sequence[Insight], reports: Sequence[Report]) -> Result:
    # Sorted, so that a result does not depend on who answered first.
    statuses = tuple(sorted(calendar.statuses(reports), key=_answered_first))
    if days := calendar.calendar(result.request, ranking, reports):
        found = [
            *(calendar.with_dates(each, ranking) for each in found),
            *calendar.coverage_of(days, statuses),
        ]
    decided = result.but(
        status=_status(ranking, [report.status for report in reports]),
        best=ranking.pick.id if ranking.pick else None,
        headline=_headline(result.request, ranking, statuses),
        choices=choices(result.request, ranking.offers),
        offers=ranking.offers,
        excluded=ranking.excluded,
        groups=ranking.groups,
        insights=tuple(found),
        platforms=statuses,
        calendar=days,
    )
    return decided.explained()


def coverage(statuses: Sequence[PlatformStatus]) -> str:
    asked = [status for status in statuses if status.outcome is not Outcome.SKIPPED]
    return f"{sum(status.outcome.answered for status in asked)} of {words.count(len(asked), 'platform')} answered"


def _status(ranking: Ranking, statuses: Sequence[PlatformStatus]) -> Status:
    if ranking.pick:
        return Status.PARTIAL if any(status.outcome.failed for status in statuses) else Status.COMPLETE
    return Status.EMPTY if any(status.outcome.answered for status in statuses) else Status.FAILED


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
    return f"{short(offer.title)}, {words.span(offer.dates)}" if offer.dates else short(offer.title)


def _answered_first(status: PlatformStatus) -> tuple[int, str]:
    return list(Outcome).index(status.outcome), status.id

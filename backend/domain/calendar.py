"""Flexible dates: which to ask about first, and the outcome for each combination and each platform."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from backend.domain import words
from backend.domain.compare import Ranking
from backend.domain.exclusion import Reason
from backend.domain.listing import Outcome, PlatformStatus, Report
from backend.domain.offer import Insight, Offer
from backend.domain.request import BaseRequest, Dates, Flexible
from backend.domain.result import CalendarDay
from backend.domain.slots import dates_of, platform_of

CALENDAR = "calendar"
MOST_NAMED = 6


def spread(combinations: Sequence[Dates], first: Dates | None) -> list[Dates]:
    """Orders the dates so that, however few are asked about, they lie evenly over the range."""
    left, ordered = list(combinations), list[Dates]()
    gaps = dict.fromkeys(left, float("inf"))
    # Ties are broken by the golden ratio, or the dates left over would all lie at one end.
    scatter = {dates: number * 0.618 % 1 for number, dates in enumerate(left)}
    while left:
        furthest = max(left, key=lambda dates: (gaps[dates], -scatter[dates]))
        chosen = first if first and not ordered and first in gaps else furthest
        left.remove(chosen)
        ordered.append(chosen)
        gaps = {dates: min(gaps[dates], _days_apart(dates, chosen)) for dates in left}
    return ordered


def _days_apart(a: Dates, b: Dates) -> int:
    ends = abs(a.end_date - b.end_date).days if a.end_date and b.end_date else 0
    return abs(a.start_date - b.start_date).days + ends


def ranges(combinations: Sequence[Dates], flexible: Flexible, longest: int) -> list[list[Dates]]:
    """Runs of two or more first days that one call can ask for: they share their last day, or else their length."""
    sharing = defaultdict(list)
    for dates in sorted(combinations, key=lambda each: (each.end_date or each.start_date, each.start_date)):
        sharing[dates.end_date if flexible.returns else None].append(dates)
    runs = (each[at : at + longest] for each in sharing.values() for at in range(0, len(each), longest))
    return [run for run in runs if len(run) > 1]


def statuses(reports: Sequence[Report]) -> list[PlatformStatus]:
    """One status for each platform, whatever the number of dates."""
    by_platform = defaultdict(list)
    for report in sorted(reports, key=lambda report: report.status.id):
        by_platform[platform_of(report)].append(report)
    return [
        _overall(name, own) if any(map(dates_of, own)) else _over_parts(name, own)
        for name, own in by_platform.items()
    ]


def _over_parts(platform: str, reports: list[Report]) -> PlatformStatus:
    """A platform that failed for any part is shown to have failed, so that it can be tried again."""
    asked = [report.status for report in reports if report.status.outcome is not Outcome.SKIPPED]
    if len(reports) == 1 or not asked:
        return reports[0].status.but(id=platform)
    answered, failed = [s for s in asked if s.outcome.answered], [s for s in asked if s.outcome.failed]
    listings = words.count(sum(len(report.listings) for report in reports), "listing")
    skipped = (report.status.detail for report in reports if report.status.outcome is Outcome.SKIPPED)
    said = (
        failed[0].detail if failed else "",
        f"{listings} from {len(answered)} of {len(reports)} searches." if answered else "",
        next(skipped, ""),
    )
    return (failed or sorted(answered, key=lambda status: status.outcome is Outcome.EMPTY))[0].but(
        id=platform,
        detail=" ".join(filter(None, said)),
        cached=all(status.cached for status in asked),
        unfinished=any(report.status.unfinished for report in reports),
        fetched_at=min((s.fetched_at for s in answered if s.fetched_at), default=None),
    )


def _overall(platform: str, reports: list[Report]) -> PlatformStatus:
    each = [report.status for report in reports if dates_of(report)]
    answered, failed = [s for s in each if s.outcome.answered], [s for s in each if s.outcome.failed]
    skipped = [s for s in each if s.outcome is Outcome.SKIPPED]
    listings = words.count(sum(len(report.listings) for report in reports), "listing")
    said = (
        answered and f"{listings} for {len(answered)} of {words.count(len(each), 'date')}.",
        failed and f"{words.count(len(failed), 'date')} failed: {failed[0].detail}",
        skipped and f"{len(skipped)} not tried: {skipped[-1].detail}",
    )
    return min(each, key=lambda status: list(Outcome).index(status.outcome)).but(
        id=platform,
        detail=" ".join(part for part in said if part),
        cached=bool(answered) and all(status.cached for status in answered),
        fetched_at=min((s.fetched_at for s in answered if s.fetched_at), default=None),
    )


def calendar(request: BaseRequest, ranking: Ranking, reports: Sequence[Report]) -> tuple[CalendarDay, ...]:
    if request.flexible is None or not request.is_swept:
        return ()
    heard, offers = defaultdict(list), defaultdict(list)
    for report in sorted(reports, key=lambda report: report.status.id):
        if dates := dates_of(report) or (request.dates if report.handed else None):
            heard[dates].append(report)
    for offer in (*ranking.offers, *ranking.excluded):
        offers[offer.dates].append(offer)
    return tuple(_day(dates, offers[dates], heard[dates]) for dates in request.flexible.combinations())


def _day(dates: Dates, offers: list[Offer], reports: list[Report]) -> CalendarDay:
    answered = tuple(platform_of(report) for report in reports if report.status.outcome.answered)
    silent = [report.status for report in reports if not report.status.outcome.answered]
    why = " ".join(f"{status.name}: {status.detail}" for status in silent)
    day = CalendarDay(**dict(dates), status="not_tried", platforms=answered, detail=why)
    if priced := [(offer.total, offer.id) for offer in offers if offer.total and not offer.reason]:
        total, offer_id = min(priced, key=lambda pair: pair[0].amount)
        return day.but(status="priced", total=total, offer=offer_id)
    if answered:
        return day.but(status="nothing_found", detail=f"{_why_nothing(offers)} {why}".strip())
    if any(status.outcome.failed for status in silent):
        return day.but(status="could_not_ask")
    return day if silent else day.but(detail="No platform was asked.")


def _why_nothing(offers: list[Offer]) -> str:
    if any(not offer.reason for offer in offers):
        return "No source quoted a price."
    if any(offer.reason is Reason.OVER_BUDGET for offer in offers):
        return "Nothing within your budget."
    return f"{words.count(len(offers), 'offer')} left out." if offers else "No offers."


def coverage_of(days: Sequence[CalendarDay], platforms: Sequence[PlatformStatus]) -> Iterator[Insight]:
    """Says which dates were covered, so that a pick over some dates is not taken for the best of all."""
    heard = [day for day in days if day.platforms]
    if not heard:
        return
    said = [f"Compared {len(heard)} of {words.count(len(days), 'date')}."]
    for status, label in (("not_tried", "Not tried"), ("could_not_ask", "Could not ask about")):
        if missing := [words.span(day) for day in days if day.status == status]:
            said.append(f"{label}: {words.first_few(missing, MOST_NAMED)}.")
    for platform in platforms:
        if 0 < (count := sum(platform.id in day.platforms for day in heard)) < len(heard):
            said.append(f"{platform.name} answered for only {count} of those compared.")
    yield Insight(kind=CALENDAR, text=" ".join(said))


def with_dates(insight: Insight, ranking: Ranking) -> Insight:
    """Adds the dates to an insight that names an offer for other dates than the pick's."""
    named = next((offer for offer in ranking.offers if insight.offers == (offer.id,)), None)
    if named and named.dates and ranking.pick and named.dates != ranking.pick.dates:
        return insight.but(text=f"{insight.text} That one is for {words.span(named.dates)}.")
    return insight

"""The ids that reports are filed under, as in "leg2>kiwi@2027-04-05/": any parts, the platform, and any flexible dates."""

from collections.abc import Iterable
from datetime import date

from backend.domain.listing import Report
from backend.domain.request import Dates


def slot(platform: str, dates: Dates | None) -> str:
    return f"{platform}@{dates.start_date}/{dates.end_date or ''}" if dates else platform


def filed(report: Report, dates: Dates | None) -> Report:
    """The report under its id for those dates. A source's usual price is dropped, since it applies to those dates alone."""
    if dates is None:
        return report
    return report.but(status=report.status.but(id=slot(platform_of(report), dates)), usual=None, past=())


def platform_of(report: Report) -> str:
    return report.status.id.partition("@")[0].rpartition(">")[2]


def under(part: str, reports: Iterable[Report]) -> list[Report]:
    """A part's reports, as the whole search files them."""
    return [_renamed(report, f"{part}>{report.status.id}") for report in reports]


def within(part: str, reports: Iterable[Report]) -> list[Report]:
    """Those that are filed under a part, as that part knows them."""
    own = (report for report in reports if report.status.id.startswith(f"{part}>"))
    return [_renamed(report, report.status.id.partition(">")[2]) for report in own]


def is_own(report: Report) -> bool:
    """Whether it is the search's own, and no part's."""
    return ">" not in report.status.id


def _renamed(report: Report, name: str) -> Report:
    return report.but(status=report.status.but(id=name))


def dates_of(report: Report) -> Dates | None:
    start, _, end = report.status.id.partition("@")[2].partition("/")
    if not start:
        return None
    return Dates(start_date=date.fromisoformat(start), end_date=date.fromisoformat(end) if end else None)

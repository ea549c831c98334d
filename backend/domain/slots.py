"""With flexible dates a platform gives a report for each combination, filed under an id that names both."""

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
    return report.status.id.partition("@")[0]


def dates_of(report: Report) -> Dates | None:
    start, _, end = report.status.id.partition("@")[2].partition("/")
    if not start:
        return None
    return Dates(start_date=date.fromisoformat(start), end_date=date.fromisoformat(end) if end else None)

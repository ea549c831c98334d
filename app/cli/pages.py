"""Loads a page that is named on the command line, by file or address."""

from datetime import UTC, datetime
from pathlib import Path

from backend.core.handed_page import HandedPage
from backend.runs.commands import Refused, saved_page

# MHTML carries its pictures, so a file may be larger than the 10 MB that its page may be.
LARGEST_FILE = 60_000_000


def page_named(argument: str) -> HandedPage:
    if not argument.lower().startswith(("http://", "https://")):
        return page_in_file(argument)
    try:
        return HandedPage(url=argument)
    except ValueError:
        raise Refused(f"{argument} is not a usable web address.") from None


def page_in_file(name: str) -> HandedPage:
    path = Path(name).expanduser()
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE)
        saved_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except (OSError, ValueError) as error:
        raise Refused(f"{name} cannot be read: {getattr(error, 'strerror', error)}.") from None
    return saved_page(data, path.name).but(saved_at=saved_at, file_url=path.resolve().as_uri())

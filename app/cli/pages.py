"""Loads a page that is named on the command line, by file or address."""

import re
from datetime import UTC, datetime
from pathlib import Path

from backend.core.handed_page import HandedPage
from backend.runs.commands import Refused, saved_page

# MHTML carries its pictures, so a file may be larger than the 10 MB that its page may be.
LARGEST_FILE = 60_000_000
FILE_AND_ADDRESS = re.compile(r"(.+?)=(https?://.*)", re.IGNORECASE)


def page_named(argument: str) -> HandedPage:
    """A file, an address, or FILE=ADDRESS for a saved page that does not say where it is from."""
    if argument.lower().startswith(("http://", "https://")):
        return _page_at(argument)
    if named := FILE_AND_ADDRESS.fullmatch(argument):
        return page_in_file(named[1]).but(url=_page_at(named[2]).url)
    return page_in_file(argument)


def _page_at(address: str) -> HandedPage:
    try:
        return HandedPage(url=address)
    except ValueError:
        raise Refused(f"{address} is not a usable web address.") from None


def page_in_file(name: str) -> HandedPage:
    path = Path(name).expanduser()
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE)
        saved_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except (OSError, ValueError) as error:
        raise Refused(f"{name} cannot be read: {getattr(error, 'strerror', error)}.") from None
    return saved_page(data, path.name).but(saved_at=saved_at, file_url=path.resolve().as_uri())

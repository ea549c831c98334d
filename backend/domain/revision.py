"""Merges a platform's second answer into its first. An empty second answer leaves the first unchanged."""

from backend.domain.listing import Listing, Report


def opened(earlier: Report, key: str, found: Report) -> Report:
    """Replaces an opened listing with its return flights or sellers."""
    listings: list[Listing] = []
    for listing in earlier.listings:
        if listing.key_on(earlier.status.id) != key:
            listings.append(listing)
        elif found.listings:
            listings += (detail.but(confirmed=True) for detail in found.listings)
        elif found.status.outcome.answered:
            listings.append(listing.but(handle=None, confirmed=True))
        else:
            listings.append(listing)
    return earlier.but(listings=tuple(listings))


def rechecked(earlier: Report, found: Report) -> Report:
    """New prices replace old ones. A source's lists vary from call to call, so absence proves nothing."""
    if not found.has_quotes:
        return earlier
    again = {_what(listing) for listing in found.listings}
    unseen = tuple(listing for listing in earlier.listings if _what(listing) not in again)
    # A new price does not make it the thing asked for, and a model is not asked about it twice.
    verdicts = {_what(listing): listing.ruled_out for listing in earlier.listings if listing.ruled_out}
    fresh = tuple(new.but(ruled_out=verdicts.get(_what(new), new.ruled_out)) for new in found.listings)
    return earlier.but(listings=fresh + unseen)


def joined(earlier: Report, found: Report, *, optional: bool) -> Report:
    """Adds a further try's listings. An `optional` try that fails leaves the earlier answer unchanged."""
    if found.has_quotes:
        return rechecked(earlier, found).but(
            status=found.status, usual=found.usual, past=found.past, handed=found.handed
        )
    if optional or earlier.has_quotes:
        return earlier
    return found.but(listings=found.listings or earlier.listings)


def _what(listing: Listing) -> tuple[str, str | None]:
    return listing.title, listing.seller

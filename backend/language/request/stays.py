"""Reads a trip that is told stop by stop: "4 days in Rome, 3 days in Florence"."""

from dataclasses import replace

from backend.language.request.draft import Draft
from backend.language.request.findings import Findings
from backend.language.request.mentions import Mention
from backend.language.request.stated_dates import Length


def settle_stays(draft: Draft, found: Findings) -> dict[str, int]:
    """Makes `found.length` that of the whole trip. Returns how long is spent at each place, by its words."""
    lengths, places = found.lengths, [m for m in found.mentions if m.candidates and m.cue != "origin"]
    if len(lengths) < 2:
        return {}
    stays = max((_paired(draft, lengths, places, is_after) for is_after in (True, False)), key=len)
    whole, first = lengths[0], stays.get(lengths[0])
    parts = {place.text: length.count for length, place in stays.items() if length is not whole}
    if len(parts) < len(lengths) - 1:
        return {}
    is_one_stop = first is not None and not any(_is_within(stays[length], first) for length in lengths[1:])
    if first and is_one_stop:
        parts[first.text] = whole.count
        text = " and ".join(length.text for length in lengths)
        found.length = replace(whole, count=sum(parts.values()), text=text)
    elif whole.count >= sum(parts.values()):  # "10 days in Italy, with 3 days in Rome"
        found.length = whole
    return parts


def _paired(
    draft: Draft, lengths: list[Length], places: list[Mention], is_after: bool
) -> dict[Length, Mention]:
    """Each length with the place that comes straight after it, or else straight before."""
    sentence, pairs = draft.sentence, {}
    for length in lengths:
        following = length.end + (sentence.word(length.end) in ("in", "at"))
        for place in places:
            if (place.start == following) if is_after else (place.end == length.at):
                pairs[length] = place
    return pairs


def _is_within(place: Mention, area: Mention) -> bool:
    inner, outer = (max(each.candidates, key=lambda entry: entry.fame) for each in (place, area))
    is_wider = outer.kind == "country" or (outer.kind == "region" and inner.kind != "region")
    is_near = outer.kind == "country" or inner.km_from(outer) <= 1.5 * outer.radius_km
    return inner == outer or (is_wider and is_near and inner.country == outer.country)

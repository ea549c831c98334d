"""Ranks the towns that an area's guide lists by what visitors go for. A town's size plays no part."""

import re
from collections.abc import Collection, Mapping, Sequence
from math import log1p

from backend.domain.place import Place, is_wide
from backend.places import candidates
from backend.places.coasts import is_by_the_sea
from backend.places.entry import Entry, key_of
from backend.places.gazetteer import ranked, regions_in, villages
from backend.trip.guides.merging import QUALIFIER
from backend.trip.guides.wikitext import Guide, Link

MOST_TOWNS = 12
OUT_OF_TOWN = frozenset({"hiking", "mountains", "nature"})
"""The interests for which a town's surroundings matter more than the town."""
AT_SEA = frozenset({"beaches", "diving", "surfing"})
OUTING_KM = 100
_DRAWS = re.compile(
    r"\b(?:beaut|famous|famed|renowned|stunning|picturesque|charm|romantic|must.see|popular|touris|unesco|heritage"
    r"|histor|ancient|oldest|old town|medieval|renaissance|imperial|cultur|art\b|architect|temple|shrine|palace|castle"
    r"|ruins|museum|garden|canal|beach|scener|scenic|cuisine|food)"
)
_WORKADAY = re.compile(
    r"\b(?:industr|business|trade|commerc|financ|manufactur|automo|port\b|hub|gateway|transit)"
)


def towns_listed(guide: Guide, area: Place) -> dict[Link, Place]:
    """Those that the gazetteer has inside the area, in the guide's order."""

    def is_inside(town: Entry) -> bool:
        km = area.km_from(town.latitude, town.longitude) or 0
        is_near = area.kind == "country" or km <= 1.5 * (area.radius_km or 0)
        is_a_base = town.kind in ("city", "region") and not is_wide(
            town.place("")
        )  # an island or a resort too
        return is_a_base and is_near and area.country in (None, town.country)

    found: dict[tuple[float, float], tuple[Link, Place]] = {}
    for link in guide.towns:
        named = candidates(QUALIFIER.sub(r", \1", link.title)) or candidates(QUALIFIER.sub("", link.title))
        for entry in ranked([*filter(is_inside, named or villages(key_of(QUALIFIER.sub("", link.title))))])[
            :1
        ]:
            found.setdefault((entry.latitude, entry.longitude), (link, entry.place(entry.name)))
    return dict(list(found.values())[:MOST_TOWNS])


def by_appeal(towns: Mapping[Link, Place], guide: Guide, views: Mapping[str, int]) -> tuple[Place, ...]:
    """By how the guide describes each, how often it names each among its sights, and how many read each one's page.

    The list's order says little: the capital comes first, and the rest often go by name.
    """
    prose, titles = f" {key_of(guide.prose)} ", [link.title for link in towns]
    is_counted = all(title in views for title in titles)
    is_ranked = titles[1:9] != sorted(titles[1:9])

    def appeal(link: Link) -> float:
        said, rank = link.text.lower(), titles.index(link.title)
        described = min(4, len(set(_DRAWS.findall(said)))) - min(2, len(set(_WORKADAY.findall(said))))
        named = prose.count(f" {key_of(QUALIFIER.sub('', link.title))} ")
        read = log1p(views[link.title]) if is_counted else 0
        return 0.4 * described + 0.6 * log1p(named) + 1.2 * read + 1.1 * (rank == 0) - 0.1 * rank * is_ranked

    return tuple(towns[link] for link in sorted(towns, key=appeal, reverse=True))


def for_interests(towns: Sequence[Place], interests: Collection[str]) -> list[Place]:
    """Just after the best town come the best way in to a park or a site, and the best by the sea, if they are wanted."""
    gateway = next(filter(_is_a_gateway, towns), None) if OUT_OF_TOWN.intersection(interests) else None
    coastal = (town for town in towns[1:] if any(map(is_by_the_sea, town.codes)))
    resort = next(coastal, None) if AT_SEA.intersection(interests) else None
    return sorted(towns, key=lambda town: town not in (towns[0], gateway, resort))


def _is_a_gateway(town: Place) -> bool:
    """Whether the gazetteer has a small destination near it that is reached by its airports alone."""
    sites = (
        entry for entry in regions_in(town.country or "") if entry.codes and not is_wide(entry.place(""))
    )
    return any(
        site.name not in (town.name, site.region)
        and set(site.codes) <= set(town.codes)
        and (town.km_from(site.latitude, site.longitude) or 0) <= OUTING_KM
        for site in sites
    )

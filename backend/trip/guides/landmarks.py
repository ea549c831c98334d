"""Which of the Wikipedia articles around a town's centre are about something that can be visited."""

import re

from backend.domain.value import Value
from backend.places.entry import key_of

_VISITABLE = re.compile(
    r"\b(?:abbey|amphitheat\w+|aquarium|aqueduct|arboretum|arch|archaeological site|attraction|basilica|bazaar|beach"
    r"|bridge|canal|castle|cathedral|cave|chapel|church|citadel|fort|fortress|fountain|galler(?:y|ies)|gardens?|gate"
    r"|gurdwara|hill|historic (?:site|house|building|district|cent(?:re|er)|quarter)|lake|landmark|lighthouse|market"
    r"|mausoleum|memorial|monastery|monument|mosque|mount(?:ain)?|museum|observatory|old town|opera house|pagoda"
    r"|palace|park|piazza|pier|plaza|promenade|ruins?|shrine|souk|square|statue|stupa|synagogue|temple|tomb|tower"
    r"|trail|viewpoint|waterfall|zoo)s?\b"
)
_NOT_VISITABLE = re.compile(
    r"\b(?:academy|agency|airport|archdiocese|attacks?|authority|bank|battle|bombings?|borough|capital|city|club"
    r"|college|commission|company|constituency|council|demolished|department|destroyed|diocese|disaster|embassy"
    r"|festival|fire|former|government|headquarters|hospital|hotel|incident|institute|massacre|ministry"
    r"|municipality|neighbou?rhood|office|organi[sz]ation|prison|proposed|protests?|residential|riots?|school"
    r"|shooting|siege|skyscraper|society|stadium|station|suburb|university|village|ward|(?<!old )town"
    r"|(?<!historic )district|area|\d{4})\b"
)
# "Park in New York City" is a park: what follows the preposition is only its address.
_ADDRESS = re.compile(r" (?:in|of|on|at|near|located|across|over) ")
_DEFINITION = re.compile(r"\b(is|are|was|were) (?:an?|the|one of the) (.*)")


class Landmark(Value):
    title: str
    url: str
    summary: str
    point: tuple[float, float]
    wikidata: str | None = None
    picture: str | None = None
    is_sight: bool
    """If not, it counts only where a travel guide lists it too."""


def is_landmark(title: str, description: str, town: str) -> bool:
    """`description` is the article's short one ("Buddhist temple in Kyoto"), or else its first sentence."""
    if key_of(title.partition(",")[0]) == key_of(town):
        return False
    said = description.lower()
    if definition := _DEFINITION.search(said):
        if definition[1] in ("was", "were"):
            return False
        said = definition[2]
    what = _ADDRESS.split(said)[0]
    if what.endswith("museum"):  # "Former palace, now a museum", "University museum"
        return True
    if _NOT_VISITABLE.search(what or title.lower()) or re.search(r"\(\d{4}[–-]\d{4}\)|demolished", said):
        return False
    by_title = _VISITABLE.search(title.lower()) and not _NOT_VISITABLE.search(title.lower())
    return bool(_VISITABLE.search(what) or by_title)

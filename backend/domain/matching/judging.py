"""Is this listing the product that the user asked for?"""

from functools import lru_cache

from backend.domain.exclusion import Exclusion, Reason
from backend.domain.matching.details import Conflict, Doubt, caveats_of, compare_details
from backend.domain.matching.listing import MODEL_ROLES, REMEMBERED, Listing, brand_of, read
from backend.domain.matching.naming import Naming, find_name, is_year
from backend.domain.matching.subject import other_subject, strange_ending
from backend.domain.matching.text import as_typed, directions, fold
from backend.domain.matching.tokens import Token, Zone
from backend.domain.matching.typos import corrected
from backend.domain.matching.vocabulary import Role, vocabulary
from backend.domain.matching.wanted import Wanted, read_wanted
from backend.domain.value import Value

NOT_THE_FULL_PRICE = ("with a contract", "needs a trade-in")


class Judgement(Value):
    exclusion: Exclusion | None = None
    unsure: bool = False
    """The title leaves open something that was asked for, or was ruled out on thin evidence."""
    notes: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()
    """The notes that say that it may not be what was asked for: a size left out, a lock to one carrier."""
    strange: tuple[str, ...] = ()
    """The notes about words that the rules could not place, which a reader of the title might."""


@lru_cache(maxsize=REMEMBERED)
def judge(wanted: str, title: str) -> Judgement:
    """Decides whether a listing is the wanted product. Condition, stock and price are ignored."""
    listing = read(title)
    if not any(word[0].isalnum() for word in listing.stems):
        return Judgement(exclusion=Exclusion(reason=Reason.WRONG_ITEM, detail="The listing has no title."))
    judgement = _judge(read_wanted(wanted), listing)
    if judgement.exclusion and (respelled := corrected(read(read_wanted(wanted).listing.text), listing)):
        return _judge(read_wanted(respelled), listing)
    return judgement


def _judge(wanted: Wanted, title: Listing) -> Judgement:
    naming = find_name(wanted, title)
    if (
        exclusion := other_subject(wanted, title, naming)
        or _other_maker(wanted, title, naming)
        or _reversed(wanted, title)
    ):
        return Judgement(exclusion=exclusion)
    missing = _essential(wanted, title, naming)
    # "MacBook charger" does not say which MacBook, so one for the Pro may do.
    open_ended = wanted.fits_something and all(token.role in (Role.LINE, Role.WORD) for token in wanted.name)
    if missing or (naming.extra and not open_ended):
        thin = not naming.extra and not wanted.has_model and bool(naming.found or wanted.kind)
        return Judgement(exclusion=_other_model(wanted, title, naming, missing), unsure=thin)

    findings = list(compare_details(wanted, title, naming))
    for finding in findings:
        if isinstance(finding, Conflict):
            return Judgement(exclusion=Exclusion(reason=Reason.WRONG_VARIANT, detail=finding.detail))
    catches = caveats_of(title)
    unasked = [caveat for caveat in catches if caveat not in caveats_of(wanted.listing)]
    if strings := next((caveat for caveat in unasked if caveat in NOT_THE_FULL_PRICE), None):
        return Judgement(
            exclusion=Exclusion(reason=Reason.CONSTRAINT, detail=f"Not the full price: {strings}.")
        )
    unstated = [finding.note for finding in findings if isinstance(finding, Doubt)]
    unstated += [
        f"does not mention “{t.text}”" for t in naming.missing if not _may_go_unsaid(t, wanted, title, naming)
    ]
    strange = [f"made for the {as_typed(word, title.text)} model" for word in naming.extra]
    if ending := strange_ending(wanted, title, naming):
        strange.append(f"the title adds “{ending}”")
    return Judgement(
        unsure=bool(unstated or strange),
        notes=tuple(dict.fromkeys([*unstated, *strange, *catches])),
        unconfirmed=(*unstated, *(caveat for caveat in unasked if caveat == "carrier-locked")),
        strange=tuple(strange),
    )


def _reversed(wanted: Wanted, title: Listing) -> Exclusion | None:
    """An adapter works one way. A cable is named from either end."""
    asked, offered = directions(wanted.listing.text), directions(title.text)
    is_one_way = {"adapter", "adaptor", "converter"} & set(fold(wanted.listing.text).split())
    if is_one_way and asked and asked[0] not in offered and asked[0][::-1] in offered:
        return Exclusion(reason=Reason.WRONG_ITEM, detail="It converts the other way round.")
    return None


def _other_maker(wanted: Wanted, title: Listing, naming: Naming) -> Exclusion | None:
    if not wanted.brand:
        return None
    zones = (Zone.OWN, Zone.FOR, Zone.WITH) if wanted.fits_something else (Zone.OWN, Zone.WITH)
    makers = [brand for token in title.tokens if token.zone in zones and (brand := brand_of(token))]
    if wanted.brand in makers or (wanted.brand.replace(" ", "") in title.spots and not makers):
        return None
    asked = as_typed(wanted.brand, wanted.listing.text)
    asked = asked.title() if asked.islower() else asked
    rivals = [brand for brand in title.brands if brand not in vocabulary().suppliers]
    borrowed = wanted.fits_something or wanted.brand in vocabulary().suppliers
    if rivals and not (borrowed and naming.found):
        detail = f"By {as_typed(rivals[0], title.text).title()}, and you asked for {asked}."
    elif naming.found and (wanted.has_model or _leads(naming, title)):
        return None
    else:
        detail = f"The title does not mention {asked}."
    return Exclusion(reason=Reason.WRONG_ITEM, detail=detail)


def _leads(naming: Naming, title: Listing) -> bool:
    """Whether the title opens with the name, leaving no room for another maker's."""
    return all(token.role not in (Role.WORD, Role.BRAND) for token in title.tokens[: min(naming.places)])


def _may_go_unsaid(token: Token, wanted: Wanted, title: Listing, naming: Naming) -> bool:
    """A title that has the model need not repeat the line ("Samsung S24") or a maker unknown to us."""
    if not any(found.role in MODEL_ROLES for found, _ in naming.found):
        return False
    if token.role is Role.LINE:
        coded = any(found.role is Role.CODE for found, _ in naming.found)
        return not title.meanings(Role.LINE) and (coded or brand_of(token) in title.brands)
    first = token is wanted.name[0] and token.role is Role.WORD and len(token.meaning) > 3
    return first and not wanted.brand and _leads(naming, title)


def _essential(wanted: Wanted, title: Listing, naming: Naming) -> list[Token]:
    """The missing words without which this is another product."""
    missing = [token for token in naming.missing if not _may_go_unsaid(token, wanted, title, naming)]
    if not any(map(is_year, title.tokens)):
        missing = [token for token in missing if not is_year(token)]
    plain = [t for t in missing if t.role in (Role.WORD, Role.KIND) and len(t.meaning) > 2]
    # A long description is never repeated word for word, but its first word may be a maker.
    wordy = len(naming.found) >= 3 * len(plain) and all(t is not wanted.name[0] for t in plain)
    if naming.has_long_code or (
        wordy and not wanted.has_model and not _replaced(plain, wanted, title, naming)
    ):
        return [token for token in missing if token not in plain]
    return missing


def _replaced(missing: list[Token], wanted: Wanted, title: Listing, naming: Naming) -> bool:
    """Whether the title goes on with other words of its own where the name breaks off, as a sequel's does."""
    after = title.tokens[max(naming.places, default=0) + 1 :]
    following = next((token for token in after if token.role is not Role.FILLER), None)
    return bool(missing and following and following.role is Role.WORD)


def _other_model(wanted: Wanted, title: Listing, naming: Naming, missing: list[Token]) -> Exclusion:
    asked = wanted.shown
    family = any(
        token.role is not Role.VARIANT and token.role not in MODEL_ROLES for token, _ in naming.found
    )
    sibling = family or (wanted.brand in title.meanings(Role.BRAND) and not title.meanings(Role.LINE))
    renamed = any(
        token.role in (Role.WORD, Role.KIND, Role.LINE) and len(token.meaning) > 2 for token in missing
    )
    numbered = any(token.role in MODEL_ROLES for token in missing)
    if not missing:
        words = (
            f"generation {word}" if word.isdigit() else as_typed(word, title.text) for word in naming.extra
        )
        return Exclusion(
            reason=Reason.WRONG_VARIANT, detail=f"The {' '.join(words)} model, and you asked for {asked}."
        )
    words = (as_typed(token.text, wanted.listing.text) for token in missing)
    if not renamed and (sibling or (naming.found and not numbered)):
        return Exclusion(
            reason=Reason.WRONG_VARIANT, detail=f"Another model than the {asked} that you asked for."
        )
    return Exclusion(reason=Reason.WRONG_ITEM, detail=f"The title does not mention “{' '.join(words)}”.")

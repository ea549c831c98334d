"""Reads the claims of one message together: those that say the same thing, and those that lean on another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from backend.language.claims import Claim
from backend.language.rules.scan import Scan
from backend.language.values import Length, Stay

_HEADS = ("adults", "children", "infants")


def together(scan: Scan, claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """ "Dave is out, so we are three" is one change, and so is "two days more, and back on the 11th"."""
    totals = {each.field for each in claims if each.op == "set"} & {
        *_HEADS,
        "travellers",
        "budget",
        "length",
        "end_date",
    }
    totals |= {*_HEADS} if totals & {"travellers", "adults"} else set()
    totals |= {"length"} if "end_date" in totals else set()
    wanted = [each.value.text for each in claims if (each.field, each.op) == ("stops", "add")]
    kept = list[Claim]()
    for claim in _with_nights_moved(claims):
        if (claim.field, claim.op) == ("stops", "avoid") and claim.value.text in wanted:
            continue  # "No Cusco? Add Cusco"
        is_counted = claim.op in ("more", "less") and claim.field in totals
        if not (is_counted or (claim in kept and claim.field not in _HEADS)):
            kept.append(
                _in_place_of(scan, claim, claims)
                if _agrees(scan, claim, claims)
                else replace(claim, is_sure=False)
            )
    return tuple(kept)


def _with_nights_moved(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Nights that come from another stop do not lengthen the trip. That stop gives as many as are taken, or else one."""
    # In "Venice is too short. Give it a night", the last word on a stop stands.
    stays = list({(each.value.place.text, each.op): each for each in claims if each.field == "stay"}.values())
    taken = sum(each.value.nights for each in stays if each.op == "more")
    for claim in (each for each in claims if each.field != "stay" or each in stays):
        if claim in stays and any(each.op == "less" for each in stays):
            nights = claim.value.nights or ((taken or 1) if claim.op == "less" else 0)
            yield replace(claim, value=Stay(claim.value.place, nights))
        else:
            yield claim


def _agrees(scan: Scan, claim: Claim, claims: Sequence[Claim]) -> bool:
    """Whether a new last day is the one that a change of length gives."""
    said = claim.value.day if (claim.field, claim.op) == ("end_date", "set") else None
    steps = (
        each.value.days * each.sign for each in claims if isinstance(each.value, Length) and each.op != "set"
    )
    if not (said and scan.request and (end := scan.request.end_date)):
        return True
    return all(said.first_from(day := end + timedelta(min(step, 3660))) == day for step in steps)


def _in_place_of(scan: Scan, claim: Claim, claims: Sequence[Claim]) -> Claim:
    """In "Skip the grill. Ramen instead", the second takes the day of the first."""
    if (claim.field, claim.op) != ("sight", "set") or claim.value.days or not scan.says("instead | place"):
        return claim
    gone = (old for each in claims if (each.field, each.op) == ("sight", "avoid") for old in each.value.meant)
    days = [old.day for old in gone if old.day and all(old.town == new.town for new in claim.value.meant)]
    return replace(claim, value=replace(claim.value, days=tuple(days[:1])))

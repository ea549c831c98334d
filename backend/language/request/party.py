"""Reads who is going: adults, children with their ages, and infants."""

from dataclasses import dataclass, field, replace

from backend.domain.request import Category
from backend.language.grammar import Match
from backend.language.request.draft import Draft
from backend.language.request.vocabulary import grammar

INFANT_BELOW, ADULT_FROM = 2, 18
# Airlines sell at most nine seats in one booking.
MOST_ON_A_FLIGHT, MOST_OTHERWISE = 9, 20
MOST_ROOMS = 10
_HOW_MANY_ADULTS = "How many adults are going?"
_WHO = "How many adults and children are going, and how old are the children?"


@dataclass(frozen=True)
class Party:
    adults: int = 1
    children: int = 0
    child_ages: tuple[int, ...] = ()
    infants: int = 0
    is_stated: bool = False

    @property
    def size(self) -> int:
        return self.adults + self.children + self.infants


@dataclass
class _Tally:
    """What has been said so far. A later count replaces an earlier one of its kind."""

    total: int | None = None
    total_is_everyone: bool = False
    adults: int | None = None
    implied_adults: int | None = None
    children: int = 0
    infants: int = 0
    ages: list[int] = field(default_factory=list)
    uncounted: str | None = None


def find_party(draft: Draft) -> list[Match]:
    matches = [match for match in grammar().find("party", draft.sentence) if match.meaning != "other"]
    # Beside another count, "7p" is the time.
    matches = [match for match in matches if match.meaning != "lettered"] or matches[:1]
    for match in matches:
        # The words between "two" and "tickets" belong to other readers.
        for part in match.parts("heads") if match.meaning == "tickets" else [match]:
            part.claim("party")
    return [_grown_up(draft, _recounted(match), is_alone=len(matches) == 1) for match in matches]


def _recounted(match: Match) -> Match:
    """ "For 2, no, make it 3", unless another number comes between, which may be the one corrected."""
    sentence = match.sentence
    if "heads" not in match or "age" in match or "stated_age" in match:
        return match
    for at in range(match.end, len(sentence)):
        if sentence.word(at)[:1].isdigit() or sentence.tokens[at].number is not None:
            break
        if recount := grammar().at("recount", sentence, at):
            recount.claim("party")
            others = tuple(capture for capture in match.captures if capture.name != "heads")
            return replace(match, captures=recount.captures + others)
    return match


def _grown_up(draft: Draft, match: Match, *, is_alone: bool) -> Match:
    """ "8 girls" are adults when nobody brings them, or on a hen weekend."""
    sentence = draft.sentence
    is_bare = match.end - match.start == 2 and sentence.tokens[match.start].number is not None
    if match.meaning != "children" or not is_bare or sentence.word(match.end - 1) not in ("girls", "boys"):
        return match
    if sentence.word(match.start - 1) in ("with", "and", "+", "plus"):
        return replace(match, meaning="peers") if draft.says("grown_up_outing") else match
    return replace(match, meaning="total") if is_alone else match


def settle_party(draft: Draft, matches: list[Match], category: Category | None) -> Party:
    most = MOST_ON_A_FLIGHT if category == "flight" else MOST_OTHERWISE
    tally = _Tally()
    for match in matches:
        _add(tally, match, draft, most)
    rooms = _rooms(draft) if category == "hotel" else 1
    while (question := _question(tally, category, most, rooms)) and (
        answer := draft.take_lone_number("party")
    ) is not None:
        if question.endswith((_HOW_MANY_ADULTS, _WHO)):
            tally.adults, tally.total = answer, None
        else:
            _set_total(tally, answer, most)
    if question:
        draft.faults.append(question)
    elif tally.uncounted and category == "trip" and tally.total is None:
        draft.cannot_check(tally.uncounted)
    return _party(tally)


def _rooms(draft: Draft) -> int:
    counts = [match.whole("heads", 1) for match in grammar().find("rooms", draft.sentence)]
    return counts[-1] if counts and counts[-1] <= MOST_ROOMS else 1


def _question(tally: _Tally, category: Category | None, most: int, rooms: int) -> str | None:
    party = _party(tally)
    if not 0 < party.size <= most:
        return f"I can search for 1 to {most} people, not {party.size}. How many are going?"
    if tally.total_is_everyone and tally.total is not None and tally.total < party.size:
        return f"That makes {party.size} people, not {tally.total}. How many are going?"
    if party.adults == 0:
        return f"Children need an adult with them. {_HOW_MANY_ADULTS}"
    if category == "flight" and party.infants > party.adults:
        return f"Each infant needs an adult's lap. {_HOW_MANY_ADULTS}"
    if party.is_stated and rooms > party.adults:
        return f"Each of {rooms} rooms needs an adult. {_HOW_MANY_ADULTS}"
    is_counted = tally.total is not None or tally.adults is not None or party.size > party.adults
    if tally.uncounted and not is_counted and category != "trip":
        return _WHO
    return None


def _add(tally: _Tally, match: Match, draft: Draft, most: int) -> None:
    heads, ages = match.whole("heads", 1), [years_of(age) for age in match.parts("age")]
    match match.meaning:
        case "adults":
            tally.adults = heads * (_rooms(draft) if "per_room" in match else 1) + _companions(match)
            if tally.total is not None and (
                not 0 < tally.total <= most or draft.is_answer(match.start, match.end)
            ):
                tally.total = tally.total if heads < tally.total <= most else None
        case "family":
            tally.adults, tally.children = heads, match.whole("young")
        case "lettered":
            draft.assume(f"{match.typed} read as a party of {heads}")
            _set_total(tally, heads, most)
        case "peers":
            tally.implied_adults = (tally.implied_adults or 1) + heads
        case "couples":
            tally.adults = 2 * heads
        case "children":
            is_restated = draft.is_answer(match.start, match.end) and tally.children and "heads" in match
            tally.children = (0 if is_restated else tally.children) + max(heads, len(ages))
            tally.ages = ages if is_restated else tally.ages + ages
        case "infants":
            tally.infants += heads
        case "by_age":
            if len(tally.ages) + heads > tally.children:
                tally.children += heads
            tally.ages += [years_of(match.parts("stated_age")[0])] * min(heads, most)
        case "total" | "tickets" | "bare":
            # "For 2 and a baby" adds the baby; "a family of 4 with 2 kids" does not add the kids.
            tally.total_is_everyone = draft.sentence.word(match.end) not in ("and", "+", "plus") and (
                match.meaning == "tickets"
                or draft.sentence.word(match.end) != "with"
                or "of" in match.typed.split()
            )
            _set_total(tally, heads, most)
        case "pair" | "alone":
            tally.implied_adults = 2 if match.meaning == "pair" else 1
        case "company":
            tally.implied_adults = (tally.implied_adults or 1) + _companions(match)
        case "uncounted":
            tally.uncounted = match.typed


def _companions(match: Match) -> int:
    return sum(2 if "parents" in part else part.whole("heads", 1) for part in match.parts("company"))


def _set_total(tally: _Tally, total: int, most: int) -> None:
    tally.total = total
    if tally.adults is not None and not 0 < tally.adults <= most:
        tally.adults = None


def years_of(age: Match) -> int:
    return int(age.number or 0) // (12 if "months" in age else 1)


def _party(tally: _Tally) -> Party:
    babies = sum(age < INFANT_BELOW for age in tally.ages)
    grown = sum(age >= ADULT_FROM for age in tally.ages)
    children, infants = tally.children - babies - grown, tally.infants + babies
    young = children + infants
    if tally.total is None:
        adults = tally.adults if tally.adults is not None else tally.implied_adults or 1
        adults += grown if tally.adults is not None or tally.implied_adults else 0
    elif tally.total_is_everyone and tally.total > young:
        adults = max(tally.total - young, tally.adults or 0)
    else:
        adults = tally.adults or tally.total
    ages = tuple(sorted(age for age in tally.ages if INFANT_BELOW <= age < ADULT_FROM))
    is_stated = any(count is not None for count in (tally.total, tally.adults, tally.implied_adults))
    return Party(adults, children, ages, infants, is_stated)

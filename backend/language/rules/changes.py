"""Finds what is said relative to the request in hand: "a day later", "$100 more", "my wife is coming too".

These come before the survey, or "a day later" would be tomorrow and "$100 more" a budget of $100.
"""

from decimal import Decimal

from backend.domain.request import JOURNEYS, MOST_PEOPLE, Category, Goal
from backend.language import values
from backend.language.claims import Op
from backend.language.dates.days import Day
from backend.language.dates.phrases import DatePhrase
from backend.language.grammar import Match
from backend.language.rules.money import LEAST_BARE_BUDGET
from backend.language.rules.party import ages_in
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import markers_before
from backend.language.rules.when import time_field

_COUNTED = ("length", "travellers", "adults", "rooms", "others")
_NEAR_HOURS = 2
_NO_VEHICLES = (
    "Vehicles are not priced: these fares are for foot passengers, and some boats take no vehicles. "
    "Add yours on the seller's page."
)
_WHICH_LEG = 'Ask for that leg by itself, as in "London to Rome on 8 May".'


def _op(match: Match) -> Op:
    return "more" if match.meaning == "more" else "less"


def _claim(scan: Scan, name: str, match: Match, value: object, op: Op | None = None) -> None:
    finding = Finding("change", match.start, match.end, value, op or _op(match))
    if markers := markers_before(scan, match.start):  # "not a day later"
        finding.marker = markers[-1].start
        match.claim("change")
        scan.give_up(finding)
    else:
        scan.claim(name, finding)


def _claim_each(scan: Scan, pattern: str, name: str, op: Op | None = None, value: object = None) -> None:
    for match in scan.find(pattern):
        _claim(scan, name, match, value, op)


def claim_changes(scan: Scan, category: Category | None) -> None:
    scan.take("idiom")
    _claim_budget(scan)
    _claim_each(scan, "no_filters", "filters", "drop")
    for match in scan.find("&(too | more | not) <resize>"):  # before "small" is a class of car
        _claim(scan, "size", match.parts("resize")[0], None)
    if category != "product":
        _claim_travel(scan, category)
    elif getattr(scan.request, "sellers", ()) and not scan.says("no | not | dont"):
        _claim_each(scan, "any_shop", "sellers", "drop")
    if not (category == "trip" and scan.find("<room_style> | <fare_style>")):
        for match in scan.find("comparative"):
            _claim(scan, "goal", match, Goal(match.meaning), "set")


def _claim_travel(scan: Scan, category: Category | None) -> None:
    for match in scan.find("clock_shift"):
        _claim(scan, time_field(category, scan.leg_before(match.start)), match, values.minutes_in(match))
    scan.take("same_dates")
    _claim_each(scan, "exact (dates | date) [only]", "flexibility", "drop")
    _claim_each(scan, "other_part", "doubt", "set", _WHICH_LEG)
    keeps_end = bool(
        scan.take("keep_end")
        or (category == "trip" and scan.says("later | earlier") and scan.take("same_end"))
    )
    for match in scan.find("stretch"):
        if not (
            category == "trip" and scan.at("in | at !(the end)", match.end)
        ):  # that is the time at one stop
            _claim(scan, "length", match, values.length_in(match))
    for match in scan.find("shift"):
        leg = "start" if keeps_end else scan.leg_before(match.start)
        leg = "end" if category == "hotel" and scan.before("leaving", match.start) else leg
        _claim(scan, {"end": "end_date", "": "dates"}.get(leg, "start_date"), match, values.step_in(match))
    for match in scan.find("recount"):
        _claim_recount(scan, match, category)
    for match in scan.find("swap") if category in JOURNEYS else ():
        _claim(scan, "swap", match, None, "set")


def _claim_budget(scan: Scan) -> None:
    scan.take("other_basis")
    _claim_each(scan, "no_budget", "budget", "drop")
    for match in scan.find("rebudget"):
        if "amount" in match:
            amount, _ = values.sum_in(match, scan.situation.buyer.currency)
        else:
            amount = values.Sum(Decimal(match.whole("share") or match.number or 0) / 100, is_share=True)
        _claim(scan, "budget", match, amount)
    budget = scan.request and scan.request.budget
    if budget and not any(token.number for token in scan.sentence.tokens):
        for match in scan.find("same_basis"):
            same = values.Sum(budget.amount, budget.currency)
            _claim(scan, "budget", match, values.with_basis(same, match), "set")


def _claim_recount(scan: Scan, match: Match, category: Category | None) -> None:
    is_bare = "how_many" in match and not any(part in match for part in ("countable", "coming", "not_coming"))
    if is_bare and category in ("hotel", "car", "trip"):
        question = f"“{match.typed}” of what? Say, for example, “one more night” or “one more adult”."
        _claim(scan, "doubt", match, question, "set")
        return
    heads = len(match.parts("companion")) + 2 * len(match.parts("parents")) or match.whole("count", 1)
    count = max(heads, len(ages := ages_in(match)))
    is_each = match.typed.endswith("each") and "bag" in match.typed
    _claim(scan, match.value("countable") or "adults", match, values.Each(count) if is_each else count)
    if ages:
        _claim(scan, "child_ages", match, ages, "add")


def claim_leftovers(scan: Scan, category: Category | None) -> None:
    """What makes sense only once all else is read: a bare "earlier", "bigger" or number."""
    is_timed = any(claim.field in ("departs", "dates", "start_date", "end_date") for claim in scan.claims)
    for match in scan.find("time_shift"):
        if is_timed or scan.all("time"):
            match.claim("change")
        else:
            nouns = scan.take("leg_noun")
            after = next(
                (each for each in nouns if not scan.before("keep [the | our | my]", each.start)), None
            )
            name = time_field(category, after.meaning if after else scan.leg_before(match.start))
            how_far = "a little" if "a_little" in match else ""
            scan.claim(name, Finding("change", match.start, match.end, how_far, _op(match)))
    _claim_each(scan, "resize", "size")
    if any(question.about for question in scan.situation.dialogue.questions[:1]) and not scan.claims:
        for match in scan.find("<place_kind> | country | state"):  # "the country", to "which Georgia?"
            _claim(scan, scan.situation.asked, match, values.Mention(match.typed, ()), "set")
    if category == "ferry" and not scan.claims and not scan.says("no | not | without"):
        _claim_each(scan, "vehicle", "doubt", "set", _NO_VEHICLES)
    if scan.claims:
        scan.take("adding")
    left = sorted(scan.unread)
    if len(left) == 1 and not scan.claims and scan.sentence.tokens[left[0]].kind == "number":
        _claim_number(scan, left[0], category)


def _claim_number(scan: Scan, at: int, category: Category | None) -> None:
    """It answers our question. Otherwise "make it 3" counts people, and "make it 600" moves a budget."""
    request, asked, number = scan.request, scan.situation.asked, scan.sentence.tokens[at].number
    if request is None or number is None:
        return
    finding, whole = Finding("change", at, at + 1, None), int(number)
    meal = getattr(request, "at", None)
    if asked in _COUNTED:
        count = values.Length(whole, in_nights=category != "trip") if asked == "length" else whole
        scan.claim("travellers" if asked == "others" else asked, finding, count)
    elif asked.endswith("_date") and 1 <= whole <= 31:
        day = Day(day=whole)
        first = day.first_from(scan.situation.today)
        scan.claim(asked, finding, DatePhrase(at, at + 1, str(whole), "day", first, first, day))
    elif asked == "budget" or (request.budget and number >= LEAST_BARE_BUDGET):
        scan.claim("budget", finding, values.Sum(number))
    elif scan.before("<at_least> [a | an]", at):  # a rating, or stars, or people
        scan.claim(
            "doubt", finding, f"At least {number} of what? Say, for example, “rated {number} or more”."
        )
    elif meal and 0 < abs(whole - meal.hour % 12) <= _NEAR_HOURS:
        scan.claim("doubt", finding, f'Is that the time or the party? Say "at {whole}" or "for {whole}".')
    elif (
        number == whole <= MOST_PEOPLE and len(scan.sentence) > 1 and not scan.at("<cue> | <vehicle>", at + 1)
    ):
        scan.claim("quantity" if category == "product" else "travellers", finding, whole)

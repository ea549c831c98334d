"""The first pass over a message: all that can be found before its category is known."""

from dataclasses import replace

from backend.language.dates.phrases import find_dates
from backend.language.grammar import Match
from backend.language.rules.mentions import find_mentions, names_with_date_words
from backend.language.rules.money import find_money
from backend.language.rules.party import find_party
from backend.language.rules.scan import Scan, overlap
from backend.language.values import flexibility_in, length_in
from backend.language.vocabulary import grammar


def survey(scan: Scan) -> list[Match]:
    """Returns the words that may name a category. Each step sees only what is left, so "Air India" is no place."""
    sentence, situation = scan.sentence, scan.situation
    scan.take("idiom")
    for match in scan.find("airline"):
        scan.found("carriers", match, match.meaning)
    for match in scan.find("chain"):
        scan.found("name", match, match.typed.title())
    _find_flexibility(scan)
    find_money(scan, for_goods=False)
    _find_meal_hour(scan)
    held = scan.find("<same_day> | <day_return> | &in <duration>")
    with sentence.holding([*names_with_date_words(sentence), *held]):
        for phrase in find_dates(sentence, situation.today, situation.buyer.country):
            scan.found("date", phrase, phrase)
    cues = [cue for cue in scan.find("cue", claimed=True) if sentence.is_free(cue.start)]
    for match in scan.find("queue_jump"):  # its "skip" refuses nothing
        match.claim("marker")
        scan.give_up(match)
    is_for_a_car = scan.request and scan.request.category == "car"
    if is_for_a_car or any(cue.meaning.startswith("car") for cue in cues):
        for match in scan.find("driver_age"):
            scan.found("driver_age", match, int(match.number or 0))
    find_party(scan)
    for match in scan.find("duration"):
        if not scan.before("(she | he) is | shes | hes | aged", match.start):
            scan.found("length", match, length_in(match))
    for match in scan.find("window"):
        if _is_a_time(scan, match):
            scan.found("time", match, match)
    # The words of a cue or a goal are read, but stay free for the fields of their category.
    scan.explain(*(cue for cue in cues if cue.meaning != "none"), *scan.find("goal"))
    # "In HUF" and "in Czech crowns" name no place, though HUF is an airport. "In Lira" may.
    currencies = (match.parts("currency")[0] for match in scan.find("pay_in"))
    with sentence.holding([name for name in currencies if name.typed.isupper() or " " in name.typed]):
        find_mentions(scan)
    return [cue for cue in cues if sentence.claims[cue.start] != "place"]  # the "rock" of Little Rock


def _find_flexibility(scan: Scan) -> None:
    led = (at for at in range(1, len(scan.sentence)) if scan.word(at - 1) in ("cheapest", "best"))
    cheapest = filter(None, (grammar().at("cheapest_of", scan.sentence, at) for at in led))
    for match in [*scan.find("flexibility"), *cheapest]:
        scan.found("flexibility", match, flexibility_in(match))


def _find_meal_hour(scan: Scan) -> None:
    """The end of "brunch Sunday 11", before it can be read as a date."""
    if (matches := scan.find("weekday_hour")) and scan.says("meal") and not scan.says("time"):
        hour = matches[0].parts("hour")[0]
        scan.found("time", hour, replace(hour, meaning="at"))


def _is_a_time(scan: Scan, match: Match) -> bool:
    if "brief_daypart" in match:
        return match.start > 0 and scan.sentence.claims[match.start - 1] == "date"
    if match.meaning == "part" and scan.word(match.start - 1) == "that":  # "we drive up that morning"
        return False
    if scan.before("(get | getting | wake | waking) up", match.start):
        return False
    is_like_a_figure = "continental" in match or "." in match.typed  # but not "under 8h" or "rated 8.50"
    return not is_like_a_figure or not any(overlap(match, m) for m in scan.find("<time_limit> | <rating>"))

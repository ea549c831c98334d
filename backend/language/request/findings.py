"""The first pass over a sentence: everything that can be found before its category is known."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from backend.domain.request import Budget
from backend.language.dates.phrases import DatePhrase, find_dates
from backend.language.grammar import Match
from backend.language.request.budget import read_budget
from backend.language.request.draft import Draft
from backend.language.request.mentions import Mention, find_mentions, names_held_back
from backend.language.request.party import find_party
from backend.language.request.schedule import find_lengths, one_length
from backend.language.request.stated_dates import Length
from backend.language.request.times import find_times, take_meal_hour
from backend.language.request.vocabulary import grammar


@dataclass
class Findings:
    airlines: list[Match]
    chains: list[Match]
    budget: Budget | None
    dates: list[DatePhrase]
    driver_ages: list[Match]
    party: list[Match]
    length: Length | None
    times: list[Match]
    cues: list[Match]
    mentions: list[Mention]
    lengths: list[Length]
    """All that were said, of which a trip may have one for each stop."""


def survey(draft: Draft) -> Findings:
    """Order matters: each reader sees only what the ones before it left, so "Air India" is no place."""
    sentence = draft.sentence
    airlines, chains = draft.take("airline"), draft.take("chain")
    budget = read_budget(draft, for_goods=False)
    meal_hour = take_meal_hour(draft)
    with names_held_back(sentence):
        dates = find_dates(sentence, draft.today, draft.buyer.country)
    cues = [cue for cue in grammar().find("cue", sentence, claimed=True) if sentence.is_free(cue.start)]
    driver_ages = draft.take("driver_age") if any(cue.meaning.startswith("car") for cue in cues) else []
    party, lengths, times = find_party(draft), find_lengths(draft), meal_hour + find_times(draft)
    # The words of a cue or goal are read, but stay free for the details of their category.
    draft.explained |= {at for cue in cues if cue.meaning != "none" for at in range(cue.start, cue.end)}
    draft.explained |= {at for goal in grammar().find("goal", sentence) for at in range(goal.start, goal.end)}
    with _currencies_held_back(draft):
        mentions = find_mentions(draft)
    cues = [cue for cue in cues if sentence.claims[cue.start] != "place"]  # the "rock" of Little Rock
    length = one_length(lengths)
    return Findings(
        airlines, chains, budget, dates, driver_ages, party, length, times, cues, mentions, lengths
    )


@contextmanager
def _currencies_held_back(draft: Draft) -> Iterator[None]:
    """ "In HUF" and "in Czech crowns" name no place, though HUF is an airport. "In Lira" may."""
    named = (match.parts("currency")[0] for match in grammar().find("pay_in", draft.sentence))
    held = [name for name in named if name.typed.isupper() or " " in name.typed]
    for name in held:
        name.claim("currency")
    yield
    for name in held:
        draft.sentence.release(name.start, name.end)

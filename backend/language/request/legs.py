"""Distinguishes one journey, with its choice of airports and its return, from several journeys."""

from dataclasses import replace
from itertools import pairwise

from backend.domain.request import Category
from backend.language.request.draft import Draft
from backend.language.request.findings import Findings
from backend.language.request.mentions import Mention, claim
from backend.language.request.resolver import Resolver
from backend.language.request.vocabulary import grammar


def join_alternatives(draft: Draft, mentions: list[Mention]) -> list[Mention]:
    """Makes one mention of "JFK, LGA or Newark"."""
    sentence, joined = draft.sentence, list[Mention]()
    for mention in reversed(mentions):
        after = joined[0] if joined else None
        if after and after.candidates and mention.candidates:
            between = [sentence.word(at) for at in range(mention.end, after.start)]
            is_choice = between in (["or"], [",", "or"], ["or", "from"], ["or", "to"], ["or", "into"])
            is_list = between == [","] and bool(after.alternatives) and mention.cue != "destination"
            if is_choice or is_list or (between == ["/"] and len(mentions) > 2):
                others = (replace(after, alternatives=()), *after.alternatives)
                joined[0] = replace(mention, end=after.end, is_clear=True, alternatives=others)
                claim(sentence, joined[0])
                continue
        joined.insert(0, mention)
    return joined


def keep_one_journey(draft: Draft, found: Findings, category: Category | None) -> None:
    """Drops the places that only spell out the way back, and asks if they lead anywhere else."""
    sentence, names = draft.sentence, Resolver(draft, category)
    stops = [m for m in found.mentions if m.candidates and m.cue in ("", "origin", "destination", "back")]
    stops = [names.by_mode(m) for m in stops if m.is_clear or m.cue]
    ends = stops[:1] + [m for m in stops[1:2] if m.cue != "back"]
    if len(stops) == len(ends) or any(names.problem(end) for end in ends):
        return

    def is_at(a: Mention, b: Mention | None) -> bool:
        if b is None:
            return False
        here, there = names.best(a), [names.best(each) for each in (b, *b.alternatives)]
        if category == "flight":
            return any(set(here.codes) & set(each.codes) for each in there)
        return any(here.name == each.name for each in there)

    is_reversed = ends[0].cue == "destination" or (len(ends) == 2 and ends[1].cue == "origin")
    origin = None if len(ends) == 1 else ends[is_reversed]
    destination = ends[0] if len(ends) == 1 else ends[not is_reversed]
    if is_at(destination, origin):
        return  # asked about elsewhere, and a further place is the answer
    strays, later = [], stops[len(ends) :]
    for mention in later:
        heading = _heading(draft, mention, stops)
        expected = origin if heading == "to" else destination
        if not heading or (expected is None and mention.cue == "back"):
            continue
        if is_at(mention, expected) or (mention.cue != "back" and is_at(mention, destination)):
            found.mentions = [m for m in found.mentions if m.start != mention.start]
            claim(sentence, mention)
            if expected and names.best(mention).kind == "airport" != names.best(expected).kind:
                draft.cannot_check(f"back {heading} {mention.text}")
        else:
            strays.append(mention)
    if not strays:
        return
    answer = max((at for at in range(len(sentence)) if sentence.word(at) == ","), default=0)
    chosen = [m for m in stops if m.start > answer]
    is_repeated = len(chosen) == 2 and any(
        is_at(a, chosen[0]) and is_at(b, chosen[1]) for a, b in pairwise(stops[:-2])
    )
    if len(chosen) == 2 and answer > strays[0].start and (is_repeated or sentence.word(answer + 1) == "only"):
        _keep_answer(draft, found, chosen, answer)
    else:
        example = f"only {origin.text if origin else 'home'} to {destination.text}"
        draft.faults.append(
            f"That is more than one journey, and I price one way or a return to where you began. "
            f'Which shall I search, and on what day? For example, "{example} on Friday".'
        )


def _heading(draft: Draft, mention: Mention, stops: list[Mention]) -> str:
    """Whether a further leg goes `from` or `to` that place; "" if it is part of none."""
    sentence = draft.sentence
    is_to = sentence.word(mention.start - 1) in ("to", "into")
    if mention.cue == "back":
        return "to" if is_to else "from"
    if any(m.start == mention.end + 1 and sentence.word(mention.end) == "to" for m in stops) and not is_to:
        return "from"
    if any(m.start == mention.end and sentence.tokens[m.start].dashed for m in stops):
        return "from"
    is_dashed = sentence.tokens[mention.start].dashed
    if (is_to or is_dashed) and any(m.end + is_to == mention.start for m in stops):
        return "to"
    previous = max(m.end for m in stops if m.start < mention.start)
    is_onward = any(grammar().at("onward", sentence, at) for at in range(previous, mention.start))
    if is_onward or (is_to and sentence.word(mention.start - 2) == "and"):
        return "from" if mention.cue == "origin" else "to"
    return ""


def _keep_answer(draft: Draft, found: Findings, chosen: list[Mention], comma: int) -> None:
    """The journey named last replaces the places and days before it. Other wishes still hold."""
    for mention in found.mentions:
        claim(draft.sentence, mention)
    for way in grammar().find("way", draft.sentence):
        if way.start < comma:
            way.claim("way")
    found.mentions = chosen
    found.dates = [phrase for phrase in found.dates if phrase.start > comma]

"""Finds the name of a hotel, restaurant, venue or performer among the words that no reader knew."""

from backend.language.request.draft import Draft, apart_from, quoted
from backend.language.request.findings import Findings
from backend.language.request.mentions import Mention
from backend.language.request.vocabulary import grammar, words
from backend.places import candidates


def proper_name(draft: Draft, noun: str | None) -> str | None:
    """ "Called X", or capitalised words around a noun such as Hotel: "the Grand Lakeview Hotel"."""
    sentence = draft.sentence

    def is_part(at: int) -> bool:
        return draft.is_in_a_name(at) or (0 <= at < len(sentence) and sentence.claims[at] == "chain")

    spans = [(m.end, draft.run_from(m.end)) for m in grammar().find("naming", sentence)]
    for match in grammar().find(noun, sentence) if noun else ():
        start, end = match.start, match.end
        while is_part(start - 1):
            start -= 1
        while is_part(end):
            end += 1
        if sentence.word(start - 1) in ("at", "the", "in") or is_part(match.start):
            spans.append((start, end))
    for start, end in spans:
        if any(draft.is_content(at) for at in range(start, end)):
            sentence.claim(start, end, "name")
            return quoted(sentence.typed(start, end))
    return None


def named_after_at(draft: Draft) -> str | None:
    """The venue in "at Madison Square Garden"."""
    sentence = draft.sentence
    for start, end in draft.unread():
        if sentence.word(start - 1 - (sentence.word(start - 1) == "the")) == "at":
            sentence.claim(start, end, "name")
            return quoted(sentence.typed(start, end))
    return None


def hotel_after_at(draft: Draft, found: Findings) -> tuple[int, int] | None:
    """The name in "a room at the St Regis", unless it is plainly a place or a landmark."""
    sentence = draft.sentence
    for mention in found.mentions:
        start, end = mention.start, mention.end
        if (sentence.word(start - 2), sentence.word(start - 1)) != ("at", "the"):
            continue
        towns = [other for other in found.mentions if other is not mention and other.candidates]
        if mention.is_clear and (mention.is_well_known or not towns):
            continue
        while draft.is_in_a_name(end):
            end += 1
        is_landmark = any(grammar().at("landmark", sentence, at, claimed=True) for at in (end - 1, end))
        is_name = (
            sentence.is_capitalised(start)
            or grammar().at("staying", sentence, max(start - 3, 0), claimed=True)
            or any(town.start - end in (0, 1) for town in towns)
        )
        if is_name and not is_landmark:
            return start, end
    return None


def famous_venue(draft: Draft, found: Findings) -> str | None:
    """Its town becomes a mention, unless the user names one."""
    venues = draft.wanted(grammar().find("famous_venue", draft.sentence, claimed=True))
    if not venues:
        return None
    venue = venues[0]
    venue.claim("name")
    found.mentions = apart_from(found.mentions, venue)
    if not any(m.is_clear and m.cue for m in found.mentions):
        town = max(candidates(venue.meaning), key=lambda entry: (entry.kind == "city", entry.fame))
        found.mentions = [Mention(venue.start, venue.end, venue.meaning, "inside", (town,))]
        draft.sentence.claims[:] = [None if claim == "place" else claim for claim in draft.sentence.claims]
        venue.claim("place")
    return venue.typed


def performer(draft: Draft, found: Findings) -> str | None:
    """The unread words most like a name: capitalised, or else beside the word for the event."""
    sentence = draft.sentence
    draft.explained -= {at for at in draft.explained if sentence.word(at) in ("vs", "versus")}
    known = [m for m in found.mentions if m.candidates]
    for mention in known if len(known) > 1 else ():
        if not mention.cue and any(cue.start == mention.end for cue in found.cues):
            sentence.release(mention.start, mention.end)  # "Hamilton tickets NYC"
    towns = [m for m in known if m.cue]
    runs = [run for run in draft.unread() if not any(m.start < run[1] and run[0] < m.end for m in towns)]
    if not runs:
        return None

    def likeness(run: tuple[int, int]) -> tuple[bool, bool]:
        is_beside = any(cue.start == run[1] or 0 <= run[0] - cue.end <= 2 for cue in found.cues)
        return sentence.is_capitalised(run[0]), is_beside

    start, end = max(runs, key=likeness)
    if not any(likeness((start, end))) and len(runs) > 1:
        return None
    while (
        sentence.is_free(start - 1) and sentence.is_capitalised(start - 1) and sentence.word(start - 1) != "i"
    ):
        start -= 1
    sentence.claim(start, end, "name")
    return quoted(sentence.typed(start, end))


def name_before_town(draft: Draft, found: Findings) -> tuple[int, int] | None:
    """The capitalised words of "the Pestana Vintage in Porto"."""
    sentence = draft.sentence
    for town in found.mentions:
        if town.is_clear and sentence.word(town.start - 1) == "in":
            start = end = town.start - 1
            while sentence.is_capitalised(start - 1) and sentence.word(start - 1) not in words().function:
                start -= 1
            if start < end and sentence.word(start - 1) in ("the", "at", "for"):
                return start, end
    return None

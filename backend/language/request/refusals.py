"""Reads what a traveller rules out. It fills a field or is reported, and is never read as a wish."""

from backend.domain.request import Category, FlightRequest
from backend.language.request.draft import Draft, quoted
from backend.language.request.findings import Findings
from backend.language.request.mentions import Mention
from backend.language.request.resolver import Resolver
from backend.language.request.vocabulary import grammar

# After these a name is a district, not a hotel.
_WHERE = frozenset({"in", "near", "to", "by"})


def drop_refused(draft: Draft, found: Findings, category: Category | None) -> list[tuple[Mention, str]]:
    """Takes refused days, times and places out of `found`. Returns the places that a flight may avoid."""
    sentence = draft.sentence
    found.dates, found.times = draft.wanted(found.dates), draft.wanted(found.times)
    # An unknown name may yet be an airline's or a hotel's, so it is left to those readers.
    found.mentions = [
        m for m in found.mentions if m.is_clear or m.candidates or not draft.negation_of(m.start)
    ]
    if category == "hotel":
        for mention in list(found.mentions):
            negation = draft.negation_of(mention.start)
            if negation and _WHERE.isdisjoint(negation.typed.lower().split()):
                found.mentions.remove(mention)
                sentence.release(mention.start, mention.end)
    if category != "flight":
        found.mentions = draft.wanted(found.mentions)
        return []
    names = {(match.start, match.end) for match in grammar().find("airline_short", sentence, claimed=True)}
    unclaimed = {match.start for match in grammar().find("airline_short", sentence)}
    airlines = [
        m
        for m in found.mentions
        if (m.start in unclaimed or (m.start, m.end) in names)
        and m.cue not in ("origin", "destination", "via")
    ]
    for mention in airlines:  # the town of Delta
        if mention.start not in unclaimed:
            sentence.release(mention.start, mention.end)
    found.mentions, refused = draft.sift((m for m in found.mentions if m not in airlines), "place_negation")
    for mention, _ in refused:
        sentence.claim(mention.start, mention.end, "negation")
    return refused


def avoiding(draft: Draft, request: FlightRequest, refused: list[tuple[Mention, str]]) -> FlightRequest:
    """Narrows each end to the airports that are left, and notes the rest for the connections."""
    avoided: list[str] = []
    ends = {"origin": request.origin, "destination": request.destination}
    for mention, phrase in refused:
        if not mention.candidates:
            draft.cannot_check(phrase)
            continue
        names = Resolver(draft, "flight")
        used = {code for end in ends.values() if end for code in end.codes}
        entry = next((e for e in mention.candidates if used & set(e.codes)), names.best(mention))
        # "From Newark, not New York" keeps Newark.
        kept = {
            code for end in ends.values() if end and set(end.codes) <= set(entry.codes) for code in end.codes
        }
        codes = [code for code in entry.codes if code not in kept]
        # Only the main airports of a country or region are known.
        if not codes or entry.kind in ("country", "region") or (entry.airport_km and used.isdisjoint(codes)):
            draft.cannot_check(phrase)
            continue
        avoided += codes
        ends = {
            role: end and end.but(codes=tuple(code for code in end.codes if code not in codes))
            for role, end in ends.items()
        }
    return request.but(**ends, avoided_airports=tuple(dict.fromkeys(avoided)))


def refused_names(draft: Draft) -> list[str]:
    """The capitalised names of "not the Savoy or Hotel Astoria"."""
    sentence, names = draft.sentence, []
    for start in range(len(sentence)):
        end = start
        while draft.is_in_a_name(end):
            end += 1
        if not any(draft.is_content(at) for at in range(start, end)):
            continue
        negation = draft.negation_of(start)
        is_kind = any(grammar().at(kind, sentence, start) for kind in ("lodging", "amenity", "central"))
        if negation and not is_kind and _WHERE.isdisjoint(negation.typed.lower().split()):
            negation.claim("negation")
            sentence.claim(start, end, "negation")
            names.append(quoted(sentence.typed(start, end)))
    return names


def report_refusals(draft: Draft) -> None:
    """Reports each negation that no reader took, with the words that it governs."""
    sentence = draft.sentence
    for negation in list(grammar().find("negation", sentence)):
        start, end = negation.start, negation.end
        if sentence.typed(start, start + 1).istitle() and sentence.is_capitalised(start + 1):
            continue  # the band No Doubt
        if sentence.word(start - 1) == "why" or not sentence.is_free(end) or sentence.is_break(end):
            continue
        while True:
            while sentence.word(end) in ("too", "very", "so") and sentence.is_free(end + 1):
                end += 1
            end = max(draft.run_from(end), end + 1)
            if sentence.word(end) not in ("or", "nor") or not draft.is_content(end + 1):
                break
            end += 1
        sentence.claim(start, end, "negation")
        draft.cannot_check(sentence.typed(start, end))

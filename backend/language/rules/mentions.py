"""Finds the place names in a sentence, each with the cue before it and everything that it could mean."""

from dataclasses import replace
from itertools import zip_longest

from backend.domain.place import Place
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.sentence import Sentence
from backend.language.values import Mention
from backend.language.vocabulary import grammar, words
from backend.places import gazetteer
from backend.places.entry import Entry, key_of

_LONGEST_NAME_TOKENS = 6
# More than any real request holds; it bounds the work on a hostile one.
_MOST_MENTIONS = 12
_DATE_WORDS_IN_NAMES = ("sun", "mar", "may", "spring", "fall", "winter", "friday", "christmas", "easter")
_CODES = ("code", "short", "station")


def best(scan: Scan, mention: Mention) -> Entry:
    return gazetteer.ranked(list(mention.candidates), scan.situation.buyer.country)[0]


def is_place(mention: Mention, place: Place | None) -> bool:
    return place is not None and any(
        entry.name == place.name or (entry.kind == "airport" and entry.codes[0] in place.codes)
        for entry in mention.candidates
    )


def find_mentions(scan: Scan) -> None:
    """A doubtful name is left unclaimed, for other fields to explain."""
    sentence, mentions, at = scan.sentence, list[Mention](), 0
    while at < len(sentence) and len(mentions) < _MOST_MENTIONS:
        mention = _known_at(scan, at, mentions[-1] if mentions else None) or _unknown_at(scan, at)
        if mention is None:
            at += 1
            continue
        mentions.append(mention)
        at = mention.end if mention.candidates or "," in mention.text else at + 1
        if mention.is_clear and mention.candidates:
            sentence.claim(mention.start, mention.end, "place")
    for mention, after in zip_longest(mentions, mentions[1:]):
        if after and after.start < mention.end:  # "sea view Lisbon": the next name cuts this one short
            mention = replace(mention, end=after.start, text=sentence.typed(mention.start, after.start))
        scan.findings.append(Finding("place", mention.start, mention.end, mention))


def names_with_date_words(sentence: Sentence) -> list[Finding]:
    """Sun Valley, Cape May and the like, which are to be hidden from the reader of dates."""
    return [
        Finding("place", start, end, None)
        for at in range(len(sentence))
        if sentence.word(at) in _DATE_WORDS_IN_NAMES
        for start in (at - 1, at)
        for end, key in _names_from(sentence, start)
        if end > max(at, start + 1) and any(entry.naming == "name" for entry in gazetteer.entries(key))
    ]


def find_stations(scan: Scan) -> None:
    """To someone taking a train, "Euston" is a station, whatever else bears the name."""
    for match in scan.find("station_name", claimed=True):
        station = tuple(gazetteer.by_station(match.meaning.lower()))
        scan.findings = [each for each in scan.findings if not overlap(each, match)]
        mention = Mention(match.typed, station, match.start, match.end, _cue(scan, match.start))
        scan.found("place", match, mention)


def _cue(scan: Scan, at: int) -> str:
    at -= scan.word(at - 1) == "the"
    if scan.word(at - 1) == "in" and any(token.dashed for token in scan.sentence.tokens[at - 1 : at + 1]):
        return ""  # "in-unit laundry", "roll-in shower"
    if scan.before("(want | wants | need | needs | like | love | hope | hoping | trying | have) to", at):
        return ""  # "I want to surprise him"
    match = scan.before("place_cue", at)
    return match.meaning if match else ""


def _names_from(sentence: Sentence, start: int) -> list[tuple[int, str]]:
    """The keys that the free words from `start` could spell, with their ends, longest first."""
    keys, key = [], ""
    for at in range(start, start + _LONGEST_NAME_TOKENS):
        if not sentence.is_free(at) or sentence.is_break(at) or sentence.kind(at) in ("clock", "numdate"):
            break
        key = f"{key} {key_of(sentence.typed(at, at + 1)) or sentence.word(at)}".lstrip()
        keys.append((at + 1, key))
        if not gazetteer.continues(key):
            break
    return keys[::-1]


def _known_at(scan: Scan, start: int, previous: Mention | None) -> Mention | None:
    sentence = scan.sentence
    if not sentence.is_free(start) or sentence.kind(start) != "word":
        return None
    for end, key in _names_from(sentence, start):
        is_filler = all(word in words().filler for word in key.split())
        if is_filler and key not in words().everyday and not _is_capitals(sentence, start, end):
            continue
        is_explained = scan.explained.issuperset(range(start, end))
        if is_explained and not (sentence.is_capitalised(start) and _cue(scan, start)):
            continue  # "bus" is also Batumi's airport
        if candidates := _candidates(scan, start, end, key):
            mention = Mention(sentence.typed(start, end), tuple(candidates), start, end, _cue(scan, start))
            if judged := _judged(scan, _qualified(scan, mention), key, previous):
                return _misplaced(sentence, judged) or judged
    return None


def _is_capitals(sentence: Sentence, start: int, end: int) -> bool:
    return sentence.typed(start, end).isupper() and not sentence.shouted


def _candidates(scan: Scan, start: int, end: int, key: str) -> list[Entry]:
    found = gazetteer.entries(key)
    is_capitals = _is_capitals(scan.sentence, start, end)
    if len(key) == 3 and is_capitals:
        coded = [entry for entry in found if entry.naming in ("code", "short") or entry.fame >= 7]
        unserved = gazetteer.by_code(key)
        found = coded or ([unserved] if unserved else found)
    if 2 < len(key) < 5 and (is_capitals or not found):
        return found + gazetteer.by_station(key)
    return found


def _qualified(scan: Scan, mention: Mention) -> Mention:
    """Extends "Paris" over ", Texas" and then ", USA", keeping the places that lie there."""
    sentence = scan.sentence
    for _ in range(2):
        has_comma = sentence.word(mention.end) == ","
        start = mention.end + has_comma
        if not sentence.is_free(start) or sentence.tokens[start].dashed:
            break
        for end, key in _names_from(sentence, start):
            is_word = key in words().filler and not _is_capitals(sentence, start, end)
            if is_word and not (has_comma and sentence.is_break(end)):
                continue
            there = gazetteer.inside(list(mention.candidates), key)
            # "Boston, New York" is two major cities, and not the village in that state.
            is_village = all(e.fame < 4.7 for e in there) and any(e.fame >= 6.5 for e in mention.candidates)
            if there and not (is_village and _is_major_city(key)):
                text = sentence.typed(mention.start, end)
                mention = replace(mention, end=end, text=text, candidates=tuple(there), is_qualified=True)
                break
        else:
            break
    # "Georgia the country"
    if kind := scan.at("place_kind", mention.end) or scan.before("place_kind", mention.start):
        meant = tuple(entry for entry in mention.candidates if entry.kind == kind.meaning)
        mention = replace(mention, candidates=meant or mention.candidates, is_qualified=bool(meant))
        scan.explain(kind)
    return mention


def _is_major_city(key: str) -> bool:
    return any(entry.kind == "city" and entry.fame >= 7 for entry in gazetteer.entries(key))


def _misplaced(sentence: Sentence, mention: Mention) -> Mention | None:
    """ "Paris, Spain" is a place that we do not know, rather than two that we do."""
    if mention.is_qualified or sentence.word(mention.end) != "," or not mention.is_clear or not mention.cue:
        return None
    if any(entry.kind in ("region", "country") for entry in mention.candidates):
        return None
    for end, key in _names_from(sentence, mention.end + 1):
        best = max(gazetteer.entries(key), key=lambda entry: entry.fame, default=None)
        is_area = best and (best.kind == "country" or (best.kind, best.country) == ("region", "US"))
        if is_area and key not in words().filler and sentence.word(end) != "to":
            text = sentence.typed(mention.start, end)
            return Mention(text, (), mention.start, end, mention.cue, is_clear=False)
    return None


def _judged(scan: Scan, mention: Mention, key: str, previous: Mention | None) -> Mention | None:
    """Whether the name means a place here: clearly, possibly or (None) not at all."""
    sentence, start, end = scan.sentence, mention.start, mention.end
    if end < len(sentence) and sentence.tokens[end].glued and sentence.tokens[end].number is not None:
        return None  # "RTX4090"
    if mention.is_qualified and key not in words().filler:
        return mention
    if not mention.cue and (word := scan.at("<leg> | <car_class>", start)) and word.end >= end:
        return None  # "Landing at Faro", "Van from Killarney"
    is_capitals = _is_capitals(sentence, start, start + 1)
    is_coded = all(entry.naming in _CODES for entry in mention.candidates)
    is_paired = _leads_to_place(sentence, end) or _follows_place(sentence, mention, previous, is_coded)
    is_paired = is_paired or (not is_coded and _is_listed(scan, mention, previous))
    is_alone = sentence.is_break(end) and scan.stands_alone(start, end)
    is_led = mention.cue not in ("", "for") or is_paired or is_alone
    runs_on = not is_paired and _runs_on(scan, end)
    if key in words().function and not (is_capitals and is_led):
        return None
    if key in words().everyday and not (is_capitals and (is_coded or is_paired)):
        is_capitalised = sentence.is_capitalised(start)
        is_famous = mention.is_well_known and (is_paired or not is_coded)
        is_adjective = runs_on or (sentence.is_free(end) and scan.is_filler(end) and not scan.is_small(end))
        if sentence.word(start - 1) in ("the", "a") or (is_adjective and not is_capitalised):
            return None
        is_expected = is_led or start - 1 in scan.explained
        if key in words().filler and not (is_capitalised or (is_famous and is_expected)):
            return None
        is_clear = is_led and not runs_on and (is_capitalised or is_famous)
        return replace(mention, is_clear=is_clear) if is_led or (is_famous and not is_coded) else None
    if is_coded:
        is_served = any(entry.fame > 0 for entry in mention.candidates)
        if is_led:
            return replace(mention, is_clear=is_served or (is_capitals and not runs_on))
        is_word = len(key) < 3 and key not in ("sf", "ny", "dc") and (runs_on or not is_capitals)
        return replace(mention, is_clear=is_capitals or len(key) < 3) if is_served and not is_word else None
    if mention.is_well_known:
        is_in_name = runs_on and sentence.is_capitalised(end) and mention.cue in ("", "near", "for")
        is_listed = mention.cue != "near" and is_in_name and _is_major_city(scan.word(end))  # "Tokyo Kyoto"
        return replace(mention, is_clear=is_listed or not is_in_name)
    if is_led:
        is_verb = sentence.word(start - 1) == "to" and runs_on and not sentence.is_capitalised(start)
        return None if is_verb else replace(mention, is_clear=not runs_on)
    return None if runs_on or scan.is_content(start - 1) else replace(mention, is_clear=False)


def _is_listed(scan: Scan, mention: Mention, previous: Mention | None) -> bool:
    """Whether a capitalised name stands among places: "Bangkok, Pattaya and Phuket", "Holyhead Dublin"."""
    sentence, after = scan.sentence, mention.end + (scan.word(mention.end) in ("and", ","))
    if not sentence.typed(mention.start, mention.end).istitle():
        return False
    is_next = previous and previous.is_clear and scan.between(previous, mention) in (",", "and", ", and")
    is_added = scan.situation.shown.towns and scan.before("<adding> | <drop> | skip", mention.start)
    if (is_next or is_added) and not _runs_on(scan, mention.end):
        return True
    leads = sentence.is_capitalised(after) and scan.word(mention.start) not in words().everyday
    return leads and any(_is_major_city(key) for _, key in _names_from(sentence, after))


def _runs_on(scan: Scan, end: int) -> bool:
    """Whether an unread word follows, as in "Boston fern" or "Madison Square"."""
    return scan.is_content(end) and scan.sentence.kind(end) == "word" and not _is_vocabulary(scan, end)


def _follows_place(sentence: Sentence, mention: Mention, previous: Mention | None, is_coded: bool) -> bool:
    """Whether it is the second half of "Pune to Goa", "Pune-Goa" or "blr del"."""
    if previous is None or not previous.candidates:
        return False
    if previous.end == mention.start:
        return is_coded or sentence.tokens[mention.start].dashed
    return previous.end + 1 == mention.start and sentence.word(previous.end) == "to"


def _is_vocabulary(scan: Scan, at: int) -> bool:
    wishes = "<cabin> | <stops> | <way> | <refundable> | <amenity> | <rooms> | <bags>"
    return grammar().at(wishes, scan.sentence, at) is not None


def _leads_to_place(sentence: Sentence, end: int) -> bool:
    """Whether "to Delhi", "-DEL" or " DEL" follows."""
    at = end + (sentence.word(end) == "to")
    if not sentence.is_free(at) or sentence.word(at) in words().function:
        return False
    is_joined = at > end or sentence.tokens[at].dashed
    return any(
        entry.fame >= 5 and (is_joined or entry.naming == "code") and entry.naming != "alternate"
        for _, key in _names_from(sentence, at)
        if is_joined or key not in words().everyday or _is_capitals(sentence, at, at + 1)
        if key not in words().filler
        for entry in gazetteer.entries(key) or gazetteer.by_station(key)
    )


def _villages(scan: Scan, name: str) -> tuple[Entry, ...]:
    """A small place abroad is taken to be meant only if it is written as a name, and is no slip for a famous one."""
    found, home = gazetteer.villages(key_of(name)), scan.situation.buyer.country
    is_a_name = name[0].isupper() and not gazetteer.misspelt(key_of(name))
    is_uncased = scan.sentence.text.islower() and scan.says("<cue> | <point>")
    return tuple(
        each for each in found if each.fame > 5 or is_a_name or (is_uncased and each.country == home)
    )


def _unknown_at(scan: Scan, start: int) -> Mention | None:
    """Unread words where a place should stand: a misspelling, a landmark, or nowhere that we know."""
    sentence = scan.sentence
    if not scan.is_content(start) or sentence.kind(start) != "word" or scan.is_content(start - 1):
        return None
    end = start + 1
    while end - start < 4 and (scan.is_content(end) or scan.is_in_a_name(end)):
        if sentence.kind(end) != "word" or _is_vocabulary(scan, end):
            break
        end += 1
    cue = _cue(scan, start)
    is_swapped = cue == "for" and bool(scan.situation.shown.towns) and scan.says("swap_out")
    is_cued = cue in ("origin", "destination", "inside", "near")
    is_led = is_swapped or is_cued or _leads_to_place(sentence, end)
    if not (is_led or (scan.stands_alone(start, end) and sentence.is_break(end))):
        return None
    for stop in range(end, start, -1):
        text = sentence.typed(start, stop)
        if is_led and stop == end and (small := _villages(scan, text)):
            return _qualified(scan, Mention(text, small, start, stop, cue, is_clear=text[0].isupper()))
        if key_of(text) not in words().everyday and (near := gazetteer.misspelt(key_of(text))):
            mention = Mention(text, tuple(near), start, stop, cue, is_clear=False, is_misspelt=True)
            return _qualified(scan, mention)
    return Mention(sentence.typed(start, end), (), start, end, cue, is_clear=False) if is_led else None

"""Finds the sights, restaurants and hotels of a plan that a message names, by any part of their names."""

from functools import lru_cache

from rapidfuzz import fuzz

from backend.language.claims import Listed
from backend.language.rules.scan import Finding, Scan
from backend.language.sentence import Sentence
from backend.language.vocabulary import words

_JOINERS = frozenset({"of", "the", "and", "de", "is", "s"})
_ALSO_CALLED = {"kid": "children", "child": "children", "toddler": "children", "gig": "concert"}
_SHORTEST_MISSPELT, _ALIKE = 6, 85
_ORDINARY = (
    "<interest> | <a_stay> | <fare_word> | <diet> | <stay_unit> | <weekday> | <daypart> | <meal> | <pace>"
)


def find_listed(scan: Scan, *, is_led: bool = False) -> list[Finding]:
    """Each with all that it may mean, those in the plan first. `is_led` takes the words to be about some place."""
    listed, found, start = scan.situation.shown.listed, [], 0
    for match in scan.find("[hotel] <option> [hotel]") if any(each.number for each in listed) else ():
        number = max(each.number for each in listed) if match.value("option") == "last" else match.number
        is_alone = not scan.has_content(0, match.start) and not scan.has_content(
            match.end, len(scan.sentence)
        )
        if is_alone and (meant := tuple(each for each in listed if each.number == number)):
            match.claim("listed")
            found.append(Finding("listed", match.start, match.end, meant))
    while listed and start < len(scan.sentence):
        end, meant = _run_from(scan, start, listed)
        if meant and _is_a_name(scan, start, end, meant, is_led):
            scan.sentence.claim(start, end, "listed")
            found.append(Finding("listed", start, end, _likeliest(scan, end - start, meant)))
            start = end - 1
        start += 1
    return found


def also_called(noun: str) -> str:
    """In the singular, and as a listing would say it."""
    noun = noun.removesuffix("es") if noun.endswith("ches") else noun
    noun = noun if noun.endswith("ss") else noun.removesuffix("s")
    return _ALSO_CALLED.get(noun, noun)


@lru_cache(maxsize=4096)
def _words_of(name: str) -> tuple[str, ...]:
    return tuple(token.word for token in Sentence(name, words().spellings).tokens if token.kind != "mark")


def _has(name: str, word: str) -> bool:
    """A plural is no slip of spelling: "museums" is an interest."""
    return any(
        word == own
        or (
            len(word) >= _SHORTEST_MISSPELT
            and word != f"{own}s"
            and word not in words().filler
            and fuzz.ratio(word, own) >= _ALIKE
        )
        for own in _words_of(name)
    )


def _run_from(scan: Scan, start: int, listed: tuple[Listed, ...]) -> tuple[int, tuple[Listed, ...]]:
    """The longest run of words that some names all have, in any order."""
    end, meant = start, tuple[Listed, ...]()
    for at in range(start, len(scan.sentence)):
        word = scan.word(at)
        if not scan.sentence.is_free(at) or scan.sentence.is_break(at) or (at == start and scan.is_small(at)):
            break
        if word in _JOINERS and all(word in _words_of(each.name) or word != "and" for each in meant):
            continue
        if not (fitting := tuple(each for each in meant or listed if _has(each.name, word))):
            break
        end, meant = at + 1, fitting
    return end, meant


def _is_a_name(scan: Scan, start: int, end: int, meant: tuple[Listed, ...], is_named: bool) -> bool:
    """ "The tower" is one, while "one more night" does not name the Night Market, nor "Tokyo" its tower."""
    said = tuple(map(scan.word, range(start, end)))
    if any(said == _words_of(town) for town in {each.town for each in scan.situation.shown.listed}):
        return False
    if len(said) == 1 and _is_part_of_another(scan, start - 1):
        return False
    is_in_a_list = scan.word(start - 1) in ("and", "or", ",") and scan.sentence.claims[start - 2] == "listed"
    is_pointed_at = is_in_a_list or scan.word(start - 1) in ("the", "that", "this")
    if _is_plural(scan, end - 1, meant):
        return False
    ordinary = scan.at(_ORDINARY, start)
    if ordinary and ordinary.end >= end:
        is_a_sight = (
            "interest" in ordinary and ordinary.end == end and any(each.kind == "sight" for each in meant)
        )
        is_pointed_at |= scan.at("the <interest>", start - 2) is not None  # "the thermal baths"
        return is_a_sight and (is_pointed_at or scan.situation.asked == "sight")
    if all(map(scan.is_filler, range(start, end))) or (
        scan.sentence.tokens[start].number is not None and len(said) == 1
    ):
        return False
    is_led = is_named or bool(scan.before("<pinning> | <marker> | <swap_out> | for | at | with", start))
    is_led |= scan.situation.asked == "sight"
    is_a_kind = len(said) == 1 and not (
        is_named or is_pointed_at or scan.sentence.typed(start, end).istitle()
    )
    if is_a_kind and not scan.situation.asked and all(_words_of(each.name)[0] != said[0] for each in meant):
        return False
    is_its_noun = any(_words_of(each.name)[-1] == said[0] for each in meant if each.day)
    is_whole = any(said == _words_of(each.name) for each in meant)
    is_last = (
        is_named
        or not scan.is_content(end)
        or scan.says("<pinning> | <plan_day> | <weekday> | <window>", [end])
    )
    return (
        len(said) > 1
        or is_whole
        or (is_pointed_at and is_its_noun)
        or bool(is_last and (is_pointed_at or is_led or scan.sentence.is_capitalised(start)))
    )


def _is_plural(scan: Scan, at: int, meant: tuple[Listed, ...]) -> bool:
    """ "The jazz cellars" are a kind of place. So is "jazz", with a plural after it."""
    own = {word for each in meant for word in _words_of(each.name)}
    return any(
        word not in own and word.removesuffix("s") in own for word in (scan.word(at), scan.word(at + 1))
    )


def _is_part_of_another(scan: Scan, at: int) -> bool:
    """The "Palace" of "Schönbrunn Palace" is not the plan's palace, while that of "the Kyoto palace" may be."""
    typed = scan.sentence.typed(at, at + 2)
    is_titled = (
        typed.istitle() and scan.is_content(at) and not scan.at("<pinning> | <marker> | <swap_out>", at)
    )
    return is_titled and all((scan.word(at),) != _words_of(town.name) for town in scan.situation.shown.towns)


def _likeliest(scan: Scan, length: int, meant: tuple[Listed, ...]) -> tuple[Listed, ...]:
    """Each test in turn, unless none passes it."""
    skipped, about = getattr(scan.request, "skipped", ()), next(iter(scan.situation.dialogue.questions), None)
    said = {scan.word(at) for at in range(len(scan.sentence))}
    days = [int(match.number or 0) for match in scan.find("plan_day")]
    if first := scan.request and scan.request.start_date:
        days += [
            (match.whole("weekday") - first.weekday()) % 7 + n
            for match in scan.find("on <weekday>")
            for n in (1, 8)
        ]
    tests = (
        lambda each: len(_words_of(each.name)) == length,
        lambda each: about is not None and all(_has(each.name, word) for word in _words_of(about.about)),
        lambda each: said.issuperset(_words_of(each.town)),
        lambda each: each.number > 0,
        lambda each: each.kind != "hotel" or scan.says("stay | staying | book | room | rooms"),
        lambda each: not scan.says("move | shift | push") and any(day in each.days_there for day in days),
        lambda each: each.name in skipped and scan.says("back | after all | add | keep"),
        lambda each: each.was_planned and scan.says("back | after all"),
        lambda each: (each.day == 0) if scan.says("add | include") else each.day > 0,
        lambda each: (each.kind == "meal") == scan.says("<meal> | eat"),
    )
    for test in tests:
        meant = tuple(filter(test, meant)) or meant
    return meant

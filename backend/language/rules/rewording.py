"""Puts a message about a plan into the plain wording that the rules read: "give the castle a miss" is "skip the castle".

A wording must fit a whole clause, and what it captures must be in the plan or its sources, so nothing is half reworded.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import Formatter

from backend.language.claims import Situation
from backend.language.grammar import Match
from backend.language.rules.kinds import kind_at
from backend.language.rules.listed import find_listed
from backend.language.rules.plan_parts import place_at, stop_named, stops_in
from backend.language.rules.scan import Scan
from backend.language.sentence import Sentence
from backend.language.vocabulary import grammar, words

_LONGEST_CLAUSE = 24
_IS = re.compile(
    r"(?i)\b(?!(?:it|that|he|she|there|let)['’])(\w+)['’]s (?=(?:out|been|a lot|coming|joining|pulled|dropped|gone|now)\b)"
)


def reworded(text: str, situation: Situation) -> str:
    scan, said = Scan.of(_IS.sub(r"\1 is ", text), situation), list[str]()
    clauses, named, at = list(_clauses(scan)), "", 0
    typed = [scan.sentence.typed(clause.start, clause.stop) for clause in clauses]
    while at < len(clauses):
        if said and said[-1].startswith("skip") and Scan.of(typed[at], situation).at("dropping_it", 0):
            at += 1
            continue
        # A wording may span a comma, as a list does.
        ends = (
            end
            for end in range(min(at + 3, len(clauses)), at, -1)
            if all(each[-1] == "," for each in typed[at : end - 1])
        )
        for end in ends:
            clause = _with_its_object(" ".join(typed[at:end]), named, situation)
            if (plain := _plain(clause, situation)) is not None:
                break
        named = _named_in(typed[end - 1], situation) or named
        is_closed = scan.sentence.is_break(clauses[end - 1].stop - 1) and plain is None
        if plain and said and clause.lower().startswith("so ") and not plain.startswith("skip"):
            said[-1] = f"because {said[-1]}" if said[-1] == typed[at - 1] else said[-1]
        said.append((clause if plain is None else plain) + ("" if is_closed or plain == "" else "."))
        at = end
    is_same = [each.rstrip(".") for each in said] == [each.rstrip(".") for each in typed]
    is_parted = len(clauses) > len(scan.clauses) or bool(_IS.search(text))
    return (
        text if (is_same and not is_parted) or not any(said) else " ".join(dict.fromkeys(filter(None, said)))
    )


def advice_for(unread: Sequence[str]) -> str:
    """Wordings that would work, on the subject of those words."""
    sentence, rows = Sentence(". ".join(unread), words().spellings), grammar().rows("advice")
    return next((advice for advice, subject in rows.items() if any(grammar().find(subject, sentence))), "")


def granted_by(text: str) -> frozenset[str]:
    """The large losses that a message asks for in so many words. A word after a denial asks for none."""
    sentence, rows = Sentence(text, words().spellings), grammar().rows("granting")
    denied = {match.end for match in grammar().find("withholding", sentence)}
    return frozenset(
        name
        for name, pattern in rows.items()
        if any(match.start not in denied for match in grammar().find(pattern, sentence))
    )


def _clauses(scan: Scan) -> Iterator[range]:
    """Two orders that "and" joins are two clauses."""
    for clause in scan.clauses:
        joints = (at for at in clause[1:] if scan.at("joint", at))
        starts = [at for at in joints if not scan.at("and then", at - 1)]
        yield from (range(*ends) for ends in pairwise([clause.start, *starts, clause.stop]))


def _named_in(clause: str, situation: Situation) -> str:
    """What a later "it" or "them" would mean."""
    scan = Scan.of(clause, situation)
    found = [f"the {scan.sentence.typed(each.start, each.end)}" for each in find_listed(scan, is_led=True)]
    places = (place_at(scan, at) for at in range(len(scan.sentence)))
    towns = [each.text for each in places if each and (stop_named(scan, each) or each.is_well_known)]
    return " and ".join(found or towns[-1:])


def _with_its_object(clause: str, named: str, situation: Situation) -> str:
    scan = Scan.of(clause, situation)
    if named and not named.startswith("the ") and scan.says("there <ending>"):
        return re.sub(r"(?i)\bthere\b(?!.*\bthere\b)", f"in {named}", clause)
    for match in (
        scan.find("<edit_verb> <pronoun> !(off <a_word> | from | #number | cheaper)")[:1] if named else ()
    ):
        pronoun = match.parts("pronoun")[0]
        if not scan.at("make | give | spend | add it to", match.start) or scan.at("a miss", match.end):
            before, after = (
                scan.sentence.typed(*ends) for ends in ((0, pronoun.start), (pronoun.end, len(scan.sentence)))
            )
            return f"{before} {named} {after}".strip()
    return clause


def _plain(clause: str, situation: Situation) -> str | None:
    scan = Scan.of(clause, situation)
    starts = [0]
    while opener := scan.at("opener", starts[0]):
        starts.insert(0, opener.end)
    for wording, pattern in (
        grammar().rows("rewording").items() if len(scan.sentence) <= _LONGEST_CLAUSE else ()
    ):
        for start in starts:
            if (match := scan.at(f"({pattern}) <ending>", start)) and _is_borne_out(
                match, situation, may_be_unknown=wording.startswith("swap")
            ):
                return _filled(wording, match, situation)
    return None


def _filled(wording: str, match: Match, situation: Situation) -> str:
    """Each of several things to skip gets a sentence of its own."""
    parts = ((name, match.part(name)) for _, name, _, _ in Formatter().parse(wording) if name)
    said = {name: part.typed if part else "" for name, part in parts}
    said["count"] = str(match.whole("count"))
    if wording.startswith("skip"):
        said["things"] = ". skip ".join(_each_thing(said["things"], situation))
    return wording.format(**said).strip()


def _each_thing(typed: str, situation: Situation) -> list[str]:
    """In "the zoo and castle", "the" is said of both."""
    each = [
        re.sub(r"(?i)^(?:all|both|any)(?: of)? ", "", part) for part in re.split(r",? (?:and|or) |, ", typed)
    ]
    if typed.lower().startswith("the "):
        each = [part if part.lower().startswith("the ") or part.istitle() else f"the {part}" for part in each]
    return each if all(_are_things(part, situation) for part in each) else [typed]


def _is_borne_out(match: Match, situation: Situation, *, may_be_unknown: bool) -> bool:
    for name in ("stop", "other", "town"):
        for part in match.parts(name):
            scan = Scan.of(part.typed, situation)
            place = place_at(scan, 0, is_led=may_be_unknown)
            if not (place and place.end == len(scan.sentence)):
                return False
            if not (
                stop_named(scan, place) or (name == "town" and (place.is_well_known or part.typed.istitle()))
            ):
                return False
    if not all(part.typed.istitle() for part in match.parts("first_name")):
        return False
    free = (at for part in match.parts("anything") for at in range(part.start, part.end))
    if any(grammar().at("denial", match.sentence, at) for at in free):
        return False
    things = (each for part in match.parts("things") for each in _each_thing(part.typed, situation))
    return all(_are_things(each, situation) for each in things)


def _are_things(typed: str, situation: Situation) -> bool:
    """Whether the words name sights, kinds of sight or stops, and say nothing else."""
    scan = Scan.of(f"skip {typed}", situation)
    scan.take("skip")
    stops = [mention for mention, _ in stops_in(scan, range(len(scan.sentence)))]
    listed = find_listed(scan)
    for mention in stops:
        scan.sentence.claim(mention.start, mention.end, "place")
    found = [*listed, *stops, *scan.take("interest"), kind_at(scan, 1)]
    scan.take("the | a | an | that | those | visit | <sight_word> | [on] <a_day> | in")
    return any(found) and all(scan.sentence.claims)

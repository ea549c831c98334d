"""Finds the name of a hotel, restaurant, venue or performer among the words that nothing else has explained."""

from dataclasses import replace

from backend.domain.request import Category
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.rules.stance import markers_before, weight_of
from backend.language.values import Mention
from backend.language.vocabulary import grammar, words
from backend.places import candidates

Run = tuple[int, int]


def find_names(scan: Scan, category: Category | None, *, is_cued: bool) -> None:
    """`is_cued`: a word such as "hotel" gave the category."""
    is_first = scan.situation.request is None
    if category == "hotel":
        for run in _around_noun(scan, "lodging_noun") + _refused_names(scan):
            _found(scan, "name", run)
        bare = _after_at_the(scan) or (name_before_town(scan) if is_first and not is_cued else None)
        if bare and not scan.all("name"):
            _found(scan, "name", bare).note = f"{scan.sentence.typed(*bare)} is a hotel"
    elif category == "restaurant":
        runs = (
            _around_noun(scan, "eating_noun")
            or _after_at(scan)
            or [name_before_town(scan) or _before_in(scan)]
        )
        for run in filter(None, runs[:1]):
            _found(scan, "name", run)
    elif category == "event":
        _find_venue(scan)
        runs = _around_noun(scan, None) or ([_performer(scan)] if is_first or scan.says("lead") else [])
        for run in filter(None, runs[:1]):
            for style in scan.all("keyword"):  # the team says more than the sport
                style.kind, style.value = "kind", "sports" if scan.at("sport", style.start) else "music"
            _found(scan, "keyword", run)


def _found(scan: Scan, field: str, run: Run) -> Finding:
    """The name takes in what else its words were taken for, except a town that nothing else gives."""
    span = Finding(field, *run, None)
    towns = [each for each in scan.all("place") if each.value.is_well_known and overlap(each, span)]
    is_elsewhere = any(each.value.is_clear and not overlap(each, span) for each in scan.all("place"))
    scan.findings = [each for each in scan.findings if not overlap(each, span)]
    for town in towns[-1:] if not is_elsewhere and field == "name" else ():
        scan.findings.append(
            Finding(
                "place", town.start, town.end, Mention(town.value.text, town.value.candidates, cue="landmark")
            )
        )
    return scan.found(field, span, scan.sentence.typed(*run))


def _around_noun(scan: Scan, noun: str | None) -> list[Run]:
    """ "Called X", or capitalised words around a noun such as Hotel: "the Grand Lakeview Hotel"."""
    sentence = scan.sentence

    def is_part(at: int) -> bool:
        is_town = 0 <= at < len(sentence) and sentence.claims[at] == "place" and scan.is_in_a_name(at + 1)
        is_taken = (
            0 <= at < len(sentence)
            and sentence.claims[at] in ("name", "lodging")
            and sentence.typed(at, at + 1).istitle()
        )
        return scan.is_in_a_name(at) or is_taken or is_town

    runs = [(match.end, scan.run_from(match.end)) for match in scan.find("naming")]
    for match in grammar().find(noun, sentence, claimed=True) if noun else ():
        start, end = match.start, match.end
        while is_part(start - 1):
            start -= 1
        while is_part(end):
            end += 1
        if sentence.word(start - 1) in ("at", "the", "in") or is_part(match.start):
            runs.append((start, end))
    return [run for run in runs if any(map(scan.is_content, range(*run)))][:1]


def _refused_names(scan: Scan) -> list[Run]:
    """The capitalised names of "not the Savoy or Astoria". After "near" or "in" a name is a district."""
    runs, sentence = list[Run](), scan.sentence
    for start, end in scan.runs():
        is_listed = bool(runs) and sentence.typed(runs[-1][1], start).lower() in ("or", "or the", "nor")
        is_refused = bool(markers_before(scan, start)) and not scan.before(
            "(in | near | to | by) [the]", start
        )
        if (is_listed or is_refused) and all(map(sentence.is_capitalised, (start, end - 1))):
            runs.append((start, end))
    return runs


def _after_at(scan: Scan) -> list[Run | None]:
    """The name in "at Madison Square Garden"."""
    return [run for run in scan.runs() if scan.before("at [the]", run[0])]


def _before_in(scan: Scan) -> Run | None:
    """The name in "see if olive garden in Dayton has a table"."""
    return next(
        (
            run
            for run in scan.runs()
            if scan.before("if | into | can | does", run[0]) and scan.at("in", run[1])
        ),
        None,
    )


def _after_at_the(scan: Scan) -> Run | None:
    """The name in "a room at the St Regis", unless it is plainly a place or a landmark."""
    sentence, mentions = scan.sentence, [each.value for each in scan.all("place")]
    for mention in (each for each in mentions if scan.before("at the", each.start)):
        start, end = mention.start, mention.end
        towns = [other for other in mentions if other is not mention and other.candidates]
        if mention.is_clear and (mention.is_well_known or not towns):
            continue
        while scan.is_in_a_name(end):
            end += 1
        is_name = (
            sentence.is_capitalised(start)
            or scan.at("staying", max(start - 3, 0))
            or any(town.start - end in (0, 1) for town in towns)
        )
        if is_name and not any(scan.at("landmark", at) for at in (end - 1, end)):
            return start, end
    return None


def _find_venue(scan: Scan) -> None:
    """A famous venue also gives the town, unless the user names one."""
    for venue in list(grammar().find("famous_venue", scan.sentence, claimed=True))[:1]:
        if scan.sentence.claims[venue.start] != "near":
            _found(scan, "venue", (venue.start, venue.end))
        town = max(candidates(venue.meaning), key=lambda entry: (entry.kind == "city", entry.fame))
        scan.findings.append(
            Finding("place", venue.start, venue.end, Mention(venue.meaning, (town,), cue="landmark"))
        )
        return
    for run in filter(None, _after_at(scan)[:1]):
        _found(scan, "venue", run)


def _performer(scan: Scan) -> Run | None:
    """The unread words most like a name: capitalised, or else beside the word for the event."""
    sentence, cues = scan.sentence, list(grammar().find("cue", scan.sentence, claimed=True))
    scan.explained -= {at for at in scan.explained if sentence.word(at) in ("vs", "versus")}
    known = [each for each in scan.all("place") if each.value.candidates]
    for finding in known if len(known) > 1 else ():
        is_billed = finding.value.cue in ("for", "destination") and any(
            each.value.cue == "inside" for each in known
        )
        if is_billed or (not finding.value.cue and any(0 <= cue.start - finding.end <= 1 for cue in cues)):
            finding.value = replace(finding.value, cue="")
            sentence.release(finding.start, finding.end)  # "Hamilton tickets NYC"
    towns = [each for each in known if each.value.cue]
    told = [clause for clause in scan.clauses if len(scan.clauses) > 1 and weight_of(scan, clause) < 0]
    runs = [
        run
        for run in scan.runs()
        if not any(run[0] in clause for clause in told) or sentence.is_capitalised(run[0])
    ]
    runs = [run for run in runs if not any(overlap(town, Finding("", *run, None)) for town in towns)]

    def likeness(run: Run) -> tuple[bool, bool]:
        is_beside = any(cue.start == run[1] or 0 <= run[0] - cue.end <= 2 for cue in cues)
        return sentence.is_capitalised(run[0]) or sentence.is_capitalised(run[1] - 1), is_beside or bool(
            scan.before("seeing", run[0])
        )

    start, end = max(runs, key=likeness, default=(0, 0))
    if start == end or (not any(likeness((start, end))) and (len(runs) > 1 or scan.all("keyword"))):
        return None
    while (
        sentence.is_free(start - 1) and sentence.is_capitalised(start - 1) and sentence.word(start - 1) != "i"
    ):
        start -= 1
    return start, end


def name_before_town(scan: Scan) -> Run | None:
    """The capitalised words of "the Pestana Vintage in Porto" or "book Dishoom London"."""
    sentence = scan.sentence
    for town in (each for each in scan.all("place") if each.value.is_clear):
        start = end = town.start - (sentence.word(town.start - 1) == "in")
        while (
            sentence.typed(start - 1, start)[:1].isupper() and sentence.word(start - 1) not in words().filler
        ):
            start -= 1
        if any(map(scan.is_content, range(start, end))) and sentence.word(start - 1) in (
            "the",
            "at",
            "for",
            "book",
            "does",
            "into",
            "",
        ):
            return start, end
    return None

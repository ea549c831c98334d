"""Finds the name of a hotel, restaurant, venue or performer among the words that nothing else has explained."""

from dataclasses import replace

from backend.domain.request import Category
from backend.language.rules.hints import LIKELY
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.rules.stance import markers_before, weight_of
from backend.language.sentence import Span
from backend.language.values import Mention
from backend.places import candidates
from backend.places.entry import Entry

Run = tuple[int, int]


def find_names(scan: Scan, category: Category | None, *, is_cued: bool) -> None:
    """`is_cued`: a word such as "hotel" gave the category."""
    is_first = scan.request is None
    if category == "hotel":
        for run in filter(None, (_around_noun(scan, "lodging_noun"), *_refused_names(scan))):
            _found(scan, "name", run)
        bare = _after_at_the(scan) or (name_before_town(scan) if is_first and not is_cued else None)
        if bare and not scan.all("name"):
            _found(scan, "name", bare).note = f"{scan.sentence.typed(*bare)} is a hotel"
    elif category == "restaurant":
        for noun in scan.find("(a | an | try | some) #word &(restaurant | food | cuisine)", claimed=True):
            if scan.is_content(at := noun.end - 1) and scan.sentence.is_capitalised(
                at
            ):  # "a Gujarati restaurant"
                scan.found("cuisine", Finding("cuisine", at, noun.end, None), scan.word(at))
        name = _around_noun(scan, "eating_noun") or _after_at(scan) or name_before_town(scan)
        if name := _tagged(scan) or name or _before_in(scan):
            _found(scan, "name", name)
    elif category == "event":
        _find_venue(scan)
        name = _around_noun(scan, None) or (_performer(scan) if is_first or scan.says("lead") else None)
        if name := _sight(scan) or _tagged(scan) or name or _tour(scan):
            for style in scan.all("keyword"):  # the team says more than the sport
                style.kind, style.value = "kind", "sports" if scan.at("sport", style.start) else "music"
            _found(scan, "keyword", name)


def _tagged(scan: Scan) -> Run | None:
    """The tagger's name, if it has a word that is neither filler nor another field's."""
    for span in scan.tags.of("name", LIKELY):
        towns = [
            each
            for each in scan.places
            if each.end == span.end and each.start > span.start and each.value.is_well_known
        ]
        end = towns[0].start if towns else span.end  # "Peter Kay Leeds"
        readers = set(scan.sentence.claims[span.start : end])
        if "place" in readers or scan.has_content(span.start, end):
            return (span.start, end) if readers <= {None, "place"} else None
    led = (each for each in scan.places if scan.before("see | (reservation | table) at", each.start))
    return next(((each.start, each.end) for each in led if not scan.is_content(each.end)), None)


def _found(scan: Scan, field: str, run: Run) -> Finding:
    """The name takes in what else its words were taken for, except a town that nothing else gives."""
    span = Finding(field, *run, None)
    towns = [each for each in scan.places if each.value.is_well_known and overlap(each, span)]
    is_elsewhere = any(each.is_clear and not overlap(each, span) for each in scan.places)
    scan.findings = [each for each in scan.findings if not overlap(each, span)]
    is_billed = (
        field == "keyword" and towns and towns[-1].end - towns[-1].start < run[1] - run[0]
    )  # "Boston Red Sox"
    if towns and not is_elsewhere and (field == "name" or is_billed):
        _imply_town(scan, towns[-1], towns[-1].value.text, towns[-1].value.candidates)
    return scan.found(field, span, scan.sentence.typed(*run))


def _imply_town(scan: Scan, span: Span, name: str, entries: tuple[Entry, ...]) -> None:
    scan.findings.append(Finding("place", span.start, span.end, Mention(name, entries, cue="landmark")))


def imply_famous_town(scan: Scan, span: Span, name: str) -> None:
    _imply_town(
        scan, span, name, (max(candidates(name), key=lambda entry: (entry.kind == "city", entry.fame)),)
    )


def _around_noun(scan: Scan, noun: str | None) -> Run | None:
    """ "Called X", or capitalised words around a noun such as Hotel: "the Grand Lakeview Hotel"."""
    sentence = scan.sentence

    def is_part(at: int) -> bool:
        reader = sentence.claims[at] if 0 <= at < len(sentence) else None
        is_taken = reader in ("name", "lodging") and sentence.typed(at, at + 1).istitle()
        return scan.is_in_a_name(at) or is_taken or (reader == "place" and scan.is_in_a_name(at + 1))

    runs = [(match.end, scan.run_from(match.end)) for match in scan.find("naming")]
    for match in scan.find(noun, claimed=True) if noun else ():
        start, end = match.start, match.end
        while is_part(start - 1):
            start -= 1
        while is_part(end):
            end += 1
        if sentence.word(start - 1) in ("at", "the", "in") or is_part(match.start):
            runs.append((start, end))
    return next((run for run in runs if scan.has_content(*run)), None)


def _refused_names(scan: Scan) -> list[Run]:
    """The capitalised names of "not the Savoy or Astoria". After "near" or "in" a name is a district."""
    runs, sentence = list[Run](), scan.sentence
    for start, end in scan.runs():
        is_listed = bool(runs) and sentence.typed(runs[-1][1], start).lower() in ("or", "or the", "nor")
        is_refused = markers_before(scan, start) and not scan.before("(in | near | to | by) [the]", start)
        if (is_listed or is_refused) and all(map(sentence.is_capitalised, (start, end - 1))):
            runs.append((start, end))
    return runs


def _after_at(scan: Scan) -> Run | None:
    """The name in "at Madison Square Garden"."""
    return next((run for run in scan.runs() if scan.before("at [the]", run[0])), None)


def _before_in(scan: Scan) -> Run | None:
    """The name in "see if olive garden in Dayton has a table"."""
    led = (run for run in scan.runs() if scan.before("if | into | can | does", run[0]))
    return next((run for run in led if scan.at("in", run[1])), None)


def _after_at_the(scan: Scan) -> Run | None:
    """The name in "a room at the St Regis", unless it is plainly a place or a landmark."""
    sentence, mentions = scan.sentence, scan.mentions
    for mention in (each for each in mentions if scan.before("at the", each.start)):
        start, end = mention.start, mention.end
        towns = [other for other in mentions if other is not mention and other.candidates]
        if mention.is_clear and (mention.is_well_known or not towns):
            continue
        while scan.is_in_a_name(end):
            end += 1
        is_before_town = any(town.start - end in (0, 1) for town in towns)
        is_name = sentence.is_capitalised(start) or scan.at("staying", max(start - 3, 0)) or is_before_town
        if is_name and not scan.says("landmark", (end - 1, end)):
            return start, end
    return None


def _find_venue(scan: Scan) -> None:
    """A famous venue also gives the town, unless the user names one."""
    if venue := next(iter(scan.find("famous_venue", claimed=True)), None):
        if scan.sentence.claims[venue.start] != "near":
            _found(scan, "venue", (venue.start, venue.end))
        imply_famous_town(scan, venue, venue.meaning)
    elif run := _after_at(scan):
        _found(scan, "venue", run)


def _sight(scan: Scan) -> Run | None:
    """The sight in "Louvre tour". A famous one also gives the town, unless the user names one."""
    if not scan.find("<sightseeing> | <queue_jump>", claimed=True):
        return None
    for match in scan.find("sight", claimed=True):
        start, end = match.start, match.end
        if scan.sentence.claims[start] == "near":
            continue
        while scan.is_content(start - 1) and scan.sentence.is_capitalised(start - 1):
            start -= 1
        if name := match.value("famous_sight"):
            imply_famous_town(scan, Finding("place", end, end, None), name)
        return start, end
    return None


def _tour(scan: Scan) -> Run | None:
    """With no sight named, the tour itself is what is looked for: "walking tour", or any "tours"."""
    for tour in scan.find("sightseeing", claimed=True):
        if scan.word(tour.end - 1) in ("tour", "tours"):
            style = tour.part("tour_style")
            return style.start if style else tour.end - 1, tour.end
    return None


def _performer(scan: Scan) -> Run | None:
    """The unread words most like a name: capitalised, or else beside the word for the event."""
    sentence, cues = scan.sentence, scan.find("cue", claimed=True)
    scan.explained -= {at for at in scan.explained if sentence.word(at) in ("vs", "versus")}
    known = [each for each in scan.places if each.is_known]
    for finding in known if len(known) > 1 else ():
        is_billed = finding.cue in ("for", "destination") and any(each.cue == "inside" for each in known)
        if is_billed or (not finding.cue and any(0 <= cue.start - finding.end <= 1 for cue in cues)):
            finding.value = replace(finding.value, cue="")
            sentence.claim(finding.start, finding.end, None)  # "Hamilton tickets NYC"
    towns = [each for each in known if each.cue]
    stories = [clause for clause in scan.clauses if len(scan.clauses) > 1 and weight_of(scan, clause) < 0]
    told = {at for clause in stories for at in clause}
    runs = [run for run in scan.runs() if run[0] not in told or sentence.is_capitalised(run[0])]
    runs = [run for run in runs if not any(overlap(town, Finding("", *run, None)) for town in towns)]

    def likeness(run: Run) -> tuple[bool, bool]:
        is_beside = any(cue.start == run[1] or 0 <= run[0] - cue.end <= 2 for cue in cues)
        is_capitalised = sentence.is_capitalised(run[0]) or sentence.is_capitalised(run[1] - 1)
        return is_capitalised, is_beside or bool(scan.before("seeing", run[0]))

    start, end = max(runs, key=likeness, default=(0, 0))
    if start == end or (not any(likeness((start, end))) and (len(runs) > 1 or scan.all("keyword"))):
        return None
    while sentence.is_free(start - 1) and sentence.is_capitalised(start - 1) and scan.word(start - 1) != "i":
        start -= 1
    return start, end


def name_before_town(scan: Scan) -> Run | None:
    """The capitalised words of "the Pestana Vintage in Porto" or "book Dishoom London"."""
    sentence = scan.sentence
    for town in (each for each in scan.places if each.is_clear):
        start = end = town.start - (sentence.word(town.start - 1) == "in")
        while sentence.typed(start - 1, start)[:1].isupper() and not scan.is_filler(start - 1):
            start -= 1
        is_led = start == 0 or scan.before("the | at | for | book | does | into", start)
        if is_led and scan.has_content(start, end):
            return start, end
    return None

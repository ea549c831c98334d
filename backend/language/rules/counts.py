"""Finds how many of a thing are wanted. Most numbers beside goods are a size, a pack or part of a name."""

from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.sentence import Span


def find_counts(scan: Scan, *, is_one_thing: bool) -> list[Finding]:
    spans: list[Span] = [*scan.find("<how_many_of> | [a] couple of | half a dozen | a dozen")]
    spans += (match for match in scan.find("quantity") if _leads_a_plural(scan, match))
    for span in scan.tags.of("qty"):
        if _may_count(scan, span, is_one_thing) and not any(overlap(span, each) for each in spans):
            spans.append(span)
    return [
        Finding("product", span.start, span.end, count) for span in spans if (count := _number_in(scan, span))
    ]


def _leads_a_plural(scan: Scan, span: Span) -> bool:
    noun = scan.word(scan.run_from(span.end) - 1)
    is_first = not scan.has_content(scan.clause_of(span.start).start, span.start)
    return is_first and noun.endswith("s") and not noun.endswith("ss") and not scan.is_small(span.end)


def _may_count(scan: Scan, span: Span, is_one_thing: bool) -> bool:
    before = span.start - 1
    is_in_a_name = scan.is_content(before) and scan.is_content(span.end)
    if is_in_a_name and not scan.at("<buying> | add", before):
        return False
    if scan.at("~ | -", span.start) or scan.at("after_a_size", span.end):
        return False
    # "A table for 6" is one table, and "dividers with 8 tabs" one pack.
    is_led = scan.word(before) in ("for", "of", "with") and scan.has_content(before - 2, before)
    is_a_detail = is_led and (is_one_thing or not scan.is_content(span.end))
    return not is_a_detail and (span.start, scan.word(span.end)) != (0, "for")


def _number_in(scan: Scan, span: Span) -> int:
    """0 if there is no whole one. Of "2, make that 4", the last."""
    dozens = next(filter(None, (scan.at("dozens", at) for at in range(span.start, span.end))), None)
    numbers = [
        token.number for token in scan.sentence.tokens[span.start : span.end] if token.kind == "number"
    ]
    count = dozens.number if dozens else numbers[-1] if numbers else None
    return int(count) if count and count % 1 == 0 else 0

"""Converts untrusted text to plain text, and shortens it."""

import re

from selectolax.lexbor import LexborHTMLParser

# Not after an initial or a short abbreviation, as in "George W. Bush" and "St. Peter".
_SENTENCE_END = re.compile(
    r"(?<!\b\w)(?<!\b(?:St|Mt|Dr|Mr|No|Ft|Rd|vs|Rs|ca))(?<!\b(?:Ave|Mrs|min|stn))(?<!approx)([.!?][\"”)]?) (?=[^a-z])"
)
LONGEST_SENTENCE = 450


def sentences_of(text: str) -> list[str]:
    return _SENTENCE_END.sub("\\1\n", shortened(text, 3000)).splitlines()


def blurb(text: str, most: int = 240) -> str:
    """The first sentence, and as many more whole ones as fit."""
    said, *rest = sentences_of(text) or [""]
    for sentence in rest:
        if len(said) + len(sentence) >= most or sentence.endswith(":"):
            break
        said += f" {sentence}"
    said = shortened(said, LONGEST_SENTENCE)
    return f"{said.rstrip(':;,')}." if said and not re.search(r"[.!?…][\"”)]?$", said) else said


def shortened(text: str, most: int = 240) -> str:
    """On one line, and cut at a sentence's end where one is near enough."""
    line = "".join(c for c in " ".join(text[: most * 20].split()) if c.isprintable())
    if len(line) <= most:
        return line
    if (end := line.rfind(". ", most // 2, most + 1)) > 0:
        return line[: end + 1]
    space = line.rfind(" ", most // 2, most)
    return line[: space if space > 0 else most - 1].rstrip(",;: ") + "…"


def text_of(html: str) -> str:
    """A fragment's words. Each block ends as a sentence, and a list's items are parted by semicolons."""
    marked = re.sub(r"\s*</li>\s*(?=<li)", "; ", html)
    marked = re.sub(r"([^.:!?\s])?\s*</(?:p|li|h\d)>", lambda end: f"{end[1]}. " if end[1] else " ", marked)
    tree = LexborHTMLParser(marked)
    tree.strip_tags(["script", "style"])
    return re.sub(r"([.;:])[.;]", r"\1", " ".join(tree.text().split()))

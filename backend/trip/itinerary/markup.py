"""Markdown helpers that escape untrusted text, and make links only of checked addresses."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from backend.domain.address import UNSEEN, web_link

# The dollar is among them since Streamlit reads a pair as a formula.
_ACTIVE = re.compile(r"[\\`*_\[\]<>#|~$]|&(?=#?\w+;)|^[-+=]|!$|(?<=^\d)[.)](?!\S)|(?<=^\d\d)[.)](?!\S)")
_ENDS_A_LINK = re.compile(r"[()\[\]'*$]")
# Renderers link a bare address even when it is escaped, so an invisible joiner breaks it up.
_SELF_LINKING = re.compile(
    r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=\S)(?=@)|(?<=:)(?=[a-z_+-]+[:\[])", re.IGNORECASE
)


def plain(words: str, longest: int | None = None) -> str:
    """On one line, with no control characters, and cut at a sentence or word if it is too long."""
    words = " ".join(UNSEEN.sub(" ", words).split())
    if longest is None or len(words) <= longest:
        return words
    sentences, stop, _ = words[:longest].rpartition(". ")
    if len(sentences) > longest / 2:
        return sentences + stop.strip()
    return (words[:longest].rpartition(" ")[0] or words[: longest - 1]).rstrip(",;:") + "…"


def text(words: str, longest: int | None = None) -> str:
    return _ACTIVE.sub(r"\\\g<0>", _SELF_LINKING.sub("\u2060", plain(words, longest)))


def link(label: str, url: str | None) -> str:
    address = web_link(url)
    return (
        f"[{text(label)}]({_ENDS_A_LINK.sub(lambda sign: quote(sign[0]), address)})"
        if address
        else text(label)
    )


def picture(label: str, url: str) -> str:
    return f"!{link(label, url)}" if web_link(url) else text(label)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))


def blocks(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))

"""Converts Slack's markup to plain text for display, and to a sentence to search for."""

import re
from collections.abc import Mapping

TAG = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
# Slack escapes these three alone, so "&copy;" in a message is what its author typed.
ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
EMOJI = re.compile(r"(?<![\w:])(?::(?:[a-z][\w+-]*|[+-]1|100):)+(?!\w)")
EMPHASIS = re.compile(r"(?<!\w)([*_~])(?=\S)([^*_~\n]+)(?<=\S)\1(?!\w)")


def mentioned(markup: str) -> list[str]:
    """The ids of the people that it names."""
    return [target[1:] for target, label in TAG.findall(markup) if target.startswith("@") and not label]


def as_text(markup: str, names: Mapping[str, str]) -> str:
    """`names` are people's and channels', by id."""

    def spelt(tag: re.Match[str]) -> str:
        target, label = tag[1], tag[2]
        if target.startswith(("@", "#")):
            return target[0] + (label or names.get(target[1:], target[1:]))
        if target.startswith("!"):
            return label or f"@{target[1:].partition('^')[0]}"
        # A label can hide where a link goes, so the address is shown too.
        is_own = label in (target, re.sub(r"^(?:https?://|mailto:|tel:)", "", target))
        return f"{label} ({target})" if label and not is_own else label or target

    return _unescaped(TAG.sub(spelt, markup))


def as_query(markup: str) -> str:
    """Without mentions, emoji or emphasis. A link behind a label is only its label."""

    def spelt(tag: re.Match[str]) -> str:
        is_mention = tag[1].startswith(("@", "#", "!")) and not tag[1].startswith("!date")
        return " " if is_mention else tag[2] or tag[1]

    words = re.sub(r"(?m)^&gt;|`", " ", TAG.sub(spelt, markup))
    words = _unescaped(EMPHASIS.sub(r"\2", EMOJI.sub(" ", words)))
    return " ".join(words.split()).lstrip(",: ")


def _unescaped(text: str) -> str:
    return re.sub("|".join(ENTITIES), lambda found: ENTITIES[found[0]], text)

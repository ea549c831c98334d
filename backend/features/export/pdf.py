"""Markdown to PDF. Typst is handed the document as JSON, so no text in it can become Typst's own markup."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import typst
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from backend.domain.address import web_link
from backend.features.export.fonts import typefaces_for

TEMPLATE = Path(__file__).with_name("page.typ")
UNPRINTABLE = (
    "A code such as [U+0F40] stands for a character that no font on this machine has. To print it, install a font"
    " for its script, such as Noto, and restart Vouch. The other formats hold the text itself."
)
CACHED_COMPILES = 11
NARROW_COLUMN = 16
"""The most characters in a column that is never wrapped."""
TALL_CELL = 500
"""A row is kept on one page, unless its table has a cell of more characters than this."""
# The joiner only stops Markdown from linking an address, and Noto Sans has no ballot cross.
_OUR_MARKS = {0x2060: None, ord("✗"): "×"}
# After right-to-left words, a comma and a price would be drawn on their left, as a part of them.
_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_END_OF_RTL = re.compile(f"(?<=[{_RTL}])(?= ?[,.:;·][^{_RTL}]{{2}})")
# A long word has nowhere to wrap, and would run off its column. A rule in Typst for this takes five times the memory.
_LETTER = "[!-~\u00a1-\u02ff\u0370-\u052f\u1e00-\u1fff][\u0300-\u036f]*"
_LONG_IN_A_CELL, _LONG_IN_A_LINE = (re.compile(f"(?:{_LETTER}){{{length},}}") for length in (16, 45))


def typeset(markdown: str, footer: str) -> bytes:
    markdown = markdown.translate(_OUR_MARKS)
    faces = typefaces_for(markdown)
    if faces.missing:
        markdown += f"\n\n*{UNPRINTABLE}*"
    codes = {ord(character): f"[U+{ord(character):04X}]" for character in faces.missing}

    def printable(words: str) -> str:
        return _END_OF_RTL.sub("\u200e", words.translate(codes))

    tree = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown))
    title = _words_in(tree.children[0])
    document = {"title": title, "footer": footer, "fonts": faces.families, "body": _node(tree, printable)}
    compiler = typst.Compiler(TEMPLATE, font_paths=faces.fonts, sys_inputs={"document": json.dumps(document)})
    data = compiler.compile(format="pdf")
    assert isinstance(data, bytes)
    # Typst keeps a layout until it has compiled ten more documents, and has no call to drop it sooner.
    for _ in range(CACHED_COMPILES):
        typst.compile(b"", font_paths=faces.fonts, format="pdf")
    return data


def _node(
    node: SyntaxTreeNode, printable: Callable[[str], str], too_long: re.Pattern[str] = _LONG_IN_A_LINE
) -> dict[str, Any]:
    """In the shape that page.typ draws."""
    match node.type:
        case "text" | "code_inline":
            return {"type": "text", "text": too_long.sub(_breakable, printable(node.content))}
        case "softbreak" | "hardbreak":
            return {"type": "text", "text": " "}
        case "paragraph" if any(part.type == "image" for part in node.walk()):
            return {"type": "nothing", "children": []}  # it would need the network; its credit links to it
        case "table":
            rows = [row.children for part in node.children for row in part.children]
            cells = [[_node(cell, printable, _LONG_IN_A_CELL) for cell in row] for row in rows]
            shares = [*map(_share, zip(*rows, strict=True))]
            is_tall = any(len(_words_in(cell)) > TALL_CELL for row in rows for cell in row)
            return {"type": "table", "rows": cells, "shares": shares, "breakable": is_tall}
    children = [_node(child, printable, too_long) for child in node.children]
    drawn: dict[str, Any] = {"type": node.type, "children": children}
    if node.type == "heading":
        drawn["level"] = int(node.tag[1])
    if node.type == "link":
        drawn["url"] = web_link(str(node.attrs["href"]))
    return drawn


def _breakable(word: re.Match[str]) -> str:
    return "\u200b".join(re.findall(_LETTER, word[0]))


def _share(column: Sequence[SyntaxTreeNode]) -> float:
    """A column's share of the width that the narrow columns leave. It is 0 for a narrow column."""
    lengths = [len(_words_in(cell)) for cell in column]
    if max(lengths) <= NARROW_COLUMN:
        return 0
    return float(min(max(sum(lengths) / len(lengths), NARROW_COLUMN), 120) ** 0.7)


def _words_in(node: SyntaxTreeNode) -> str:
    return "".join(part.content for part in node.walk() if part.type == "text")

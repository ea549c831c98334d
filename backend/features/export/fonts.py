"""The fonts of a PDF: those in typefaces/, and the system's for whatever those lack."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import typst
import uharfbuzz

FOLDER = Path(__file__).with_name("typefaces")
FAMILIES = ("Noto Sans", "DejaVu Sans")
"""Those in FOLDER. The second adds arrows and other symbols, Arabic and Hebrew."""


@dataclass(frozen=True)
class Typefaces:
    fonts: typst.Fonts
    families: tuple[str, ...]
    """In the order in which to try them."""
    missing: frozenset[str]
    """The characters that none of them has."""


def typefaces_for(text: str) -> Typefaces:
    """The system's fonts are read only if they are needed, so most PDFs are the same on every machine."""
    # Joiners and the like steer the shaping, and have no glyph.
    shaping = {c for c in set(text) if unicodedata.name(c, "").startswith("VARIATION SELECTOR")}
    missing = {c for c in set(text) - shaping if unicodedata.category(c) != "Cf" and not c.isspace()}
    fonts = _fonts(with_system=False)
    families = list(FAMILIES)
    for font in fonts.fonts():
        missing -= _among(font, missing)
    if missing:
        fonts = _fonts(with_system=True)
        for font in sorted(fonts.fonts(), key=_preference):
            # A last-resort font claims every character, and draws a box for it.
            if missing and "lastresort" not in font.family.lower() and (found := _among(font, missing)):
                missing -= found
                families.append(font.family)
    return Typefaces(fonts, tuple(families), frozenset(missing))


@cache
def _fonts(with_system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=with_system, include_embedded_fonts=False, font_paths=[FOLDER])


def _preference(font: typst.FontInfo) -> tuple[bool, bool, str]:
    """Noto Sans first, then any sans-serif, to match the body text."""
    return not font.family.startswith("Noto Sans"), "Sans" not in font.family, font.family


def _among(font: typst.FontInfo, characters: Collection[str]) -> set[str]:
    if font.path is None:
        return set()
    glyphs = uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(font.path), font.index))
    return {character for character in characters if glyphs.get_nominal_glyph(ord(character))}

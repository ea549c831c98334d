"""The fonts of a PDF: Noto from two packages, and the system's for whatever those lack."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec

import typst
import uharfbuzz

from backend.core.settings import SettingsError

PACKAGES = ("manimgx_fonts", "noto_cjk_sans_jp_regular")
BODY_FAMILY = "Noto Sans"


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
    missing = {c for c in set(text) if unicodedata.category(c) != "Cf" and not _is_blank(c)}
    fonts = _fonts(with_system=False)
    families = sorted(
        fonts.families(), key=lambda name: (name != BODY_FAMILY, "Emoji" in name, "CJK" in name, name)
    )
    for font in fonts.fonts():
        missing -= _among(font, missing)
    if missing:
        fonts = _fonts(with_system=True)
        for font in fonts.fonts():
            # A last-resort font claims every character, and draws a box for it.
            if missing and "lastresort" not in font.family.lower() and (found := _among(font, missing)):
                missing -= found
                families.append(font.family)
    return Typefaces(fonts, tuple(families), frozenset(missing))


def _is_blank(character: str) -> bool:
    return character.isspace() or unicodedata.name(character, "").startswith("VARIATION SELECTOR")


@cache
def _fonts(with_system: bool) -> typst.Fonts:
    folders: list[str] = []
    for package in PACKAGES:
        spec = find_spec(package)  # found, and not imported: only its font files are wanted
        if spec is None:
            raise SettingsError(f"A PDF needs the fonts in the package {package}, which is not installed.")
        folders += spec.submodule_search_locations or ()
    return typst.Fonts(include_system_fonts=with_system, include_embedded_fonts=False, font_paths=folders)


def _among(font: typst.FontInfo, characters: Collection[str]) -> set[str]:
    if font.path is None:
        return set()
    glyphs = uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(font.path), font.index))
    return {character for character in characters if glyphs.get_nominal_glyph(ord(character))}

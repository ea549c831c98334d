"""The words that matching knows, loaded once from the files in data/."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import Any

from backend.domain.matching.text import stem

DATA = Path(__file__).parent / "data"
Phrase = tuple[str, ...]


class Role(Enum):
    WORD = auto()
    """Not in the vocabulary, so perhaps a name."""
    CODE = auto()
    NUMBER = auto()
    GENERATION = auto()
    MEASURE = auto()
    BRAND = auto()
    LINE = auto()
    VARIANT = auto()
    KIND = auto()
    FEATURE = auto()
    COLOUR = auto()
    AUDIENCE = auto()
    DESCRIPTION = auto()
    FILLER = auto()
    FOR = auto()
    WITH = auto()
    WITHOUT = auto()
    NOT = auto()
    BUNDLED = auto()
    SPARE = auto()
    COMMA = auto()
    STOP = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and roles are looked up in every loop.


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    accessory: bool
    family: frozenset[str]
    """Its own name, and those of the wider kinds that it belongs to."""
    near: frozenset[str]
    doubles: frozenset[str]
    has: frozenset[str]
    usually: frozenset[str]
    loosely: bool
    cased: bool
    sold_by_amount: bool

    def accepts(self, other: "Kind") -> bool:
        """Whether `other` satisfies a request for this kind."""
        return self.name in other.family or other.name in self.near

    def akin(self, other: "Kind") -> bool:
        return self.accepts(other) or other.accepts(self)

    def doubles_as(self, other: "Kind") -> bool:
        """Whether sellers use the two nouns together for one thing: "air fryer oven", "tote handbag"."""
        return other.name in self.doubles or bool(self.family & other.family)


@dataclass(frozen=True, slots=True)
class Line:
    brand: str
    kind: Kind | None
    variants: frozenset[str]
    editions: frozenset[str]
    everyday: bool


class Phrases:
    """Finds the longest known phrase that starts at a word."""

    def __init__(self, entries: Iterable[tuple[str, Role, str]]) -> None:
        self.meanings = {phrase_of(text): (role, meaning) for text, role, meaning in entries}
        self._longest: dict[str, int] = {}
        for first, *rest in self.meanings:
            self._longest[first] = max(self._longest.get(first, 0), len(rest) + 1)

    def at(self, stems: Phrase, start: int) -> tuple[int, Role, str] | None:
        """The phrase's length, role and meaning."""
        for length in range(min(self._longest.get(stems[start], 0), len(stems) - start), 0, -1):
            if found := self.meanings.get(stems[start : start + length]):
                return length, *found
        return None

    def within(self, stems: Phrase) -> list[str]:
        """The meanings of the phrases in a text, in order."""
        meanings, start = [], 0
        while start < len(stems):
            found = self.at(stems, start)
            if found:
                meanings.append(found[2])
            start += found[0] if found else 1
        return meanings


@dataclass(frozen=True, slots=True)
class Vocabulary:
    phrases: Phrases
    spellings: Phrases
    conditions: Phrases
    stand_ins: Phrases
    add_ons: Phrases
    catches: Phrases
    kinds: Mapping[str, Kind]
    signs: tuple[tuple[frozenset[str], Kind], ...]
    doubtful_nouns: Mapping[str, list[str]]
    lacks: Mapping[str, list[str]]
    lines: Mapping[str, Line]
    variants: frozenset[str]
    accessory_makers: frozenset[str]
    case_words: frozenset[str]
    suppliers: frozenset[str]
    opposites: Mapping[str, frozenset[str]]
    often_unsaid: frozenset[str]
    options: frozenset[str]
    never_implied: frozenset[str]
    not_slips: frozenset[str]
    standards: frozenset[str]
    roman: Mapping[str, str]
    ordinals: Mapping[str, str]
    generation: frozenset[str]


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def phrase_of(text: str) -> Phrase:
    return tuple(stem(word) for word in text.replace("-", " ").split())


@cache
def vocabulary() -> Vocabulary:
    words, brands, goods = load("words"), load("brands"), load("kinds")
    kinds = _kinds(goods)
    sets = [listed(group) for group in words["opposites"]]
    return Vocabulary(
        phrases=Phrases(_entries(words, brands, goods)),
        spellings=Phrases((short, Role.WORD, full) for short, full in words["spellings"].items()),
        conditions=Phrases([*_meaning(words["conditions"]), *_plain("used, refurbished", Role.WORD)]),
        stand_ins=Phrases(_meaning(words["stand_ins"])),
        add_ons=Phrases(_meaning(words["add_ons"])),
        catches=Phrases(_meaning(words["catches"])),
        kinds=kinds,
        signs=tuple(
            (frozenset(signs.split()), kinds[name])
            for name, row in goods["things"].items()
            for signs in listed(row.get("signs", ""))
        ),
        doubtful_nouns={noun: listed(signs) for noun, signs in goods["doubtful"].items()},
        lacks={caveat: listed(parts) for caveat, parts in words["lacks"].items()},
        lines={
            name: Line(
                brand=brand,
                kind=kinds[kind] if kind else None,
                variants=frozenset(listed(brands["variants"].get(name, ""))),
                editions=frozenset(listed(brands["editions"].get(name, ""))),
                everyday=name in listed(brands["everyday"]),
            )
            for brand, lines in brands["lines"].items()
            for name, kind in lines.items()
        },
        variants=frozenset(listed(words["variants"])),
        accessory_makers=frozenset(listed(brands["accessory_makers"])),
        case_words=frozenset(map(stem, listed(words["case_words"]))),
        suppliers=frozenset(listed(brands["suppliers"])),
        opposites={
            name: frozenset(other for group in sets if name in group for other in group) - {name}
            for names in sets
            for name in names
        },
        often_unsaid=frozenset(listed(words["often_unsaid"])),
        options=frozenset(listed(words["options"])),
        never_implied=frozenset(listed(words["never_implied"])),
        not_slips=frozenset(listed(words["not_slips"])),
        standards=frozenset(listed(words["standards"])),
        roman=words["roman"],
        ordinals=words["ordinals"],
        generation=frozenset(listed(words["generation"])),
    )


def _kinds(goods: dict[str, Any]) -> dict[str, Kind]:
    rows = goods["things"] | goods["accessories"]

    def family(name: str) -> list[str]:
        return [name, *family(rows[name]["is"])] if "is" in rows[name] else [name]

    def inherited(name: str, key: str) -> frozenset[str]:
        return frozenset(item for member in family(name) for item in listed(rows[member].get(key, "")))

    return {
        name: Kind(
            name=name,
            accessory=name in goods["accessories"],
            family=frozenset(family(name)),
            near=frozenset(listed(row.get("near", ""))),
            doubles=inherited(name, "doubles"),
            has=inherited(name, "has"),
            usually=inherited(name, "usually"),
            loosely=row.get("loosely", False),
            cased=any(rows[member].get("cased") for member in family(name)),
            sold_by_amount=any(rows[member].get("sold_by") for member in family(name)),
        )
        for name, row in rows.items()
    }


def _plain(text: str, role: Role) -> Iterator[tuple[str, Role, str]]:
    return ((phrase, role, phrase) for phrase in listed(text))


def _meaning(table: Mapping[str, str], role: Role = Role.WORD) -> Iterator[tuple[str, Role, str]]:
    return ((phrase, role, meaning) for meaning, phrases in table.items() for phrase in listed(phrases))


def _named(table: Mapping[str, str], role: Role) -> Iterator[tuple[str, Role, str]]:
    return _meaning({name: f"{name}, {others}" for name, others in table.items()}, role)


def _entries(
    words: dict[str, Any], brands: dict[str, Any], goods: dict[str, Any]
) -> Iterator[tuple[str, Role, str]]:
    """Where a phrase is listed twice, the later role wins."""
    for table in ("catches", "stand_ins"):
        yield from _plain(",".join(words[table].values()), Role.DESCRIPTION)
    yield from _named(words["conditions"], Role.FILLER)
    yield from _plain(words["descriptions"], Role.DESCRIPTION)
    yield from _plain(words["fillers"], Role.FILLER)
    yield from _plain(words["variants"], Role.VARIANT)
    yield from _plain(",".join(words["opposites"]), Role.FEATURE)
    yield from _named(words["features"], Role.FEATURE)
    yield from _named(words["colours"], Role.COLOUR)
    yield from _named(words["audiences"], Role.AUDIENCE)
    rows = goods["things"] | goods["accessories"]
    yield from _named({name: row.get("also", "") for name, row in rows.items()}, Role.KIND)
    yield from _plain(",".join([brands["makers"], brands["accessory_makers"], *brands["lines"]]), Role.BRAND)
    yield from _plain(",".join(name for lines in brands["lines"].values() for name in lines), Role.LINE)
    for role in (Role.FOR, Role.WITH, Role.WITHOUT, Role.NOT, Role.BUNDLED, Role.SPARE):
        yield from _plain(words[role.name.lower()], role)

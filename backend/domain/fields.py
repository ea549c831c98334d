"""How a request's fields are declared. The reader, the model's prompt, the edit form and the cache all work from this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel


@dataclass(frozen=True)
class Declared:
    """Goes in a field's `Annotated`, beside its type."""

    label: str
    words: str = ""
    """A pattern of `language/grammar.py` that states a value. Places, dates, times, people and money need none."""
    topic: str = ""
    """A pattern that names the field, as in "any airline" or "drop the budget"."""
    phrase: str = ""
    """Its value as a wish, with {} for the value. `words` must read it back."""
    merge: Literal["replace", "add"] = "replace"
    """What a new value does to a list."""
    opposite: str | None = None
    """The field that holds the values that the user rules out."""
    narrows: Literal["lower", "higher", "subset", "superset", "unsent"] | None = None
    """The change that asks for fewer of the same offers, so that those in hand still serve. `unsent`: any change."""
    keys_cache: bool = True
    bounds: tuple[float, float] | None = None
    unit: Literal["minutes", "km", "rating"] | None = None
    hint: str = ""
    """For a model, where the label does not say enough."""
    in_form: bool = True


class FieldInfo(NamedTuple):
    name: str
    declared: Declared
    default: object
    types: frozenset[object]
    """What its value, or each item of its list, may be."""
    choices: tuple[str, ...]
    is_list: bool


@cache
def declared_fields(shape: type[BaseModel]) -> Mapping[str, FieldInfo]:
    found = {}
    for name, field in shape.model_fields.items():
        for declared in (each for each in field.metadata if isinstance(each, Declared)):
            leaves = list(_leaves(field.annotation))
            choices = tuple(leaf for leaf in leaves if isinstance(leaf, str))
            default, is_list = (
                field.get_default(call_default_factory=True),
                get_origin(field.annotation) is tuple,
            )
            found[name] = FieldInfo(name, declared, default, frozenset(leaves), choices, is_list)
    return found


def _leaves(annotation: object) -> Iterator[object]:
    """The types, or the literal values, in an annotation."""
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        yield from annotation
    elif get_origin(annotation) is Literal or not get_args(annotation):
        yield from get_args(annotation) or [annotation]
    else:
        for part in get_args(annotation):
            yield from _leaves(part)

"""A pydantic model as the one JSON Schema dialect that every provider enforces."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from backend.providers.conversation import Json

MAX_DEPTH = 10  # Cerebras's, the lowest
KEYWORDS = frozenset({"type", "enum", "description", "properties", "items", "anyOf"})
FORMATS = frozenset({"date", "date-time", "time"})
BOUNDS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minItems", "maxItems", "minLength", "maxLength"),
)


class _Inexpressible(Exception):
    """An open object, a value of any type, or recursion."""


@dataclass(frozen=True)
class Shape:
    full: Json
    """As pydantic wrote it, less the titles."""
    strict: Json | None
    """References inlined, objects closed, every field required. None if that would change the meaning."""

    @classmethod
    def of(cls, model: type[BaseModel]) -> "Shape":
        full = _untitled(model.model_json_schema())
        try:
            strict = _strict(inlined(full), depth=0)
        except _Inexpressible:
            return cls(full, None)
        return cls(full, strict if strict.get("type") == "object" else None)


def inlined(schema: Json) -> Json:
    """`schema` with each reference replaced by its definition, or unchanged if it is recursive."""
    definitions = schema.get("$defs", {})

    def expand(node: Json, within: tuple[str, ...]) -> Json:
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2]
            if name in within or name not in definitions:
                raise _Inexpressible
            return expand(definitions[name] | _without(node, "$ref"), (*within, name))
        return _each_child(node, lambda child: expand(child, within))

    try:
        return expand(_without(schema, "$defs"), ())
    except _Inexpressible:
        return schema


def _strict(node: Json, depth: int) -> Json:
    kind = node.get("type")
    is_open = kind == "object" and ("properties" not in node or node.get("additionalProperties"))
    if is_open or depth > MAX_DEPTH or (kind == "array" and "items" not in node):
        raise _Inexpressible
    strict = {key: value for key, value in node.items() if key in KEYWORDS}
    if "const" in node:
        strict["enum"] = [node["const"]]
    if "oneOf" in node:
        strict["anyOf"] = node["oneOf"]
    if not strict.keys() & {"type", "enum", "anyOf"}:
        raise _Inexpressible
    if node.get("format") in FORMATS:
        strict["format"] = node["format"]
    # Bedrock refuses bounds. The model is told of them, and pydantic checks them afterwards.
    if bounds := ", ".join(f"{key} {node[key]}" for key in BOUNDS if key in node):
        strict["description"] = f"{node.get('description', '')} ({bounds})".lstrip()
    if kind == "object":
        strict |= {"required": list(node["properties"]), "additionalProperties": False}
    return _each_child(strict, lambda child: _strict(child, depth + (kind in ("object", "array"))))


def _untitled(node: Json) -> Json:
    return _each_child(_without(node, "title"), _untitled)


def _without(node: Json, keyword: str) -> Json:
    return {key: value for key, value in node.items() if key != keyword}


def _each_child(node: Json, change: Callable[[Json], Json]) -> Json:
    """Changes only the places that hold schemas, so a field named `title` is not taken for a keyword."""

    def visit(child: Any) -> Any:
        return change(child) if isinstance(child, dict) else child

    changed = dict(node)
    for key, value in node.items():
        if key in ("properties", "$defs"):
            changed[key] = {name: visit(child) for name, child in value.items()}
        elif key in ("anyOf", "oneOf", "allOf", "prefixItems"):
            changed[key] = [visit(child) for child in value]
        elif key in ("items", "additionalProperties"):
            changed[key] = visit(value)
    return changed

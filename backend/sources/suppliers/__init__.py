"""The suppliers with an API: each module here that ends in a `SOURCE`. See docs/development.md."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from backend.sources.source import Source


class Suppliers(Mapping[str, Source[Any]]):
    """By module name, which is a platform's `api`. Each is imported when it is first asked for."""

    def __getitem__(self, name: str) -> Source[Any]:
        if name not in _names(*__path__):
            raise KeyError(name)
        source: Source[Any] = import_module(f"{__name__}.{name}").SOURCE
        return source

    def __iter__(self) -> Iterator[str]:
        return iter(_names(*__path__))

    def __len__(self) -> int:
        return len(_names(*__path__))


@cache
def _names(*folders: str) -> tuple[str, ...]:
    files = (file for folder in folders for file in sorted(Path(folder).glob("*.py")))
    return tuple(file.stem for file in files if b"\nSOURCE = " in file.read_bytes())


SUPPLIERS = Suppliers()

"""When Python looks for garbage. What is loaded at the start lasts as long as the process, so it is never walked."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def settle() -> None:
    """For a process that has started, and will go on serving."""
    gc.freeze()
    gc.set_threshold(5000)  # often enough that a search reuses the memory of those before it

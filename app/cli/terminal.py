"""Removes control codes and bidirectional marks from untrusted text, since a terminal would act on them."""

import logging
import re

import typer

ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f]")
"""Every control and bidirectional character but the line feed."""


def inert(text: str) -> str:
    return ACTIVE.sub(" ", text)


def say(text: str, *, err: bool = False) -> None:
    typer.echo(inert(text), err=err)


def say_json(document: str) -> None:
    """Prints JSON with control and bidirectional characters escaped."""
    typer.echo(ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", document))


class InertLog(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return inert(super().format(record))

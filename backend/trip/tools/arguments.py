"""The kinds of argument that several tools take."""

import datetime as dt
from typing import Annotated

from pydantic import AfterValidator, Field


def _tidy(text: str) -> str:
    # A JSON escape can give half a character, which cannot be sent on.
    if tidy := " ".join(text.encode(errors="replace").decode().replace("\0", " ").split()):
        return tidy
    raise ValueError("it is blank")


def _sensible(day: dt.date) -> dt.date:
    if not 2000 <= day.year < 2200:
        raise ValueError("the year must be from 2000 to 2199")
    return day


Words = Annotated[str, Field(max_length=400), AfterValidator(_tidy)]
PlaceName = Annotated[Words, Field(description='Such as "Kyoto, Japan"')]
Day = Annotated[dt.date, AfterValidator(_sensible)]

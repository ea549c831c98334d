"""Decodes text files in the encodings that common editors use."""

import math
import re

from charset_normalizer import from_bytes

ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "latin_1"]
"""The first that fits is taken, since a short file holds too little for a guess. The last fits any bytes."""


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16 with its byte-order mark, or Windows-1252, with any line ends."""
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    text = str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding)))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def without_fences(text: str) -> str:
    """Blanks the ``` lines that come along when an example is copied from Markdown. Line numbers hold."""
    return re.sub(r"(?m)^```\w* *$", "", text)

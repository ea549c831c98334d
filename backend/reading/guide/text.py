"""Cuts other people's text to size."""


def shortened(text: str, most: int = 240) -> str:
    """On one line, and cut at a sentence's end where one is near enough."""
    line = "".join(c for c in " ".join(text[: most * 20].split()) if c.isprintable())
    if len(line) <= most:
        return line
    if (end := line.rfind(". ", most // 2, most + 1)) > 0:
        return line[: end + 1]
    space = line.rfind(" ", most // 2, most)
    return line[: space if space > 0 else most - 1].rstrip(",;: ") + "…"

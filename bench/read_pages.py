"""How long pages take to read, and whether the time grows in step with their size.

python bench/read_pages.py [SAVED_PAGE ...]
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from backend.pages.decoding import decode_page
from backend.pages.prices import Market
from backend.pages.reader import read_page

CARD = (
    '<li class="card"><a href="/p/{n}"><img src="/{n}.jpg" alt="Oak stool {n}"></a>'
    '<h3><a href="/p/{n}">Oak stool {n}</a></h3>'
    '<p><s>$60.00</s> <span class="price">${n}<sup>99</sup></span></p><p>4.5 out of 5 stars</p><p>Free delivery</p></li>'
)
DECLARED = '{{"@type":"Product","name":"Stool {n}","offers":{{"price":"{n}.99","priceCurrency":"USD"}}}}'


def repeated(template: str, count: int, joint: str = "") -> str:
    return joint.join(template.format(n=n + 1) for n in range(count))


# Each makes a page with this many of something.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "cards": (20_000, lambda n: f"<ul>{repeated(CARD, n)}</ul>"),
    "cards under a heading": (20_000, lambda n: "<h1>Stools</h1>" + repeated("<p>Stool {n} - ${n}</p>", n)),
    "unboxed items": (20_000, lambda n: repeated("<h2>Stool {n}</h2><p>${n}</p>", n)),
    "declared products": (
        20_000,
        lambda n: f'<script type="application/ld+json">[{repeated(DECLARED, n, ",")}]</script>',
    ),
    "table rows": (20_000, lambda n: "<table>" + repeated("<tr><td>Stool {n}<td>${n}", n)),
    "nested blocks": (200_000, lambda n: "<div>" * n + "<h1>Stool</h1>$45"),
    "nested prices": (20_000, lambda n: repeated('<div><a href="/{n}">Stool {n}</a> ${n}', n)),
    "unclosed formatting": (20_000, lambda n: repeated('<p><b id="{n}">x</p>', n)),
    "stray end tags": (100_000, lambda n: "<span>" * n + "</x>" * n),
    "attributes": (200_000, lambda n: f"<a {repeated('a{n}=1 ', n)}>Stool</a>"),
    "options": (100_000, lambda n: "<select>" + "<option>x" * n),
    "prices in one line": (50_000, lambda n: "<h1>Stool</h1><li>" + "$1 " * n),
    "characters of prose": (10_000_000, lambda n: "<h1>Stool</h1><p>$45</p><p>" + "oak and ash " * (n // 12)),
    "digits": (2_000_000, lambda n: "1," * (n // 2)),
    "broken JSON": (2_000_000, lambda n: '<script type="application/ld+json">' + '{"a\\' * (n // 4)),
}


def milliseconds(html: str, runs: int = 1) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        read_page(html, "https://shop.example/", Market())
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def main() -> None:
    print("Processor time, warm.")
    print(f"one card: {milliseconds(repeated(CARD, 1), 200):.1f} ms")
    print(f"48 cards: {milliseconds(repeated(CARD, 48), 20):.1f} ms")
    if files := sys.argv[1:]:
        times = [milliseconds(decode_page(Path(file).read_bytes()).html) for file in files]
        print(
            f"{len(files)} saved pages: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
        )
        return
    for name, (count, make) in SHAPES.items():
        quarter, whole = milliseconds(make(count // 4)), milliseconds(make(count))
        print(f"{count:,} {name}: {whole:.0f} ms, {whole / quarter:.1f} times a quarter of them", flush=True)


if __name__ == "__main__":
    main()

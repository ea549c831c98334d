"""Time product matching on invented titles: python bench/match_products.py"""

import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from backend.domain.matching.groups import group_products
from backend.domain.matching.judging import judge
from backend.domain.matching.pairs import Item, same_product

MAKERS = ("Voltra", "Nimbo", "Zephyr", "Torqa", "Vistra")
NOUNS = ("Laptop", "Smartphone", "Tablet", "Case for Tablet")
FORMS = (
    "{maker} {model} {variant} {noun}, {storage}GB, {colour} | Fast Charging, 2 Year Warranty",
    "{maker} {noun} {model} {variant} ({colour}, {storage} GB) with USB-C Cable and Travel Pouch",
)


def offers(count: int, seed: int) -> list[Item]:
    """Two wordings of each product, side by side. Another seed gives titles that no cache has seen."""
    chance = random.Random(seed)
    items: list[Item] = []
    while len(items) < count:
        product = {
            "maker": chance.choice(MAKERS),
            "model": f"{chance.choice('KQXZ')}{chance.choice('ABDN')}-{chance.randrange(100, 9999)}",
            "variant": chance.choice(("", "Pro", "Lite")),
            "noun": chance.choice(NOUNS),
            "storage": chance.choice((128, 256, 512)),
            "colour": chance.choice(("Black", "Blue", "Silver")),
        }
        items += [Item(title=form.format(**product)) for form in FORMS]
    return items


def timed(label: str, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    print(f"{label:36} {time.process_time() - start:6.3f} s of processor time")


def main() -> None:
    first, paired, many, judged = offers(2, 0), offers(2000, 1), offers(2000, 2), offers(1000, 3)
    timed("first call, loading the vocabulary", lambda: same_product(*first))
    timed("1,000 pairs of new titles", lambda: list(map(same_product, paired[::2], paired[1::2])))
    timed("grouping 2,000 new offers", lambda: group_products(many))
    for label in ("judging 1,000 new titles", "judging them again"):
        timed(label, lambda: [judge("Voltra laptop 256GB", item.title) for item in judged])


if __name__ == "__main__":
    main()

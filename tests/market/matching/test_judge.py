from pathlib import Path

import pytest

from backend.market.exclusion import Reason
from backend.market.matching import judge

SIGNS = {Reason.ACCESSORY: "A", Reason.WRONG_VARIANT: "V", Reason.WRONG_ITEM: "X"}


def cases():
    for line in (Path(__file__).parent / "judgements.txt").read_text(encoding="utf-8").splitlines():
        sign, _, text = line.partition(" ")
        if sign == "?":
            wanted = text
        elif sign not in ("", "#"):
            yield wanted, text, sign


def verdict(wanted, title):
    judgement = judge(wanted, title)
    if judgement.exclusion:
        return SIGNS[judgement.exclusion.reason]
    return "~" if judgement.unsure else "="


@pytest.mark.parametrize(("wanted", "title", "sign"), list(cases()))
def test_verdict(wanted, title, sign):
    assert verdict(wanted, title) in ("AVX" if sign == "!" else sign), judge(wanted, title)

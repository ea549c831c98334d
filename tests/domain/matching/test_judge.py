from pathlib import Path

import pytest

from backend.domain.exclusion import Reason
from backend.domain.matching.judging import judge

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


def test_the_detail_names_both_sizes():
    assert judge("Pixel 6 256GB", "Pixel 6 128GB").exclusion.detail == "128 GB, and you asked for 256 GB."


@pytest.mark.parametrize(
    ("title", "notes"),
    [
        ("Pixel 6", ("storage not stated",)),
        ("Pixel 6 128GB (Verizon)", ("carrier-locked",)),
        ("Pixel 6 128GB Unlocked, works with Verizon", ()),
        ("Pixel 6 128GB, no contract", ()),
        ("Pixel 6 128GB for parts, not working", ("for parts or not working",)),
        ("Pixel 6 128GB, cracked back, bad IMEI", ("for parts or not working",)),
    ],
)
def test_notes(title, notes):
    judgement = judge("Pixel 6 128GB", title)
    assert (judgement.exclusion, judgement.notes) == (None, notes)


@pytest.mark.parametrize("title", ["Pixel 6 128GB, deposit only", "Pixel 6 128GB lease to own"])
def test_a_first_payment_is_not_the_price(title):
    assert judge("Pixel 6 128GB", title).exclusion


def test_a_locked_phone_is_not_an_unlocked_one():
    assert verdict("unlocked Pixel 6", "Pixel 6 Carrier Locked") == "V"


@pytest.mark.parametrize("title", ["", "  ", "- | -"])
def test_no_title_is_no_match(title):
    assert verdict("kettle", title) == "X"


def test_a_pasted_title_matches_itself():
    titles = [title for _, title, sign in cases() if sign == "="]
    assert [title for title in titles if judge(title, title).exclusion] == []

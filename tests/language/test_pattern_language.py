import ast
import re
from pathlib import Path

import pytest

from backend.language import vocabulary
from backend.language.grammar import Grammar
from backend.language.sentence import Sentence


@pytest.fixture
def grammar(tmp_path):
    file = tmp_path / "grammar.toml"
    file.write_text(
        'order = "#1-9 {very} [big] <fruit> !juice"\nbroken = "(a | b"\n[fruit]\napple = "apple | apples"\n'
    )
    return Grammar(file)


def test_a_match_gives_its_span_number_and_meanings(grammar):
    [match] = grammar.find(
        "order", Sentence("I want Three very very big APPLES, not 12 apples or 2 apple juice")
    )
    assert (match.typed, match.number, match.value("fruit")) == ("Three very very big APPLES", 3, "apple")


def test_claimed_words_are_not_read_again(grammar):
    sentence = Sentence("2 apples")
    assert len(grammar.take("order", sentence)) == 1
    assert grammar.take("fruit", sentence) == []


def test_a_malformed_pattern_is_named(grammar):
    with pytest.raises(ValueError, match="lacks its"):
        grammar.compile()


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1,29,900", [129900]),
        ("two thousand five hundred", [2500]),
        ("five and nine", [5, 9]),
        ("5,2027", [5, 2027]),
    ],
)
def test_numbers(text, numbers):
    assert [token.number for token in Sentence(text).tokens if token.number] == numbers


def test_every_pattern_that_the_source_names_is_defined():
    """A pattern written inside a function is compiled only when that line runs."""
    calls = {"at", "before", "find", "take", "says", "match", "within"}
    for file in Path(vocabulary.__file__).parent.rglob("*.py"):
        for call in (
            each for each in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(each, ast.Call)
        ):
            for argument in call.args if getattr(call.func, "attr", "") in calls else ():
                if isinstance(pattern := getattr(argument, "value", None), str):
                    vocabulary.grammar().at(pattern, Sentence(""), 0)
                    assert not re.fullmatch(r"\w+_\w+", pattern) or vocabulary.grammar().rows(pattern), (
                        file,
                        pattern,
                    )

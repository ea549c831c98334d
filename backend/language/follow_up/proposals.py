"""Checks a model's rewording of a follow-up. It counts only as far as the user's own words support it."""

import re
from collections.abc import Mapping

from pydantic import BaseModel, Field
from rapidfuzz import fuzz

from backend.language.sentence import Sentence, Token

MOST_PHRASES = 5
_FREE = frozenset({"a", "an", "the", "only", "instead", "on", "in", "from", "to", "with", "and", "up", "for"})
# A word that the user did not write needs one of these beginnings among those that they did.
_SUPPORTED_BY: Mapping[str, str] = {
    "nonstop": "stop|layover|connect|chang|transfer|straight",
    "cheapest": "cheap|pric|cost|money|afford|expens|broke",
    "fastest": "fast|quick|hurry|slow|rush|speed",
    "refundable": "cancel|refund",
    "no": "no$|not$|never|avoid|hate|dislike|cant|wont|dont|sick|rid|without",
    "under": "budget|spend|afford|pay|most|max|ceiling|exceed|over|beyond",
    "adults": "us$|we$|people|grown|party|group|person",
    "later": "lat|after|postpon|delay",
    "earlier": "earl|soon|before|ahead",
    "after": "lat|until|till|finish|past",
    "before": "earl|by$|ahead",
    "refurbished": "refurb|renew|recondition",
    "used": "second|owned|preloved",
    "fine": "mind|ok|happy|open|accept",
}


class Rewording(BaseModel):
    phrases: list[str] = Field(description="Each change that the user asks for, in a standard form")


def borne_out(proposal: Rewording, text: str) -> tuple[list[str], set[str]]:
    """The phrases that the text supports, and the words in it that support them."""
    said, phrases, evidence = Sentence(text).tokens, [], set[str]()
    for phrase in proposal.phrases[:MOST_PHRASES]:
        proofs = [_proof(token, said) for token in Sentence(phrase).tokens if token.word not in _FREE]
        if proofs and all(proofs):
            phrases.append(phrase)
            evidence.update(filter(None, proofs))
    return phrases, evidence


def _proof(token: Token, said: list[Token]) -> str | None:
    for each in said:
        if token.number is not None or each.number is not None:
            is_same = token.number == each.number
        else:
            is_same = token.word == each.word or (
                len(token.word) > 4 and fuzz.ratio(token.word, each.word) >= 80
            )
        if is_same or (token.word in _SUPPORTED_BY and re.match(_SUPPORTED_BY[token.word], each.word)):
            return each.word
    return None

"""Checks a model's sentences about offers. A sentence that cannot be checked is dropped."""

import re
from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from backend.domain.categories import rules_for
from backend.domain.insights import short
from backend.domain.offer import Offer
from backend.domain.ranking import BADGES
from backend.domain.request import Goal
from backend.domain.result import Result
from backend.domain.words import span

OFFERS_SHOWN = 5
MOST_SENTENCES = 3
LONGEST_SENTENCE = 240
SLOT = re.compile(r"\{(\w+)\}")
# Figures and links come only through slots, so a model cannot write its own, in digits or in words.
FORBIDDEN = re.compile(
    r"[\d$€£₹¥%<>{}\[\]@\\]|://|\w\.[a-z]{2,}"
    r"|\b(two|three|four|five|six|seven|eight|nine|ten|\w+teen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
    r"|hundred|thousand|lakh|half|twice|double|percent|dollars?|euros?|pounds?|rupees?)\b",
    re.IGNORECASE,
)
# What no fact can bear out: a denial turns a checked claim round, and the rest change what a figure means.
UNCHECKABLE = re.compile(
    r"\b(no|not|non(?!-?stop)|none|never|neither|nor|cannot|without|lack\w*|\w+n['’]t"
    r"|per|each|apiece|(night|dai|week|month)ly|an? (night|day|week|month|person|head)|savings?|off|extra"
    r"|free (\w+ )?(delivery|shipping)|(?<!non-)stops?|layovers?|connections?|changes?"
    r"|most expensive|dearest|priciest|slow\w*|longe(r|st)|wors[te]|lowe(r|st)[- ]rat\w+)\b",
    re.IGNORECASE,
)
# A total that is passed off as a difference: "saves $499", "$499 less".
AS_A_DIFFERENCE = (
    r"(?i)\b(saves?( you)?|by|adds?|another)( just| only| about)? {total}"
    r"|{total} (less|more|cheaper|lower|higher|below|above|under|over)\b"
)
# Any other word with a capital is taken for a name.
OPENERS = re.compile(
    "A|All|Although|Among|As|At|Because|Both|But|By|Choose|Compared|Consider|For|Go|Here|However|If|In|It|Its|Of|On"
    "|Book|Buy|Costing|Get|Only|Otherwise|Pick|Priced|Rated|Since|Take|That|The|There|This|Though|To|Unless|When|While|With|You|Your"
)
BADGE_CLAIMS = {
    r"cheap|lowe(r|st)|least|less|best price|saves? (you )?money": BADGES[Goal.CHEAPEST],
    r"fast|quick|shorte(r|st)": BADGES[Goal.FASTEST],
    r"(best|better|top|highest|higher)[- ](rat|review)": BADGES[Goal.BEST_RATED],
    r"(best|better) value": BADGES[Goal.BEST_VALUE],
}
NONSTOP = r"non-?stop|direct"
DEARER = r"(cost|pay)\w* (\w+ ){0,2}more|more expensive|dearer|pricier|higher (price|total|cost)"
FEES = {"shipping": "deliver(y|ed)|shipping", "tax": "tax(es)?", "bags": "bags"}
FEE = rf"({'|'.join(FEES.values())})"
FEE_LIST = rf"{FEE}((,| and| or) {FEE})*"
LEFT_OUT = (
    rf"(before|plus|excluding|excludes|not including|does(n't| not) include) {FEE_LIST}"
    rf"|{FEE_LIST} (is|are)(n't| not) (included|known)"
)
# Words that claim nothing. Any other must be in the offer's facts, or part of a claim that is checked.
PLAIN_WORDS = """
a about all also alternative although among an and another any are as ask asked asking asks at available balance be
because best book booking both budget but buy by can care choice choose choosing come comes compared consider cost
costing costs could duration else especially fare find fit fits flexibility flight flights for found from get gets give
gives go good great guests has have here hotel however ideal if important in include included includes including
instead is it its journey just keep keeping like listed little looking main make makes making match matches matter
matters may meet meets might money need needs of offer offering offers on one only option options or other others
otherwise overall pay paying pick prefer price priced prices priority product provides rate rated rather rating reason
request requested result results right room s search seller sells should since slightly so sold solid stay still suit
suitable suited suits take takes taking than that the their them there these they this though time to total travel
trip unless value via want wanted wants what when which while who will willing with worth would you your
"""
PLAIN = frozenset(PLAIN_WORDS.split())


class Sentence(BaseModel):
    offer: str
    text: str


class Reasons(BaseModel):
    sentences: list[Sentence]


def fact_sheet(result: Result) -> dict[str, dict[str, str]]:
    """All that a model is told of the leading offers. Each fact's name is a slot that it may use."""
    rules = rules_for(result.request)
    return {
        offer.id: {
            name.lower().replace(" ", "_"): fact
            for name, fact in {
                "title": short(offer.title),
                "seller": short(offer.seller),
                "total": offer.total.written(result.request.country) if offer.total else "",
                "dates": span(offer.dates) if offer.dates else "",
                **rules.columns(offer),
                "badges": ", ".join(offer.badges),
                "unknown fees": ", ".join(offer.unknown),
                "catches": " ".join(caveat.text for caveat in offer.catches),
            }.items()
            if fact
        }
        for offer in result.offers[:OFFERS_SHOWN]
    }


def checked(sentences: Iterable[Sentence], result: Result) -> tuple[str, ...]:
    sheet = fact_sheet(result)
    kept = (
        _filled(sentence.text, offer, sheet[offer.id], result)
        for sentence in sentences
        if sentence.offer in sheet and (offer := result.offer(sentence.offer))
    )
    return tuple(dict.fromkeys(filter(None, kept)))[:MOST_SENTENCES]


def _filled(text: str, offer: Offer, facts: Mapping[str, str], result: Result) -> str | None:
    text = " ".join(text.split())
    slots = set(SLOT.findall(text))
    # The names of unknown fees stay in, for what is said of them to be checked.
    own_words = SLOT.sub(" ", text.replace("{unknown_fees}", facts.get("unknown_fees", "")))
    copied = (fact for name, fact in facts.items() if name != "unknown_fees")
    for fact in sorted(copied, key=len, reverse=True):  # a fact copied whole is as good as its slot
        own_words = re.sub(rf"(?<![\w.,]){re.escape(fact)}(?![\w]|[.,]\d)", " ", own_words)
    if not text or len(text) > LONGEST_SENTENCE or not slots <= facts.keys():
        return None
    if FORBIDDEN.search(own_words):
        return None
    if _has_unknown_name(own_words, facts, result) or not _claims_hold(own_words, offer, facts, result):
        return None
    sentence = SLOT.sub(lambda slot: facts[slot[1]], text)
    if "total" in facts and re.search(AS_A_DIFFERENCE.format(total=re.escape(facts["total"])), sentence):
        return None
    if offer.id == result.best or facts["title"] in sentence or facts["seller"] in sentence:
        return sentence
    return f"{facts['title']} ({facts['seller']}): {sentence}"


def _has_unknown_name(words: str, facts: Mapping[str, str], result: Result) -> bool:
    """Whether the text names another offer's seller, or any proper name that is not in this offer's facts."""
    known = " ".join(facts.values()).lower()
    others = {offer.seller.lower() for offer in result.offers + result.excluded} - {facts["seller"].lower()}
    if any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words.lower()) for name in others):
        return True
    names = [word for word in re.findall(r"\w+", words) if word[0].isupper() and not OPENERS.fullmatch(word)]
    return any(name.lower() not in re.findall(r"\w+", known) for name in names)


def _claims_hold(words: str, offer: Offer, facts: Mapping[str, str], result: Result) -> bool:
    known = " ".join(fact for name, fact in facts.items() if name not in ("catches", "unknown_fees")).lower()
    words = " ".join(words.lower().replace("’", "'").split())
    is_nonstop, is_dearer = facts.get("stops") == "nonstop", _is_dearer(offer, result)
    fees_left_out = " ".join(found[0] for found in re.finditer(LEFT_OUT, words))
    # These are set phrases, in which a word that is otherwise uncheckable is safe.
    phrases = {
        r"(no|without( an?| any)?|avoid\w*( an?| any)?) (stop|layover|connection)": is_nonstop,
        r"(one|a|a single) (stop|layover|connection)": facts.get("stops") == "1 stop",
        r"(a little|a bit|slightly) (extra|more(?! \w))": is_dearer,
        r"(don't|do not) mind|(in case|if|should) (your )?plans (may |might )?change|matters? (more|most)": True,
        LEFT_OUT: all(fee in offer.unknown for fee, said in FEES.items() if re.search(said, fees_left_out)),
    }
    claims = {
        DEARER: is_dearer,
        **{claim: badge in offer.badges for claim, badge in BADGE_CLAIMS.items()},
        **{said: fee != "bags" and fee not in offer.unknown for fee, said in FEES.items()},
        NONSTOP: is_nonstop,
        "fees|all-in": not offer.unknown,
        "refundable": "free cancellation" in known,
    }
    rest = _without_true(phrases, words)
    if rest is None or UNCHECKABLE.search(rest) or (rest := _without_true(claims, rest)) is None:
        return False
    return set(re.findall(r"\w+", rest)) <= PLAIN | set(re.findall(r"\w+", known))


def _without_true(claims: Mapping[str, bool], words: str) -> str | None:
    """The words with their true claims removed. None if any claim is false."""
    for claim, holds in claims.items():
        words, made = re.subn(rf"\b({claim})\w*", " ", words)
        if made and not holds:
            return None
    return words


def _is_dearer(offer: Offer, result: Result) -> bool:
    """Whether an offer costs more than the pick or, for the pick itself, more than any other."""
    others = result.offers if offer.id == result.best else result.offers[:1]
    return any(offer.total and other.total and offer.total.amount > other.total.amount for other in others)

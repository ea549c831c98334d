"""Edits a request for goods: "what about the 256GB?", "refurbished is fine", "not from eBay"."""

import re
from decimal import Decimal

from backend.domain.matching.measures import could_be_ram
from backend.domain.matching.spec import describe
from backend.domain.matching.text import as_typed
from backend.domain.matching.tokens import Token
from backend.domain.matching.vocabulary import Role
from backend.domain.matching.wanted import Wanted, read_wanted
from backend.domain.request import Condition, Goal, ProductRequest
from backend.domain.result import Result
from backend.language.follow_up.edit import Editor, take_asides
from backend.language.follow_up.money import settle_money, take_budget_changes
from backend.language.request.budget import read_budget
from backend.language.request.shopping import read_rating, read_shops, take_refused
from backend.language.request.vocabulary import words

PLACEHOLDER = "item, "
"""Put before a follow-up, since a refusal is read only after the name of a thing."""
_NUMBERS = (Role.CODE, Role.NUMBER, Role.GENERATION)
_REPLACED = (Role.COLOUR, Role.AUDIENCE, Role.BRAND)
_ADDED = (Role.FEATURE, Role.DESCRIPTION)
_MOST_RAM_GB = 64
_LONGEST_BOUND_WORDS = 8


def edit_goods(editor: Editor, earlier: Result) -> None:
    draft = editor.draft
    _take_sizes(editor)
    take_budget_changes(editor)
    editor.take_unlimited()
    for match in editor.take("comparative"):
        editor.put(goal=Goal(match.meaning))
    settle_money(editor, read_budget(draft, for_goods=True))
    stated = "new" if editor.take("not_second_hand") else draft.meaning("condition")
    is_allowing = bool(editor.take("fine"))
    if stated:
        editor.put(condition=Condition.ANY if is_allowing and stated != "new" else Condition(stated))
    if rating := read_rating(draft):
        editor.put(min_rating=rating)
    for wish in draft.take("delivery"):
        draft.cannot_check(wish.typed)
    _settle_shops(editor, earlier, is_allowing)
    for goal in editor.find("goal"):
        if goal.meaning != "fastest":
            goal.claim("goal")
            editor.put(goal=Goal.BEST_RATED if goal.meaning == "best" else Goal(goal.meaning))
    draft.sentence.claim(0, 2, "edit")  # the placeholder
    take_asides(editor)
    _settle_name(editor)


def named(request: ProductRequest, product: str) -> ProductRequest:
    spec = describe(product)
    return request.but(product=product, model=spec.model, size=spec.size)


def is_a_product(wanted: Wanted) -> bool:
    """Whether words name a thing by themselves, as "256GB" and "Sony" do not."""
    roles = {token.role for token in wanted.listing.tokens}
    return bool(roles & {Role.LINE, Role.KIND}) or bool(wanted.brand and wanted.name)


def _take_sizes(editor: Editor) -> None:
    """A size that is a bound, or replaces one. It comes first, or "no bigger than" would be read as a refusal."""
    sentence, request = editor.draft.sentence, editor.request
    assert isinstance(request, ProductRequest)
    old, whole = read_wanted(request.product), read_wanted(sentence.text.removeprefix(PLACEHOLDER))
    if not (whole.bounds or old.bounds) or not whole.listing.measures or is_a_product(whole):
        return
    sizes, start = [], 2  # past the placeholder
    while start < len(sentence):
        ends = range(min(start + _LONGEST_BOUND_WORDS, len(sentence)), start, -1)
        phrases = ((end, read_wanted(sentence.typed(start, end))) for end in ends)
        end, said = next(((end, said) for end, said in phrases if _is_only_sizes(said)), (start + 1, None))
        if said:
            sentence.claim(start, end, "edit")
            sizes += [(size, said.worded(size)) for size in said.listing.measures]
        start = end
    has_ram = any(size.dimension == "ram" for size in old.listing.measures)
    replaced = {"ram" if has_ram and could_be_ram(size) else size.dimension for size, _ in sizes}
    kept = [old.worded(size) for size in old.listing.measures if size.dimension not in replaced]
    if sizes:
        editor.request = named(request, ", ".join((old.unsized, *kept, *(worded for _, worded in sizes))))
        editor.stated.add("product")


def _is_only_sizes(said: Wanted) -> bool:
    others = (t for t in said.listing.tokens if t.role not in (Role.MEASURE, Role.COMMA) and t.text != "ram")
    return bool(said.listing.measures) and not any(others) and said.listing.text[-1] not in "$€£₹"


def _settle_shops(editor: Editor, earlier: Result, is_allowing: bool) -> None:
    draft, product = editor.draft, editor.get("product")
    sellers = {offer.seller for offer in (*earlier.offers, *earlier.excluded)}
    # "Samsung" may be a seller too, but is meant as a maker.
    wanted, refused = editor.take_names({name: name for name in sellers if not read_wanted(name).brand})
    wanted += read_shops(draft)
    against = take_refused(draft)
    wanted += [match.parts("shop")[0].typed for match in editor.take("site")]
    refused += [*against.shops, *against.shops_or_makers]
    editor.choose("sellers", "avoided_sellers", wanted, refused, is_allowing)
    if avoided := against.words_against(draft, product):
        editor.put(avoided=tuple(dict.fromkeys((*editor.get("avoided"), *avoided))))


def _settle_name(editor: Editor) -> None:
    sentence, request = editor.draft.sentence, editor.request
    left = [
        at
        for at, token in enumerate(sentence.tokens)
        if sentence.is_free(at)
        and (token.glued or token.word not in words().filler or token.word == "plus")
        and (token.kind != "mark" or token.word == "inch")
    ]
    if not left or not isinstance(request, ProductRequest):
        return
    pieces = ((" " if not sentence.tokens[at].glued else "") + sentence.typed(at, at + 1) for at in left)
    is_whole = all(map(sentence.is_free, range(left[0], left[-1])))
    said = sentence.typed(left[0], left[-1] + 1) if is_whole else "".join(pieces).strip()
    said = _with_unit(said, request)
    if said.isdecimal() and len(said) < 13 and not _is_like_model(said, request.product):
        if request.budget:  # "make it 700"
            sentence.claim(left[0], left[0] + 1, "edit")
            editor.put(budget=request.budget.but(amount=Decimal(said)))
    elif product := _renamed(request.product, said):
        sentence.claim(left[0], left[-1] + 1, "edit")
        editor.request = named(request, product)
        editor.stated.add("product")


def _with_unit(said: str, request: ProductRequest) -> str:
    """ "The 256" and "256 gigs" are capacities."""
    wanted = read_wanted(request.product)
    has_storage = wanted.listing.has_storage or (
        wanted.kind and wanted.kind.name in ("phone", "tablet", "laptop")
    )
    if has_storage and said in ("64", "128", "256", "512"):
        return f"{said}GB"
    return re.sub(r"(?<=\d) ?gigs?\b", "GB", said, flags=re.IGNORECASE)


def _is_like_model(number: str, product: str) -> bool:
    """16 may follow an iPhone 15, and 10 a Pixel 9, but 700 neither."""
    models = [token.text for token in read_wanted(product).listing.tokens if token.role is Role.NUMBER]
    return any(model.isdigit() and int(model) / 2 <= int(number) <= int(model) * 2 for model in models)


def _renamed(product: str, said: str) -> str | None:
    """None if `said` is neither a product nor a kind of one."""
    old, new = read_wanted(product), read_wanted(said)
    if new.kind and new.kind.accessory and not (new.brand or new.name) and old.has_model:
        return f"{product} {said}"  # "what about a case for it"
    if is_a_product(new):
        lines = new.listing.meanings(Role.LINE)
        is_sibling = lines and lines == old.listing.meanings(Role.LINE)
        # "iPhone 16 instead" keeps the capacity and the colour.
        kept = [
            as_typed(token.text, product)
            for token in (old.listing.tokens if is_sibling and not new.fits_something else ())
            if token.role in (Role.MEASURE, Role.COLOUR) and not new.listing.meanings(token.role)
        ]
        return " ".join((said, *kept))
    tokens = [t for t in new.listing.tokens if t.role not in (Role.FILLER, Role.WITH, Role.FOR, Role.COMMA)]
    known = (Role.MEASURE, Role.VARIANT, *_NUMBERS, *_REPLACED, *_ADDED)
    if not tokens or any(token.role not in known for token in tokens):
        return None
    if any(token.role in _NUMBERS for token in tokens) and not old.has_model:
        return None
    if new.brand and old.has_model and old.kind and new.brand != old.brand:
        product = old.kind.name  # one maker's model is not another's
    # The II of "Z7 II" follows the model, and does not replace it.
    following = [token for token in tokens if token.role in _NUMBERS][1:]
    following = [token for token in tokens if token.role is Role.VARIANT or token in following]
    for token in tokens:
        if token not in following:
            product = _with(product, token, as_typed(token.text, said), new)
    if variants := [as_typed(token.text, said) for token in following]:
        product = _with_variant(product, " ".join(variants))
    return " ".join(product.split())


def _with(product: str, token: Token, typed: str, said: Wanted) -> str:
    have = read_wanted(product).listing
    if token.role is Role.MEASURE:
        kinds, held = _dimensions(said), _dimensions(read_wanted(product))
        kind, size = kinds[token], token.measures[0].value
        kind = "ram" if kind == "storage" and size <= _MOST_RAM_GB and "ram" in held.values() else kind
        same = [each for each, dimension in held.items() if dimension == kind]
        return (
            _swapped(product, same[-1], typed)
            if same
            else f"{product} {typed}{' RAM' if kind == 'ram' else ''}"
        )
    roles = _NUMBERS if token.role in _NUMBERS else (token.role,) if token.role in _REPLACED else ()
    if same := [each for each in have.tokens if each.role in roles]:
        # "XM4" is the end of "WH-1000XM5".
        letters = re.match(r"[a-z]+", token.text)
        start = same[0].text.find(letters[0]) if letters else 0
        return _swapped(
            product, same[0], as_typed(same[0].text[:start], product) + typed if start > 0 else typed
        )
    if token.meaning in have.meanings(token.role):
        return product
    return f"{typed} {product}" if token.role is Role.BRAND else f"{product} {typed}"


def _dimensions(wanted: Wanted) -> dict[Token, str]:
    tokens = [token for token in wanted.listing.tokens for _ in token.measures]
    return {token: size.dimension for token, size in zip(tokens, wanted.listing.measures, strict=False)}


def _with_variant(product: str, variant: str) -> str:
    tokens = read_wanted(product).listing.tokens
    if old := [token for token in tokens if token.role is Role.VARIANT]:
        for token in old[1:]:
            product = _swapped(product, token, "")
        return _swapped(product, old[0], variant)
    if model := [token for token in tokens if token.role in (Role.LINE, *_NUMBERS)]:
        return _swapped(product, model[-1], f"{as_typed(model[-1].text, product)} {variant}")
    return f"{product} {variant}"


def _swapped(product: str, token: Token, typed: str) -> str:
    spelt = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+", token.text)))
    # An inch may have been written as a mark.
    spelt = spelt.replace("inch", '(?:inch(?:es)?|in|")')
    swapped, count = re.subn(rf"(?<!\d){spelt}(?!\w)", lambda _: typed, product, count=1, flags=re.IGNORECASE)
    return swapped if count else f"{product} {typed}"

"""The platforms that Vouch knows: its own list, and the user's."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import yaml
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from backend.core.handed_page import HandedPage
from backend.core.settings import Settings, SettingsError, complaint, is_loopback, lowered, split_commas
from backend.core.textfile import decode_text, without_fences
from backend.domain.address import is_on_site
from backend.domain.categories.sellers import named_shops
from backend.domain.codes import country_code, currency_code
from backend.domain.listing import Tier
from backend.domain.request import BaseRequest, Category, FlightRequest, ProductRequest
from backend.domain.value import Value
from backend.pages.prices import Market
from backend.sources.links import check_template, fill

BUILT_IN = Path(__file__).with_name("platforms.yaml")
SHOP_TIERS = (Tier.PAGE, Tier.TAVILY, Tier.BROWSER)
TierName = Annotated[Tier, BeforeValidator(lowered)]
Country = Annotated[str, AfterValidator(country_code)]
Template = Annotated[str, AfterValidator(check_template)]


class RateLimit(Value):
    calls: int
    seconds: int


def _rate_limit(written: object) -> object:
    if not isinstance(written, str):
        return written
    if not (found := re.fullmatch(r"([1-9]\d{0,2}) ?/ ?([1-9]\d{0,4})", written.strip())):
        raise ValueError("write searches/seconds, such as 10/60")
    return RateLimit(calls=int(found[1]), seconds=int(found[2]))


class Platform(Value):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    id: Annotated[str, BeforeValidator(lowered), Field(pattern=r"^[a-z0-9][a-z0-9_.-]*$")]
    name: Annotated[str, Field(min_length=1)]
    category: Annotated[
        tuple[Annotated[Category, BeforeValidator(lowered)], ...], BeforeValidator(split_commas)
    ]
    country: Country | None = None
    currency: Annotated[str, AfterValidator(currency_code)] | None = None
    markets: Annotated[tuple[Country, ...], BeforeValidator(split_commas)] = ()
    """The countries that it serves; none means all."""
    search_url: Template | None = None
    return_url: Template | None = None
    """Used in place of `search_url` for a journey with a way back."""
    api: str | None = None
    """The supplier behind its API tier."""
    tiers: Annotated[tuple[TierName, ...], BeforeValidator(split_commas)] = SHOP_TIERS
    """In the order tried, after the cache. With none, the entry is only a link."""
    opt_in: str | None = None
    """Why it is off until named in VOUCH_ENABLE or VOUCH_PLATFORMS. `chosen` clears it once it is on."""
    credit: str | None = None
    commission: str | None = None
    """A sentence on who may earn from its offers' links."""
    rate_limit: Annotated[RateLimit | None, BeforeValidator(_rate_limit)] = None
    """Beyond it, its API is skipped."""
    multi_city: bool = False
    """Its API prices several legs as one ticket."""
    for_named_shops: bool = False
    """It is asked only as a shop that a request names by its address, whose id and name it then takes."""
    is_own: bool = False
    """The user added it, so it is first in line for a slot."""
    is_handed: bool = False
    """It stands for one page that the user handed over."""

    @model_validator(mode="after")
    def _reachable(self) -> "Platform":
        if (Tier.API in self.tiers) != (self.api is not None):
            raise ValueError("`api` and the api tier go together")
        if Tier.CACHE in self.tiers:
            raise ValueError("the cache always comes first, and is not listed in `tiers`")
        if not self.search_url and self.tiers != (Tier.API,):
            raise ValueError("`search_url` is missing")
        return self

    @property
    def market(self) -> Market:
        return Market(country=self.country, currency=self.currency)

    @property
    def host(self) -> str:
        return urlsplit(self.search_url or "").hostname or ""

    @property
    def site(self) -> str:
        """Identifies the shop that its pages come from. On loopback, one server may host many shops, a folder each."""
        parts = urlsplit(self.search_url or "")
        folder = parts.path.rpartition("/")[0] if is_loopback(self.host) else ""
        return parts.netloc + folder or self.id

    @property
    def home(self) -> str | None:
        """What to show where the request cannot fill its link."""
        parts = urlsplit(self.search_url or "")
        return f"{parts.scheme}://{parts.netloc}/" if parts.netloc else None

    @property
    def disclosure(self) -> str | None:
        return self.commission and f"{self.commission} Vouch earns nothing."

    def serves(self, request: BaseRequest) -> bool:
        """Whether it serves the market: the user's country for goods and fares, and otherwise where the thing is."""
        there = {place.country for place in (request.origin, request.destination) if place and place.country}
        if isinstance(request, FlightRequest) and request.legs and not self.multi_city:
            return False
        if request.category in ("flight", "hotel") or not there:
            there.add(request.country)
        return request.category in self.category and any(map(self.sells_in, there))

    def sells_in(self, country: str) -> bool:
        return not self.markets or country in self.markets

    def template(self, request: BaseRequest) -> str | None:
        return self.return_url if request.end_date and self.return_url else self.search_url

    def link(self, request: BaseRequest, reworded: bool = False) -> str | None:
        template = None if isinstance(request, FlightRequest) and request.legs else self.template(request)
        return fill(template, request, reworded) if template else None

    def owns(self, url: str) -> bool:
        """Whether `url` is on this platform's own site, and not on a look-alike."""
        return is_on_site(urlsplit(url).hostname or "", self.host)


def platforms_for(request: BaseRequest, known: Sequence[Platform]) -> list[Platform]:
    """Those that serve a request, with one for each shop that it names by an address which none of them has."""
    serving = [platform for platform in known if platform.serves(request)]
    listed, hosts = [platform for platform in serving if not platform.for_named_shops], named_shops(request)
    if not hosts:
        return listed
    pattern = next((platform for platform in serving if platform.for_named_shops), None)
    shops = []
    for host in hosts:
        home = f"https://{host}/"
        if owners := [p for p in known if p.owns(home) and "product" in p.category and not p.for_named_shops]:
            shops += owners
        elif pattern:
            shops.append(pattern.but(id=host, name=host, search_url=home, is_own=True))
    # Another shop's own pages cannot have these shops' offers, but a source of many sellers can.
    is_only_there = isinstance(request, ProductRequest) and len(hosts) == len(request.sellers)
    others = [platform for platform in listed if not (is_only_there and platform.tiers != (Tier.API,))]
    return list({platform.id: platform for platform in (*shops, *others)}.values())


def for_page(platform_id: str, page: HandedPage, known: Sequence[Platform]) -> Platform:
    """A platform that is one handed page. If the page is from a known shop, its numbers read as that shop's."""
    shop = next((platform for platform in known if platform.owns(page.url or "")), None)
    return Platform.model_construct(
        id=platform_id,
        name=page.label,
        category=(),
        country=shop.country if shop else None,
        currency=shop.currency if shop else None,
        tiers=(),
        is_handed=True,
    )


def own_platforms(settings: Settings, suppliers: Collection[str]) -> tuple[Platform, ...]:
    path = settings.vouch_platforms_file
    return tuple(platform.but(is_own=True) for platform in read_platforms(path, suppliers)) if path else ()


def chosen(platforms: Sequence[Platform], settings: Settings) -> tuple[Platform, ...]:
    """The platforms that the settings enable. An earlier entry hides a later one of the same id."""
    by_id = {platform.id: platform for platform in reversed(platforms)}
    for setting, names in (
        ("VOUCH_PLATFORMS", settings.vouch_platforms),
        ("VOUCH_ENABLE", settings.vouch_enable),
    ):
        if unknown := next((name for name in names if name not in by_id), None):
            raise SettingsError(f"{setting}: there is no platform {unknown!r}{_perhaps(unknown, by_id)}")
    if settings.vouch_platforms:
        return tuple(
            by_id[name].but(markets=(), opt_in=None) for name in dict.fromkeys(settings.vouch_platforms)
        )
    return tuple(
        platform.but(opt_in=None) if platform.id in settings.vouch_enable else platform
        for platform in platforms
        if by_id[platform.id] is platform
    )


def read_platforms(path: Path, suppliers: Collection[str]) -> tuple[Platform, ...]:
    try:
        return _parsed(path.read_bytes(), path, frozenset(suppliers))
    except OSError as error:
        raise SettingsError(f"VOUCH_PLATFORMS_FILE: {path} cannot be read: {error.strerror}") from None


@lru_cache(maxsize=8)
def _parsed(saved: bytes, path: Path, suppliers: frozenset[str]) -> tuple[Platform, ...]:
    def mistake(line: int, what: str) -> SettingsError:
        return SettingsError(f"{path}, line {line + 1}: {what}")

    text = without_fences(decode_text(saved)).replace("\xa0", " ").expandtabs(2)
    try:
        # Nodes keep their lines, and leave each value as text: Norway's NO is not false.
        root = yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        raise mistake(
            error.problem_mark.line if error.problem_mark else 0, f"not YAML: {error.problem}"
        ) from None
    except yaml.YAMLError:
        raise mistake(0, "not a text file") from None
    entries = _fields(root).get("platforms") if isinstance(root, yaml.MappingNode) else root
    if not isinstance(entries, yaml.SequenceNode):
        raise mistake(0, "expected `platforms:`, then an entry for each that starts with `- id:`")
    platforms: dict[str, Platform] = {}
    for entry in entries.value:
        if not isinstance(entry, yaml.MappingNode):
            raise mistake(entry.start_mark.line, "an entry needs `id`, `name`, `category` and `search_url`")
        fields = _fields(entry)
        if len(fields) < len(entry.value):
            raise mistake(
                entry.start_mark.line, "this entry gives a field twice; does the next one lack its `-`?"
            )
        try:
            platform = Platform.model_validate(
                {name: _plain(node) for name, node in fields.items() if node.value != ""}
            )
        except ValidationError as error:
            field, what = _explained(error)
            raise mistake(fields.get(field, entry).start_mark.line, what) from None
        if platform.id in platforms:
            raise mistake(entry.start_mark.line, f"the id {platform.id!r} is used twice")
        if platform.api and platform.api not in suppliers:
            raise mistake(fields["api"].start_mark.line, f"there is no supplier {platform.api!r}")
        platforms[platform.id] = platform
    return tuple(platforms.values())


def _fields(node: yaml.MappingNode) -> dict[str, yaml.Node]:
    return {
        str(key.value).strip().lower().replace("-", "_").replace(" ", "_"): value for key, value in node.value
    }


def _plain(node: yaml.Node) -> object:
    if isinstance(node, yaml.SequenceNode):
        return [item.value for item in node.value]
    return node.value.strip("“”‘’") if isinstance(node.value, str) else node.value


def _explained(error: ValidationError) -> tuple[str, str]:
    # A misspelt field is also a missing one, and the misspelling is the cause.
    problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    field = str(problem["loc"][0]) if problem["loc"] else ""
    by_kind = {
        "extra_forbidden": f"`{field}` is not a field{_perhaps(field, Platform.model_fields)}",
        "missing": f"`{field}` is missing",
        "string_pattern_mismatch": "`id` takes letters, digits and underscores, with no spaces",
    }
    message = complaint(problem["msg"])
    if problem["type"] in ("literal_error", "enum"):
        message += f", not {problem['input']!r}"
    return field, by_kind.get(problem["type"], f"`{field}`: {message}" if field else message)


def _perhaps(name: str, known: Collection[str]) -> str:
    return "".join(f"; did you mean {close}?" for close in get_close_matches(name, known, n=1))

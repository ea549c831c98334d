import re
from datetime import UTC, datetime

import pytest

from backend.core.settings import Settings, SettingsError
from backend.domain.categories import RULES
from backend.domain.request import Buyer
from backend.language.reader import read_request
from backend.sources.catalogue import BUILT_IN, chosen, read_platforms
from backend.sources.suppliers import SUPPLIERS
from tests.support import ROOT
from tests.support.replies import row, shopping
from tests.support.world import PHONE, outcomes

PLATFORMS = {platform.id: platform for platform in read_platforms(BUILT_IN, SUPPLIERS)}
SAMPLES = {
    "flight": [
        "flight Delhi to Dubai 11 June",
        "flight Delhi to Dubai 11 June back 18 June in business for 2",
    ],
    "hotel": ["hotel in São Paulo 11-14 June for 2"],
    "product": ["salt & pepper mill"],
    "train": ["train from Delhi to Mumbai on 11 June"],
    "bus": ["bus from Pune to Goa on 11 June"],
    "ferry": ["ferry from Split to Hvar on 11 June"],
    "event": ["concerts in Austin"],
    "restaurant": ["thai restaurant in Austin", "restaurant in Austin on 11 June at 8 pm for 2"],
    "car": ["rental car in Porto 11-14 June"],
}
SHOP = """platforms:
  - id: corner_shop
    name: Bäcker's Corner
    category: product
    country: NO
    currency: NOK
    search_url: https://shop.example/search?q={query}
"""


def request(text):
    return read_request(text, Buyer(), datetime(2027, 6, 1, tzinfo=UTC)).request


def test_every_link_fills_for_a_request_of_its_category():
    for platform in PLATFORMS.values():
        for text in SAMPLES[platform.category[0]]:
            assert re.fullmatch(r"https://[^\s{}]+", platform.link(request(text)) or ""), (platform.id, text)


@pytest.mark.parametrize("country", ["IN", "US", "GB", "DE", "FR"])
def test_each_market_has_something_to_ask_in_every_category(country):
    serving = [p for p in PLATFORMS.values() if p.tiers and country in (p.markets or [country])]

    by_sea = set() if country in ("IN", "US") else {"ferry"}  # Ferryhopper's lines are Europe's

    assert {category for platform in serving for category in platform.category} == set(RULES) - {
        "ferry",
        "journey",
        "compare",
        "basket",
    } | by_sea


def test_the_manual_lists_every_platform_and_each_reason_for_being_off():
    manual = (ROOT / "docs/platforms.md").read_text(encoding="utf-8")

    assert len(PLATFORMS) >= 40
    assert [name for name in PLATFORMS if f"`{name}`" not in manual] == []
    assert [p.id for p in PLATFORMS.values() if p.opt_in and p.opt_in not in manual] == []


@pytest.mark.parametrize(
    ("platform", "text", "part"),
    [
        (
            "makemytrip",
            SAMPLES["flight"][1],
            "DEL-DXB-11%2F06%2F2027_DXB-DEL-18%2F06%2F2027&tripType=R&paxType=A-2",
        ),
        ("makemytrip", SAMPLES["flight"][1], "intl=true&cabinClass=B"),
        ("ixigo", SAMPLES["flight"][0], "date=11062027&adults=1"),
        ("ixigo", SAMPLES["flight"][1], "date=11062027&returnDate=18062027&adults=2"),
        ("skyscanner", SAMPLES["flight"][1], "/del/dxb/270611/270618/"),
        ("amazon_in", SAMPLES["product"][0], "k=salt%20%26%20pepper%20mill"),
        ("redbus", SAMPLES["bus"][0], "/pune-to-goa?onward=11-Jun-2027"),
        ("national_rail", "train Leeds to York 11 June after 5 pm", "leavingDate=110627&leavingHour=17"),
        ("opentable", SAMPLES["restaurant"][1], "covers=2&dateTime=2027-06-11T20%3A00&term"),
    ],
)
def test_links_carry_the_request_in_each_sites_own_form(platform, text, part):
    assert part in PLATFORMS[platform].link(request(text))


def test_naming_a_platform_turns_it_on():
    def off(**settings):
        return {p.id for p in chosen(list(PLATFORMS.values()), Settings(**settings)) if p.opt_in}

    assert off() == {"skiplagged", "flixbus", "confirmtkt", "transitous"}
    assert off(vouch_enable="FlixBus, transitous") == {"skiplagged", "confirmtkt"}
    assert off(vouch_platforms="flixbus") == set()
    with pytest.raises(SettingsError, match="did you mean flixbus"):
        off(vouch_enable="flixbuss")


async def test_a_link_takes_no_slot_and_does_not_make_a_result_partial(world):
    world.variables["MAX_PLATFORMS_PER_SEARCH"] = "1"
    link = world.shop("only_a_link", "", tiers=[])
    world.variables["VOUCH_PLATFORMS"] = "only_a_link,google_shopping"
    world.service("serpapi", shopping(row(PHONE, "$455.00")))

    result = await world.search(PHONE)

    status = next(status for status in result.platforms if status.id == "only_a_link")
    assert (result.status, outcomes(result)["google_shopping"], link.calls) == ("complete", "ok", [])
    assert (status.outcome, status.url) == ("skipped", f"{link.url}/find?q=Google%20Pixel%208%20128GB")


@pytest.mark.parametrize(
    "saved",
    [
        SHOP.encode(),
        SHOP.encode("utf-8-sig"),
        f"```yaml\n{SHOP}```\n".encode(),
        SHOP.replace("\n", "\r\n").encode("utf-16"),
        SHOP.replace("\n", "\r\n").encode("cp1252"),
        SHOP.replace("  ", "\t").replace("- id", "-\tid").encode(),
        SHOP.replace("    ", "\t\t").replace("  ", "\t").encode(),
        SHOP.replace("platforms", "Platforms")
        .replace("id: corner", "ID: Corner")
        .replace("NOK", "nok")
        .encode(),
        SHOP.replace("product", "Product")
        .replace("search_url", "Search URL")
        .replace("NO\n", "no\n")
        .encode(),
    ],
)
def test_a_users_file_is_read_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "shops.yaml").write_bytes(saved)

    (shop,) = read_platforms(path, SUPPLIERS)

    assert (shop.id, shop.name, shop.country, shop.currency) == (
        "corner_shop",
        "Bäcker's Corner",
        "NO",
        "NOK",
    )
    assert shop.link(request("kettle")) == "https://shop.example/search?q=kettle"


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("corner_shop", "corner shop", "line 2: `id` takes"),
        ("    name: Bäcker's Corner\n", "", "line 2: `name` is missing"),
        ("Bäcker's Corner", "Shop: the best", "line 3: not YAML"),
        ("product", "gadgets", "line 4: `category`"),
        ("NO\n", "Norway\n", "line 5: `country`"),
        ("NOK", "kroner", "line 6: `currency`"),
        ("currency", "curency", "line 6: `curency` is not a field; did you mean currency?"),
        ("    currency", "   currency", "line 6: not YAML"),
        ("https://", "", "line 7: `search_url`: it must start with http"),
        ("{query}", "{qeury}", "line 7: `search_url`: {qeury} is not a blank"),
        ("{query}", "{query", "line 7: `search_url`"),
        ("{query}\n", "{query}\n    tiers: [pages]\n", "line 8: `tiers`"),
        ("{query}\n", "{query}\n" + SHOP.partition("\n")[2], "line 8: the id 'corner_shop' is used twice"),
        ("{query}\n", "{query}\n    rate_limit: ten\n", "line 8: `rate_limit`: write searches/seconds"),
        ("platforms:", "shops:", "line 1: expected `platforms:`"),
    ],
)
def test_a_mistake_in_a_users_file_names_its_line(tmp_path, right, wrong, message):
    (path := tmp_path / "shops.yaml").write_text(SHOP.replace(right, wrong), encoding="utf-8")

    with pytest.raises(SettingsError, match=re.escape(f"shops.yaml, {message}")):
        read_platforms(path, SUPPLIERS)

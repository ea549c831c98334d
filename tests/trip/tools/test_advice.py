from datetime import date

import pytest

from backend.trip.tools.client import ToolFailed
from tests.support.loopback import Reply
from tests.support.reference import recorded

SAFETY = """<h2>Crime</h2><p>Theft is common. Lone women have been followed at night.</p>
<h2>Laws and cultural differences</h2><h3>Drones</h3><p>They need a permit.</p>
<h2>Transport risks</h2><h3>Roads</h3><p>Narrow.</p>"""
PERU = {
    "public_updated_at": "2027-05-20T09:00:00+01:00",
    "details": {
        "alert_status": ["avoid_all_travel_to_parts", "avoid_all_but_essential_travel_to_whole_country"],
        "country": {"slug": "peru"},
        "parts": [
            {"slug": "safety-and-security", "body": SAFETY},
            {"slug": "entry-requirements", "body": "<h2>Visa requirements</h2><p>None for 20 days.</p>"},
        ],
    },
}


def us_row(fips, level, day):
    title = f"Somewhere - Level {level}: Words"
    return {
        "Title": title,
        "Link": "https://state.example/",
        "Category": [fips],
        "Updated": f"{day}T20:00:00-04:00",
    }


def index(table):
    return lambda call: "Last updated: **3 March 2027**." if call.path.endswith(".md") else table


def about(advice, topic):
    return [notice for notice in advice.notices if notice.topic == topic]


async def test_each_governments_advice_is_on_one_scale_dated_and_linked(world, call):
    world.service("fcdo", PERU)
    world.service("us_state", [us_row("PE", 2, "2027-04-02"), us_row("PE", 4, "2025-01-01"), {"Title": None}])
    row = {"advisory-state": 0, "date-published": {"date": "2027-05-01 08:00:00"}}
    world.service(
        "canada", {"data": {"PE": row | {"eng": {"advisory-text": "Be careful", "url-slug": "peru"}}}}
    )
    advice = await call("get_travel_advice", country="Cusco, Peru")
    assert [(notice.level, str(notice.updated)) for notice in about(advice, "advisory")] == [
        (3, "2027-05-20"),
        (2, "2027-04-02"),
        (1, "2027-05-01"),
    ]
    assert [notice.text for notice in about(advice, "women")] == ["Lone women have been followed at night."]
    (laws,) = about(advice, "laws")
    assert laws.text == "Drones: They need a permit." and laws.url.endswith("/peru/safety-and-security")
    assert (advice.country, advice.passport, about(advice, "entry"), len(advice.credits)) == (
        "PE",
        None,
        [],
        3,
    )
    assert "no passport was given" in advice.gaps[0]


async def test_entry_rules_are_for_the_users_own_passport(world, call):
    world.variables["VOUCH_PASSPORT"] = "in"
    world.service("fcdo", PERU)
    rules = {"IN": {"PE": {"status": "visa required"}}, "GB": {"PE": {"status": "visa free", "days": 180}}}
    world.service("passport_index", index(rules))
    (indian,) = about(await call("get_travel_advice", country="Peru"), "entry")
    assert "a visa is needed" in indian.text and indian.updated == date(2027, 3, 3)
    (british,) = about(await call("get_travel_advice", country="PE", passport="United Kingdom"), "entry")
    assert "20 days" in british.text
    unlisted = await call("get_travel_advice", country="Peru", passport="Fiji")
    assert about(unlisted, "entry") == [] and "No entry rules were found" in unlisted.gaps[-1]
    with pytest.raises(ToolFailed, match="'Elvish' is not a country"):
        await call("get_travel_advice", country="Peru", passport="Elvish")


async def test_no_advice_is_never_safe(world, call):
    fcdo = world.service("fcdo", Reply({}, 404))
    world.service("us_state", [us_row("CH", 2, "2027-04-02")])
    assert (await call("get_travel_advice", country="Switzerland")).notices == ()
    fcdo.answer = PERU
    other = await call("get_travel_advice", country="Georgia")
    assert (other.country, other.notices) == ("GE", ()) and "it is not about Georgia" in " ".join(other.gaps)


async def test_it_fails_when_no_source_answers(call):
    with pytest.raises(ToolFailed, match="UK Foreign Office could not be asked"):
        await call("get_travel_advice", country="Hong Kong")


async def test_the_recordings(world, call):
    thailand = recorded("fcdo/thailand.json")["body"]
    world.service("fcdo", lambda call: thailand if call.path.endswith("/thailand") else Reply({}, 404))
    world.service("us_state", recorded("us-state/advisories.json")["body"])
    world.service("canada", recorded("canada/advisory-index.json")["body"])
    world.service("passport_index", index(recorded("passport-index/three-passports.json")["body"]))
    advice = await call("get_travel_advice", country="Thailand", passport="GB")
    (advisory,), (entry,) = about(advice, "advisory"), about(advice, "entry")
    assert "parts of Thailand" in advisory.text and "Yala" in advisory.text
    assert "30 days" in entry.text and entry.updated == date(2026, 9, 28)
    levels = {
        "Mexico": [2, 2],
        "Bangladesh": [2],
        "Bulgaria": [],
        "Macau": [3],
        "Monaco": [],
        "Afghanistan": [4],
    }
    for country, expected in levels.items():
        advice = await call("get_travel_advice", country=country, passport="GB")
        assert [notice.level for notice in about(advice, "advisory")] == expected
        assert len(about(advice, "entry")) == 1


@pytest.mark.parametrize(
    ("country", "slug"),
    [("SX", "st-maarten"), ("BL", "st-martin-and-st-barthelemy"), ("NU", "cook-islands-tokelau-and-niue")],
)
async def test_a_territory_is_found_on_the_page_that_it_shares(world, call, country, slug):
    world.service(
        "fcdo",
        lambda asked: {"details": {"alert_status": [], "country": {"slug": asked.path.rpartition("/")[2]}}},
    )

    (notice,) = (await call("get_travel_advice", country=country)).notices

    assert notice.url.endswith(f"/{slug}")

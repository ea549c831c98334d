import asyncio
import re
import threading
import time
from datetime import datetime

import pytest
from opening_hours import validate

from backend.trip.itinerary.research import Sights
from backend.trip.tools.client import ToolFailed
from tests.support.loopback import Reply
from tests.support.reference import recorded

PORTO = """==Districts==
* [[Porto/Ribeira|Ribeira]]
==See==
* {{see|name=Tile House|lat=41.15|long=-8.61|wikidata=Q1}}
* {{see|name={{label|Q2}}|wikidata=Q2|hours=Tu-Su 10:00-18:00}}
* {{see|name=Far Fort|lat=38.7|long=-9.1}}
==Do==
* {{event|name=River Lights|year=2027|month=June|date=10|enddate=12}}
* {{event|name=Old Regatta|year=2026|month=June|date=11}}
===Festivals===
* {{do|name=Sardine Night|hours=Each June}}
{{geo|41.15|-8.61}}"""
RIBEIRA = """==See==
* {{see|name=The Tile House|hours=09:00-17:00 daily|price=€6|content=Blue all over.}}
==Eat==
* {{eat|name=Cod Corner|lat=41.14|long=-8.61}}"""


def pages(*rows):
    return {"query": {"pages": {str(number): row for number, row in enumerate(rows)}}}


def guides(texts):
    def answer(call):
        titles = (title for title in call.params["titles"].split("|") if title in texts)
        return pages(*({"title": t, "revisions": [{"slots": {"main": {"*": texts[t]}}}]} for t in titles))

    return answer


def article(title, description, item="", lat=41.15, **more):
    place = {"coordinates": [{"lat": lat, "lon": -8.61}], "pageprops": {"wikibase_item": item}}
    return {"title": title, "description": description} | place | more


ARTICLES = pages(
    article("Porto", "City in Portugal"),
    article("Casa dos Azulejos", "Historic house in Porto", "Q1", pageimage="Tiles_1.jpg"),
    article("Wine Exchange (Porto)", "Building in Porto", "Q2"),
    article("University of Porto", "Public university", pageimage="Campus.jpg"),
    article("Iron Bridge", "Bridge in Porto", pageimage="Bridge.jpg"),
    article("Moor Castle", "Castle in Sintra", lat=38.8),
)


@pytest.fixture
def wikis(world):
    return (
        world.service("wikivoyage", guides({"Porto": PORTO, "Porto/Ribeira": RIBEIRA})),
        world.service("wikipedia", ARTICLES),
    )


async def test_guides_districts_and_articles_become_one_list(world, wikis, call):
    world.variables["WIKIMEDIA_CONTACT"] = "me@example.org"
    for _ in range(2):
        found = await call("fetch_events_api", place="Porto, Portugal")
    sights = {sight.name: sight for sight in found.sights}
    assert set(sights) == {"The Tile House", "Wine Exchange", "Iron Bridge", "Cod Corner"}
    house = sights["The Tile House"]
    assert (house.hours, house.price.written(), house.latitude) == ("09:00-17:00", "€6", 41.15)
    assert house.url.endswith("/wiki/Porto/Ribeira") and found.sights[0] == house
    assert sights["Wine Exchange"].hours == "Tu-Su 10:00-18:00"
    assert [credit.name for credit in found.credits] == ["Wikivoyage: Porto", "Wikipedia"]
    assert [len(server.calls) for server in wikis] == [2, 1]
    assert "me@example.org" in wikis[0].calls[0].headers["user-agent"]


async def test_an_event_needs_a_full_date_in_the_span(world, wikis, call):
    def show(name, day, lat=41.16, status="onsale"):
        dates = {"start": {"localDate": day, "localTime": "20:30:00"}, "status": {"code": status}}
        venues = [{"name": "Hall", "location": {"latitude": lat, "longitude": -8.6}}]
        return {
            "name": name,
            "url": "https://tickets.example/1",
            "dates": dates,
            "_embedded": {"venues": venues},
        }

    events = [
        show("Fado Evening", "2027-06-12"),
        show("Parking: Fado Evening", "2027-06-12"),
        show("Last Year's Fado", "2026-06-12"),
        show("Called Off", "2027-06-12", status="canceled"),
        show("In Lisbon", "2027-06-12", lat=38.7),
    ]
    world.service("ticketmaster", {"_embedded": {"events": events}})
    world.variables["TICKETMASTER_API_KEY"] = "ticket-key"
    found = await call("fetch_events_api", place="Porto", start_date="2027-06-11", end_date="2027-06-13")
    assert {sight.name: sight.starts for sight in found.sights if sight.kind == "event"} == {
        "Fado Evening": datetime(2027, 6, 12, 20, 30),
        "River Lights": datetime(2027, 6, 10),
    }


async def test_tours_are_leads_in_that_town_and_are_asked_for_once(world, call):
    def tour(title, city="Porto", url="https://tours.example/1"):
        return {"title": title, "city": city, "url": url, "price": {"eur": 20, "usd": 25}}

    world.service("wikivoyage", guides({"Porto": PORTO}))
    rows = [tour("Tram Ride", "Lisbon"), tour("No Link", url="javascript:x"), tour("Six Bridges")]
    server = world.service("ticketlens", {"items": rows})
    assert (await call("fetch_events_api", place="Porto")).guide.tours == ()
    for _ in range(2):
        found = await call("fetch_events_api", place="Porto", start_date="2027-06-11", end_date="2027-06-13")
        assert [(each.title, each.price_from.written()) for each in found.guide.tours] == [
            ("Six Bridges", "€20")
        ]
    assert len(server.calls) == 1
    assert "Six Bridges" not in [sight.name for sight in found.sights]


async def test_sights_are_whole_when_tours_fail(world, call):
    world.service("wikivoyage", guides({"Porto": PORTO}))
    world.service("ticketlens", Reply({"detail": "Over the limit"}, 429))
    found = await call("fetch_events_api", place="Porto", start_date="2027-06-11", end_date="2027-06-13")
    assert found.sights
    assert found.guide.tours == ()
    assert not any("TicketLens" in gap for gap in found.gaps)


async def test_a_namesakes_guide_is_not_used(world, call):
    texts = {
        "Portland": "==See==\n{{see|name=Rose Walk}}{{geo|45.52|-122.68}}",
        "Portland (Maine)": "==See==\n{{see|name=Lobster Light}}{{geo|43.66|-70.26}}",
    }
    world.service("wikivoyage", guides(texts))
    found = await call("fetch_events_api", place="Portland, Maine, United States")
    assert [sight.name for sight in found.sights] == ["Lobster Light"]
    assert found.gaps == ("Wikipedia could not be asked. VOUCH_OFFLINE is set.",)


async def test_a_countrys_towns_are_resolved_inside_it(world, call):
    text = """==Cities==
* {{marker|type=city|name=[[Madrid]]}} near [[Segovia]]
* [[Cordoba (city, Spain)|Córdoba]]
* [[Lisbon]]
* [[Valencia]]
==Other destinations==
* [[Windmill Plains]]
{{usablecountry}}{{geo|40|-4}}"""
    world.service("wikivoyage", guides({"Spain": text}))
    towns = (await call("fetch_events_api", place="Spain")).towns
    assert [(town.name, town.country) for town in towns] == [
        ("Madrid", "ES"),
        ("Córdoba", "ES"),
        ("Valencia", "ES"),
    ]


async def test_nothing_there_differs_from_could_not_ask(world, call):
    guide = world.service("wikivoyage", pages())
    articles = world.service("wikipedia", {"batchcomplete": ""})
    empty = await call("fetch_events_api", place="Porto")
    assert (empty.sights, empty.gaps) == ((), ())
    guide.answer = articles.answer = Reply("<html>Slow down</html>", 429, {"Retry-After": "60"})
    for _ in range(2):
        with pytest.raises(ToolFailed, match="WIKIMEDIA_CONTACT"):
            await call("fetch_events_api", place="Braga")
    assert (len(guide.calls), len(articles.calls)) == (2, 2)


async def test_wikimedia_gets_three_calls_at_once_and_none_twice(world):
    seats, turned_away = threading.Semaphore(3), []

    def answer(call):
        if seats.acquire(blocking=False):
            time.sleep(0.05)
            seats.release()
        else:
            turned_away.append(call)
        return pages()

    servers = [world.service(name, answer) for name in ("wikivoyage", "wikipedia")]
    towns = ["Porto", "Braga", "Lisbon", "Faro"] * 2
    async with (await world.engine()).toolbox(demo=False) as toolbox:
        await asyncio.gather(*(toolbox.call("fetch_events_api", {"place": town}, Sights) for town in towns))
    assert (turned_away, [len(server.calls) for server in servers]) == ([], [4, 4])


async def test_an_error_that_wikipedia_sends_as_a_success_is_a_gap(world, wikis, call):
    world.service("wikipedia", {"error": {"code": "readonly", "info": "The wiki is being mended."}})
    found = await call("fetch_events_api", place="Porto")
    assert found.sights and "being mended" in found.gaps[0]


async def test_the_recorded_guide(world, call):
    district = recorded("wikivoyage/roppongi-wikitext.json")["body"]
    world.service(
        "wikivoyage", guides({"Tokyo": "[[Tokyo/Roppongi]]{{geo|35.68|139.77}}", "Tokyo/Roppongi": district})
    )
    world.service("wikipedia", recorded("wikipedia/error-with-200.json")["body"])
    found = await call("fetch_events_api", place="Tokyo", start_date="2027-08-20", end_date="2027-08-31")
    assert {sight.kind for sight in found.sights} == {"see", "do", "eat", "drink", "buy"}
    assert not [sight for sight in found.sights if set(sight.name + sight.summary) & set("{}[]")]
    assert not [sight for sight in found.sights if "year" in (sight.hours_text or "")]
    read = [sight.hours for sight in found.sights if sight.hours]
    assert all(map(validate, read)) and len(read) > 0.9 * sum(
        bool(sight.hours_text) for sight in found.sights
    )
    assert "Bad title" in found.gaps[0]


@pytest.mark.parametrize("name", ["missing-page", "geosearch-pageviews-partial", "extract"])
async def test_recorded_articles_without_a_position_are_no_sights(world, call, name):
    for site in ("wikipedia", "wikivoyage"):
        world.service(site, recorded(f"wikipedia/{name}.json")["body"])
    found = await call("fetch_events_api", place="New York")
    assert (found.sights, found.gaps) == ((), ())


def with_files(*files):
    return lambda call: pages(*files) if call.params["prop"] == "imageinfo" else ARTICLES


async def test_media_is_credited_and_the_video_is_of_this_place(world, call):
    def file(name, licence):
        facts = {
            "Artist": {"value": "<a href='//x'>Lens &amp; Co</a>"},
            "LicenseShortName": {"value": licence},
        }
        info = {
            "thumburl": f"https://img.example/{name}",
            "descriptionurl": "https://img.example/",
            "extmetadata": facts,
        }
        return {"title": f"File:{name}", "missing": "", "imageinfo": [info]}

    files = file("Tiles 1.jpg", "CC BY 4.0"), file("Bridge.jpg", "CC BY-NC 2.0"), file("Campus.jpg", "CC0")
    world.service("wikipedia", with_files(*files))
    hits = [
        {"title": "Porto in a day", "url": "https://youtube.com.example/watch?v=aaaaaaaaaaa"},
        {"title": "Lisbon in a day", "url": "https://www.youtube.com/watch?v=bbbbbbbbbbb"},
        {"title": "A walk in Porto", "url": "https://m.youtube.com/watch?v=ccccccccccc&autoplay=1"},
    ]
    world.service("tavily", {"results": hits})
    media = await call("search_media", place="Porto")
    assert [(image.title, image.author) for image in media.images] == [("Casa dos Azulejos", "Lens & Co")]
    assert media.video.url == "https://www.youtube.com/watch?v=ccccccccccc"


async def test_a_picture_that_names_no_licence_is_not_used(world, wikis, call):
    info = {"thumburl": "https://img.example/1.jpg", "descriptionurl": "https://img.example/"}
    licensed = info | {"extmetadata": {"Artist": {"value": "Lens"}, "LicenseShortName": {"value": "CC0"}}}
    files = {"File:Tiles 1.jpg": licensed, "File:Bridge.jpg": info}
    world.service("wikipedia", with_files(*({"title": name, "imageinfo": [i]} for name, i in files.items())))
    media = await call("search_media", place="Porto")
    assert [image.title for image in media.images] == ["Casa dos Azulejos"]


async def test_the_recorded_pictures(world, call):
    licensed = recorded("wikimedia-commons/page-with-licence.json")["body"] | {"title": "File:Bridge.jpg"}
    (bare,) = recorded("wikimedia-commons/imageinfo-via-wikipedia.json")["body"]["query"]["pages"].values()
    world.service("wikipedia", with_files(licensed, bare | {"title": "File:Tiles 1.jpg"}))
    media = await call("search_media", place="Porto")
    assert [(image.licence, "<" in image.author) for image in media.images] == [("CC BY-SA 4.0", False)]
    assert media.video is None and "No video could be looked for" in media.gaps[0]


async def test_articles_are_ranked_by_relevance_not_by_their_age(world, call):
    names = ["Old Tower", "Iron Bridge", "Wine Palace"]
    reply = pages(*(article(name, f"{name.split()[1]} in Porto", index=n) for n, name in enumerate(names)))
    reply["query"]["geosearch"] = [{"title": name} for name in reversed(names)]
    world.service("wikivoyage", pages())
    wikipedia = world.service("wikipedia", reply)

    found = await call("fetch_events_api", place="Porto")

    assert [sight.name for sight in found.sights] == names[::-1]
    assert wikipedia.calls[0].params.items() >= {"list": "geosearch", "gssort": "relevance"}.items()


async def test_wikimedias_refusal_of_a_user_agent_is_explained(world, call):
    guide, _ = (world.service(name, Reply("Set a user-agent", 403)) for name in ("wikivoyage", "wikipedia"))

    with pytest.raises(ToolFailed, match=r"User-Agent.*Set WIKIMEDIA_CONTACT"):
        await call("fetch_events_api", place="Porto")
    assert re.fullmatch(r"Vouch/[\d.]+ \(.+\) httpx/[\d.]+", guide.calls[0].headers["user-agent"])

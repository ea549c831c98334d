"""Invented replies in the suppliers' wire formats."""

import json
from datetime import datetime, timedelta

from tests.support.loopback import Reply

NOTHING = {
    "search_metadata": {"status": "Success"},
    "error": "Google hasn't returned any results for this query.",
}
PER_EURO = {"EUR": 1, "USD": 1.25, "GBP": 0.8, "INR": 100}


def hop(
    number, route="OSL-FCO", leaves="2027-06-11 09:00", minutes=180, cabin="Economy", airline="Fjord Air"
):
    start, end = route.split("-")
    lands = datetime.fromisoformat(leaves) + timedelta(minutes=minutes)
    return {
        "departure_airport": {"id": start, "time": leaves},
        "arrival_airport": {"id": end, "time": f"{lands:%Y-%m-%d %H:%M}"},
        "duration": minutes,
        "airline": airline,
        "flight_number": number,
        "travel_class": cabin,
    }


def fare(price, *hops, **more):
    return {"flights": hops, "price": price, "type": "One way", **more}


def flights(*fares):
    return {"search_metadata": {"google_flights_url": "https://flights.example/q"}, "other_flights": fares}


def hotel(name, total, **more):
    rate = {"lowest": f"${total:,}", "extracted_lowest": total, "extracted_before_taxes_fees": total - 10}
    place = {"latitude": 41.15, "longitude": -8.61}
    return {
        "name": name,
        "total_rate": rate,
        "gps_coordinates": place,
        "link": "https://stay.example/",
        **more,
    }


def row(title, price, seller="Maple Store", **more):
    return {
        "title": title,
        "price": price,
        "source": seller,
        "product_link": "https://shop.example/p",
        **more,
    }


def shopping(*rows):
    return {"shopping_results": rows}


def itinerary(
    price, number, route="OSL-FCO", leaves="2027-06-11T09:00:00", lands="2027-06-11T12:00:00", **more
):
    return {
        "price": price,
        "bookingUrl": "https://kiwi.example/b",
        "outbound": way(number, route, leaves, lands),
        **more,
    }


def way(number, route, leaves, lands):
    start, end = route.split("-")
    segment = {
        "from": start,
        "to": end,
        "departureTime": leaves,
        "arrivalTime": lands,
        "flightNumber": number,
    }
    return {"segments": [segment | {"carrierName": "Fjord Air", "cabinClass": "Economy"}]}


def kiwi(*itineraries, currency="USD", delay=0):
    return mcp_server({"currency": currency, "itineraries": itineraries, "error": None}, delay)


GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "serverInfo": {"name": "test", "version": "1"},
}


def mcp_server(data, delay=0):
    def answer(call):
        if "id" not in call.body:
            return Reply("", 202)
        result = {"structuredContent": data} if call.body["method"] == "tools/call" else GREETING
        return Reply({"jsonrpc": "2.0", "id": call.body["id"], "result": result}, delay=delay)

    return answer


def tool_calls(server):
    return [call.body["params"] for call in server.calls if call.body.get("method") == "tools/call"]


def tool_arguments(server):
    """Of the last search. A return's two singles are sent at the same time, in any order, and are passed over."""
    last = [call["arguments"] for call in tool_calls(server)[-3:]]
    returns = [each for each in last if each.keys() & {"returnDate", "return_date", "end_date"}]
    return returns[0] if len(last) == 3 and len(returns) == 1 else last[-1]


def frankfurter(call):
    base, quote = call.path.split("/")[-2:]
    return {"date": "2027-05-31", "base": base, "quote": quote, "rate": PER_EURO[quote] / PER_EURO[base]}


def completion(value):
    message = {"role": "assistant", "content": json.dumps(value)}
    usage = {"prompt_tokens": 50, "completion_tokens": 10, "total_tokens": 60}
    return {"id": "c", "choices": [{"index": 0, "finish_reason": "stop", "message": message}], "usage": usage}


def in_turn(*replies):
    """Answers with each reply once, and with the last from then on."""
    waiting = list(replies)
    return lambda call: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def shop_offer(domain, price, condition="new", currency="USD", **more):
    """One of a product's offers on Channel3."""
    offer = {"domain": domain, "url": f"https://buy.example/{domain}", "condition": condition}
    return offer | {"price": {"price": price, "currency": currency}, "availability": "InStock", **more}


def channel3(title, *offers):
    return mcp_server({"products": [{"title": title, "offers": offers}]})


def octotrip_way(number, route="OSL-FCO", leaves="2027-06-11 09:00", lands="2027-06-11 12:00"):
    ends = zip(("departure", "arrival"), route.split("-"), (leaves, lands), strict=True)
    leg = {"flight_number": number, "carrier": "Fjord Air"}
    for end, code, when in ends:
        leg |= {end: code, f"{end}_date": when[:10], f"{end}_time": when[11:]}
    return {"legs": [leg]}


def octotrip_fare(price, outbound, **more):
    sold = {"gate": "Farefox", "booking_url": "https://fares.example/1"}
    return {"price": price, "currency": "USD", "outbound": outbound, **sold, **more}


def summary_fare(cents, departure="OSL 09:00", arrival="FCO 12:00", **more):
    """A single on lastminute.com."""
    fare = {
        "airline": "Fjord Air",
        "carrier_id": "FJ",
        "deeplink": "https://agency.example/1",
        "stops": "Direct",
    }
    return fare | {"price_amount": cents, "departure": departure, "arrival": arrival, **more}


def lastminute(*fares, currency="USD"):
    return mcp_server({"success": True, "currency": currency, "flights": fares})

"""Invented advisories and entry rules for every country, in the forms of the services that publish real ones."""

from backend.demo.prices import dice
from backend.demo.wire import Call, Reply
from backend.domain.codes import country_name
from backend.places.gazetteer import countries_by_fips

DELAY = 0.15
SAFETY = """\
<h2>Crime</h2><p>Pickpockets work the night markets, so keep your bag in front of you.</p>
<h3>Women travellers</h3><p>Women travelling alone should take a licensed taxi after dark.</p>
<h2>Laws and cultural differences</h2>
<h3>Personal ID</h3><p>Carry a copy of your passport.</p>
<h3>Dress</h3><p>Cover your shoulders in temples and shrines.</p>"""
ENTRY = "<h2>Visa requirements</h2><p>A visit of up to 45 days needs no visa.</p>"
HEALTH = (
    "<h2>Vaccine recommendations and health risks</h2><p>Ask a travel clinic eight weeks before you go.</p>"
)


def fcdo(call: Call) -> Reply:
    parts = {"entry-requirements": ENTRY, "safety-and-security": SAFETY, "health": HEALTH}
    pages = [{"slug": slug, "body": body} for slug, body in parts.items()]
    details = {"alert_status": [], "country": {"slug": call.path.rpartition("/")[2]}, "parts": pages}
    return Reply({"details": details, "public_updated_at": call.now.isoformat()}, delay=DELAY)


def us_state(call: Call) -> Reply:
    """Level 1 everywhere: a demo should not alarm anyone about a real country."""
    rows = [
        {
            "Title": f"{country_name(country)} - Level 1: Exercise Normal Precautions",
            "Link": "https://advice.example/demo",
            "Category": [fips],
            "Updated": call.now.isoformat(),
        }
        for fips, country in countries_by_fips().items()
    ]
    return Reply(rows, delay=DELAY)


def canada(call: Call) -> Reply:
    english = {"advisory-text": "Take normal security precautions", "url-slug": "demo"}
    row = {"advisory-state": 0, "date-published": {"date": f"{call.now:%Y-%m-%d %H:%M:%S}"}, "eng": english}
    return Reply({"data": dict.fromkeys(countries_by_fips().values(), row)}, delay=DELAY)


def passport_index(call: Call) -> Reply:
    if call.path.endswith("README.md"):
        return Reply(f"Invented data. Last updated: {call.now:%Y-%m-%d}", delay=0)
    countries = countries_by_fips().values()
    statuses = ("visa free", "visa free", "e-visa", "visa on arrival")
    rules = {country: {"status": dice(country).choice(statuses), "days": 45} for country in countries}
    return Reply(dict.fromkeys(countries, rules), delay=0)

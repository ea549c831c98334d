"""An invented town for any point on the map: its districts, and what there is to see, do and eat in each."""

from math import cos, radians, sin, tau
from typing import NamedTuple

from backend.demo.prices import dice

DISTRICTS = ("Old Quarter", "Lantern Ward", "Garden Side", "High Terraces")
# Words that no real town's landmarks are called.
NAMES = (
    "Amberwick", "Bellowfen", "Brindlemoor", "Cinderlark", "Cobblewisp", "Dapplemere", "Dewhollow",
    "Emberlyn", "Fablegate", "Fernwhistle", "Glimmerby", "Gossamere", "Hazelquill", "Hollowbell", "Inkwater",
    "Ivorymoss", "Jadewren", "Juniperth", "Kettlewing", "Kitefall", "Larkspindle", "Lilypenny", "Marrowlight",
    "Mistlecombe", "Nettlefay", "Nimblebrook", "Opalreed", "Otterglen", "Pebblewink", "Plumharrow", "Quillow",
    "Quincefield", "Rookwhistle", "Rushlantern", "Saffronel", "Sorrelwick", "Tansymere", "Thistledew",
    "Umberlow", "Velvetmoor", "Violetreed", "Whimbrelle", "Willowisp", "Yarrowby", "Zephyrine", "Acornwick",
    "Bramblewren", "Cloverlark", "Duskwater", "Elderwisp",
)  # fmt: skip
# What it is | the listing's kind | hours, as a guide writes them | dollars | what is said of it
PATTERNS = """\
Palace | see | Tu–Su 09:00–17:00 | 14 | A royal palace with painted halls and five centuries of history.
Temple | see | 06:00–18:00 daily | 4 | A wooden temple around a quiet courtyard, best early in the morning.
Museum of Art | see | Tu–Su 10:00–18:00 | 12 | An art museum with paintings, prints and sculpture.
Castle | see | 9AM–5PM daily | 10 | A historic castle whose ramparts can be walked.
Botanical Garden | see | 08:00–18:00 daily | 5 | A garden of ponds, glasshouses and old trees.
History Museum | see | W–M 09:30–17:00 | 8 | A museum of the town's history, from its first walls onward.
Tower | see | 10:00–22:00 daily | 15 | A viewpoint over the whole town, finest at sunset.
Square | see | 24 hours daily | 0 | The historic square, ringed by arcades and fine architecture.
Shrine | see | 07:00–17:30 daily | 0 | A hillside shrine reached by a stair of stone lanterns.
Park | see | 06:00–21:00 daily | 0 | A park with a boating lake, lawns and a playground for children.
Science Museum | see | Tu–Su 10AM–5PM | 11 | A hands-on museum that suits families with children.
Gallery | see | W–Su 11:00–19:00 | 7 | A gallery of contemporary art and photography.
Bridge | see | 24 hours daily | 0 | A covered bridge, and a favourite of photographers.
Monastery | see | M–Sa 09:00–12:30, 14:00–17:00 | 3 | A working monastery with a frescoed cloister.
Aquarium | see | 10:00–19:00 daily | 18 | An aquarium with a kelp tunnel, good for a family on a wet day.
Water Temple | see | 08:00–17:00, closed Th | 3 | A small temple built over a spring.
Craft Museum | see | Th–M 10:00–16:30 | 6 | A museum of weaving, pottery and local culture.
Ruins | see | dawn to dusk | 0 | The ruins of an ancient fort, open to wander.
Ridge Trail | do | 06:00–18:00 daily | 0 | A hike of about three hours through forest, with views from the ridge.
Falls Trail | do | 07:00–17:00 daily | 2 | An easy hiking trail along a stream to a waterfall.
Summit Hike | do | 06:00–17:00 daily | 0 | A steep mountain hike of about four hours. Take water.
Cycle Tour | do | Tu–Su 09:00–16:00 | 25 | A guided ride by bike through the back lanes.
Cooking School | do | M–Sa 10:00–14:00 | 45 | A cooking class in local food, ending with lunch.
Baths | do | W–M 10:00–22:00 | 16 | A spa with hot pools, to relax in after a long walk.
Boat Trip | do | 10:00–18:00 daily | 14 | An hour on the water by boat, with birds and other wildlife.
Playhouse | do | Tu–Sa 18:30–22:30 | 28 | A theatre with traditional music and dance each evening.
Market | buy | M–Sa 07:00–15:00 | | A covered food market with two hundred stalls.
Flea Market | buy | Sa Su 09:00–16:00 | | A weekend market for antiques, books and records.
Arcade | buy | 10:00–20:00 daily | | A shopping arcade of small craft shops.
Night Market | eat | 17:30–23:30 daily | 7 | Street food stalls under strings of lamps.
Street Food Lane | eat | 11:00–22:00 daily | 6 | A lane of street food carts: skewers, dumplings and sweets.
Hawker Hall | eat | Tu–Su 10:30–21:00 | 6 | A hall of street food counters with shared tables.
Noodle House | eat | M–Sa 11:00–21:30 | 9 | A cheap and busy restaurant for hand-pulled noodles.
Green Table | eat | W–M 11:30–21:30 | 14 | A vegetarian restaurant with many vegan dishes.
Grill | eat | Tu–Su 12:00–14:30, 18:00–22:30 | 26 | A restaurant that cooks meat and vegetables over charcoal.
Fish Kitchen | eat | 12:00–22:00 daily | 24 | A seafood restaurant with a short menu.
Bakery | eat | 07:00–16:00 daily | 6 | A bakery and café for breakfast or a light lunch.
Canteen | eat | M–F 11:00–15:00 | 8 | One set lunch of local home cooking.
Dining Room | eat | Tu–Sa 18:00–23:00 | 70 | A fine dining restaurant with a tasting menu. Book ahead.
Bistro | eat | 11:30–22:30 daily | 18 | A neighbourhood restaurant with regional dishes.
Dumpling Bar | eat | 11AM–10PM, closed W | 10 | A counter restaurant for steamed and fried dumplings.
Supper Garden | eat | 17:00–23:00 daily | 20 | A courtyard restaurant with sharing plates.
Tea House | drink | 09:00–19:00 daily | 4 | A tea house and café beside a pond.
Rooftop | drink | Tu–Su 17:00–01:00 | 10 | A rooftop bar with cocktails, and the start of the nightlife.
Crossing | see | | | The heart of the district is this big intersection, under the elevated road.
Lanes | see | | | This is the red-light district, with hostess bars, late noodle stalls and neon over the river.
Cinema | do | 10:00–01:00 daily | 12 | Nine screens, and reclining seats.
Observatory | see | Clear nights, by appointment | | Built by Dr. A. Quillow \
for a comet that never came, it has a brass telescope, a library of \
star charts and a dome that still turns by hand, which the keeper will let you try \
if you ask nicely. Reservations by telephone only.
Counter | eat | | 180 | Eight seats, and a menu that changes daily with the market.
Jazz Cellar | drink | W–Sa 19:00–02:00 | 12 | A wine bar with live music."""
KM_PER_DEGREE = 111


class Spot(NamedTuple):
    name: str
    what: str
    kind: str
    hours: str
    dollars: int | None
    text: str
    district: str
    latitude: float
    longitude: float
    item: str
    """Its id in Wikidata's form, by which the guide and the encyclopaedia can be matched."""


def spots_around(latitude: float, longitude: float) -> list[Spot]:
    roll = dice(round(latitude, 3), round(longitude, 3))
    bearing = roll.uniform(0, tau)
    centres = [
        (km * cos(bearing + 2.1 * n), km * sin(bearing + 2.1 * n)) for n, km in enumerate((0, 2.5, 3, 5))
    ]
    rows = [[cell.strip() for cell in line.split("|")] for line in PATTERNS.splitlines()]
    spots = []
    for number, (name, row) in enumerate(zip(roll.sample(NAMES, len(rows)), rows, strict=True)):
        what, kind, hours, dollars, text = row
        district = len(DISTRICTS) - 1 if "hik" in text else number % len(DISTRICTS)
        north, east = (km + roll.uniform(-0.6, 0.6) for km in centres[district])
        longitude_there = round(longitude + east / KM_PER_DEGREE / max(cos(radians(latitude)), 0.1), 5)
        point = (round(latitude + north / KM_PER_DEGREE, 5), longitude_there)
        fee = int(dollars) if dollars else None
        spots.append(
            Spot(f"{name} {what}", what, kind, hours, fee, text, DISTRICTS[district], *point, f"Q{number}")
        )
    return spots

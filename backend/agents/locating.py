"""Looks up the landmark, station or address that a request is to be near, and with it the town if none was named."""

import asyncio
from datetime import timedelta

from rapidfuzz import fuzz

from backend.agents.context import Context
from backend.core import tracing
from backend.core.failure import SourceFailure
from backend.domain.categories.names import words_of
from backend.domain.dialogue import Dialogue
from backend.domain.place import Place
from backend.domain.request import Request, SeveralRequest, SingleRequest
from backend.language.rules.town import is_a_name
from backend.places import candidates
from backend.sources.suppliers.photon import PHOTON, Spot, look_up

LOOKUP_SECONDS = 4
LIFETIME = timedelta(days=30)
FURTHEST_FROM_TOWN_KM, FURTHEST_TERMINAL_KM = 60, 5
SAME_WORD = 80


async def located(request: Request, dialogue: Dialogue, context: Context) -> tuple[Request, Dialogue]:
    """Where the lookup fails, the request stays as it was, and offers say that their distance is not checked."""
    if isinstance(request, SeveralRequest):
        return request.but(
            parts=tuple([await _with_position(part, context) for part in request.parts])
        ), dialogue
    found = await _with_position(request, context)
    if found.destination and not request.destination:
        dialogue = dialogue.but(
            questions=tuple(each for each in dialogue.questions if each.field != "destination")
        )
    return found, dialogue


async def _with_position(request: SingleRequest, context: Context) -> SingleRequest:
    near: Place | None = getattr(request, "near", None)
    is_terminal = near is not None and near.kind == "airport" and "terminal" in words_of(near.text)
    if near is None or not (is_terminal or (near.latitude is None and is_a_name(near.text))):
        return request
    around, reach = (
        (near, FURTHEST_TERMINAL_KM) if is_terminal else (request.destination, FURTHEST_FROM_TOWN_KM)
    )
    about = near.text, around and (around.latitude, around.longitude)
    if (spot := await context.memos.recall(Place, about)) is None:
        spots = (
            each for each in await _spots(near.text, around, context) if _fits(each, near, around, reach)
        )
        if (best := next(spots, None)) is None:
            return request
        spot = Place(
            text=near.text,
            name=best.name,
            kind="spot",
            region=best.town,
            latitude=best.latitude,
            longitude=best.longitude,
        )
        await context.memos.keep(spot, about, LIFETIME)
    spot = spot.but(codes=near.codes)
    if (town := request.destination or _town_of(spot)) is None:
        return request
    said = f"near {spot.name}, {spot.region or town.name}, as OpenStreetMap places it"
    return request.but(near=spot, destination=town, assumptions=(*request.assumptions, said))


async def _spots(words: str, town: Place | None, context: Context) -> list[Spot]:
    if (problem := PHOTON.obstacle(context.settings)) is None:
        try:
            with tracing.tool_span("locate"):
                async with asyncio.timeout(min(LOOKUP_SECONDS, context.deadline.left_for_round(1) / 3)):
                    return await look_up(context.client(PHOTON), words, town)
        except (SourceFailure, TimeoutError) as failure:
            problem = str(failure) or "It did not answer in time."
    context.bus.say("monitor", "you", "warning", f"{words} could not be looked up on the map. {problem}")
    return []


def _fits(spot: Spot, wanted: Place, around: Place | None, reach: int) -> bool:
    """The search is fuzzy, and always finds something. Each word that names the place must be in what it found."""
    known = words_of(f"{spot.name} {spot.address} {spot.town}")
    asked = words_of(wanted.text)
    if wanted.kind == "airport":  # its position already shows whose terminal it is
        asked = asked[asked.index("terminal") :]
    names = (word for word in asked if is_a_name(word) or word.isdigit())
    is_named = all(any(fuzz.ratio(word, other) >= SAME_WORD for other in known) for word in names)
    return is_named and not (around and (around.km_from(spot.latitude, spot.longitude) or 0) > reach)


def _town_of(spot: Place) -> Place | None:
    towns = (
        (spot.km_from(each.latitude, each.longitude) or 0, each) for each in candidates(spot.region or "")
    )
    km, town = min(towns, key=lambda pair: pair[0], default=(0, None))
    return town.place(town.name) if town and km <= max(FURTHEST_FROM_TOWN_KM, town.radius_km) else None

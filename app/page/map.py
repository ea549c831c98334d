"""A map of the stays, tables or events that have a position."""

from collections.abc import Sequence

import streamlit as st

from app import labels
from app.page.widgets import View
from backend.domain import facts
from backend.domain.insights import short
from backend.domain.offer import Offer

ON_A_MAP = ("hotel", "restaurant", "event")
PICK_COLOUR, OFFER_COLOUR, NEAR_COLOUR = (21, 128, 61), (37, 99, 235), (220, 38, 38)
MOST_LABELS, CLOSEST_ZOOM = 12, 14


def show_map(view: View) -> None:
    import pydeck  # slow to import, and only maps need it

    result = view.result
    offers = [row.best for row in facts.rows(result.offers, result)]
    if not (spots := _spots(offers, view)):
        st.caption("No source gave a position for these.")
        return
    unplaced = f" {len(offers) - len(spots)} have no position." if len(spots) < len(offers) else ""
    if (near := getattr(result.request, "near", None)) and near.latitude is not None:
        spots.insert(
            0,
            {
                "at": [near.longitude, near.latitude],
                "label": near.text,
                "name": near.text,
                "colour": NEAR_COLOUR,
            },
        )
    font = {"get_size": 13, "character_set": "'auto'", "font_family": "'sans-serif'", "background": True}
    layers = [
        pydeck.Layer(
            "ScatterplotLayer",
            spots,
            get_position="at",
            get_fill_color="colour",
            radius_min_pixels=7,
            pickable=True,
        ),
        pydeck.Layer(
            "TextLayer",
            spots[:MOST_LABELS],
            get_position="at",
            get_text="label",
            get_pixel_offset=[0, -18],
            **font,
        ),
    ]
    frame = pydeck.data_utils.compute_view([spot["at"] for spot in spots])
    frame.zoom = min(frame.zoom - 0.5, CLOSEST_ZOOM)
    st.caption(f"The pick is green.{unplaced}")
    st.pydeck_chart(pydeck.Deck(layers, initial_view_state=frame, map_style=None, tooltip={"text": "{name}"}))


def _spots(offers: Sequence[Offer], view: View) -> list[dict[str, object]]:
    return [
        {
            "at": [offer.position.longitude, offer.position.latitude],
            "label": labels.total(offer, view.result) if offer.total else short(offer.title, 24),
            "name": f"{offer.title}, {labels.total(offer, view.result)}",
            "colour": PICK_COLOUR if offer.id == view.result.best else OFFER_COLOUR,
        }
        for offer in offers
        if offer.position
    ]

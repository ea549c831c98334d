"""Pure rules of a trip: what research gives, the itinerary, how it is built, and how it is checked."""

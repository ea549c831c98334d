"""Where prices come from: the catalogue of platforms, the tiers, and one file for each supplier."""

"""Travel guides to sights: Wikivoyage's wikitext, its listed hours and prices, and Wikipedia's landmarks."""

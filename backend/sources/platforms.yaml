# The platforms that Vouch knows. docs/platforms.md describes the fields.
# Where there are more than MAX_PLATFORMS_PER_SEARCH, earlier entries and better track records come first.
platforms:
  # Flights
  - id: google_flights
    name: Google Flights
    category: flight
    api: google_flights
    tiers: [api]
    search_url: https://www.google.com/travel/flights?hl=en&curr={currency}&q=Flights+to+{to_code}+from+{from_code}+on+{date}+one-way
    return_url: https://www.google.com/travel/flights?hl=en&curr={currency}&q=Flights+to+{to_code}+from+{from_code}+on+{date}+through+{end_date}
  - id: kiwi
    name: Kiwi.com
    category: flight
    api: kiwi
    tiers: [api]
    search_url: https://www.kiwi.com/

  # Hotels
  - id: google_hotels
    name: Google Hotels
    category: hotel
    api: google_hotels
    tiers: [api]
    search_url: https://www.google.com/travel/hotels/{place}
  - id: trivago
    name: trivago
    category: hotel
    api: trivago
    tiers: [api]
    search_url: https://www.trivago.com/

  # Products
  - id: google_shopping
    name: Google Shopping
    category: product
    api: google_shopping
    tiers: [api]
    search_url: https://www.google.com/search?udm=28&q={query}

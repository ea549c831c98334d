# The demo market's platforms. http://demo stands for its address, which is chosen when it starts.
platforms:
  - {id: google_flights, name: Google Flights (demo), category: flight, api: google_flights, tiers: [api], search_url: "https://flights.example/demo"}
  - {id: kiwi, name: Kiwi.com (demo), category: flight, api: kiwi, tiers: [api], search_url: "https://kiwi.example/demo"}
  - {id: google_hotels, name: Google Hotels (demo), category: hotel, api: google_hotels, tiers: [api], search_url: "https://hotels.example/demo"}
  - {id: trivago, name: trivago (demo), category: hotel, api: trivago, tiers: [api], search_url: "https://trivago.example/demo"}
  - {id: flixbus, name: FlixBus (demo), category: [bus, train], api: flixbus, tiers: [api], search_url: "https://flixbus.example/demo"}
  - {id: confirmtkt, name: ConfirmTkt (demo), category: train, markets: IN, api: confirmtkt, tiers: [api], search_url: "https://confirmtkt.example/demo"}
  - {id: transitous, name: Transitous (demo), category: [bus, train], api: transitous, tiers: [api], search_url: "https://transitous.example/demo"}
  - {id: ticketmaster, name: Ticketmaster (demo), category: event, api: ticketmaster, tiers: [api], search_url: "https://tickets.example/demo"}
  - {id: google_events, name: Google events (demo), category: event, api: google_events, tiers: [api], search_url: "https://events.example/demo"}
  - {id: google_maps, name: Google Maps (demo), category: restaurant, api: google_maps, tiers: [api], search_url: "https://maps.example/demo"}
  - {id: openstreetmap, name: OpenStreetMap (demo), category: restaurant, api: overpass, tiers: [api], search_url: "https://openstreetmap.example/demo"}
  - {id: octotrip, name: OctoTrip (demo), category: car, api: octotrip, tiers: [api], search_url: "https://cars.example/demo"}
  - {id: google_shopping, name: Google Shopping (demo), category: product, api: google_shopping, tiers: [api], search_url: "https://shopping.example/demo"}
  - {id: cartwheel, name: Cartwheel (demo), category: product, search_url: "http://demo/cartwheel/search?q={query}"}
  - {id: bargain_barn, name: Bargain Barn (demo), category: product, search_url: "http://demo/bargain_barn/search?q={query}"}
  - {id: drawbridge, name: Drawbridge (demo), category: product, search_url: "http://demo/drawbridge/search?q={query}"}
  - {id: slowglass, name: Slowglass (demo), category: product, search_url: "http://demo/slowglass/search?q={query}"}
  - {id: old_counter, name: Old Counter (demo), category: product, search_url: "http://demo/old_counter/"}

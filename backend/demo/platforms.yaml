# The demo market's platforms. http://demo stands for its address, which is chosen when it starts.
platforms:
  - {id: google_flights, name: Google Flights (demo), category: flight, api: google_flights, tiers: [api], search_url: "https://flights.example/demo"}
  - {id: kiwi, name: Kiwi.com (demo), category: flight, api: kiwi, tiers: [api], search_url: "https://kiwi.example/demo"}
  - {id: google_hotels, name: Google Hotels (demo), category: hotel, api: google_hotels, tiers: [api], search_url: "https://hotels.example/demo"}
  - {id: trivago, name: trivago (demo), category: hotel, api: trivago, tiers: [api], search_url: "https://trivago.example/demo"}
  - {id: google_shopping, name: Google Shopping (demo), category: product, api: google_shopping, tiers: [api], search_url: "https://shopping.example/demo"}
  - {id: cartwheel, name: Cartwheel (demo), category: product, search_url: "http://demo/cartwheel/search?q={query}"}
  - {id: bargain_barn, name: Bargain Barn (demo), category: product, search_url: "http://demo/bargain_barn/search?q={query}"}
  - {id: drawbridge, name: Drawbridge (demo), category: product, search_url: "http://demo/drawbridge/search?q={query}"}
  - {id: slowglass, name: Slowglass (demo), category: product, search_url: "http://demo/slowglass/search?q={query}"}
  - {id: old_counter, name: Old Counter (demo), category: product, search_url: "http://demo/old_counter/"}

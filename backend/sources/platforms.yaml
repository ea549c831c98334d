# The platforms that Vouch knows. docs/platforms.md describes the fields.
# Where there are more than MAX_PLATFORMS_PER_SEARCH, earlier entries and better track records come first.
# With no `tiers`, a site is tried by page, Tavily and browser. `tiers: []` is a link that is never fetched.
platforms:
  # Flights
  - id: google_flights
    name: Google Flights
    category: flight
    api: google_flights
    multi_city: true
    tiers: [api]
    search_url: https://www.google.com/travel/flights?hl=en&curr={currency}&q=Flights+to+{to_code}+from+{from_code}+on+{date}+one-way
    return_url: https://www.google.com/travel/flights?hl=en&curr={currency}&q=Flights+to+{to_code}+from+{from_code}+on+{date}+through+{end_date}
  - id: kiwi
    name: Kiwi.com
    category: [flight, anywhere]
    api: kiwi
    tiers: [api]
    search_url: https://www.kiwi.com/
  - id: octotrip_flights
    name: OctoTrip Flights
    category: flight
    api: octotrip_flights
    tiers: [api]
    rate_limit: 5/5
    commission: "Affiliate link: OctoTrip may earn a commission."
    search_url: https://octotrip.app/
  - id: lastminute
    name: lastminute.com
    category: flight
    markets: [AT, BE, BG, CH, CY, CZ, DE, DK, EE, ES, FI, FR, GB, GR, HR, HU, IE, IS, IT, LT, LU, LV, MT, NL, NO, PL, PT, RO, SE, SI, SK]
    api: lastminute
    tiers: [api]
    rate_limit: 5/5  # ours: it publishes none
    commission: lastminute.com is an agency, and may earn a commission.
    search_url: https://www.lastminute.com/flights
  - id: skiplagged
    name: Skiplagged
    category: [flight, hotel, car]
    api: skiplagged
    tiers: [api]
    opt_in: Its terms allow only personal, non-commercial use.
    search_url: https://skiplagged.com/flights/{from_code}/{to_code}/{date}
    return_url: https://skiplagged.com/flights/{from_code}/{to_code}/{date}/{end_date}
  - id: ixigo
    name: ixigo
    category: flight
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.ixigo.com/search/result/flight?from={from_code}&to={to_code}&date={date:%d%m%Y}&returnDate={end_date?:%d%m%Y}&adults={adults}&children={children}&infants={infants}&class={cabin:economy=e,premium_economy=w,business=b,first=f}
  - id: cleartrip
    name: Cleartrip
    category: flight
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.cleartrip.com/flights/results?adults={adults}&childs={children}&infants={infants}&class={cabin:economy=Economy,premium_economy=Premium Economy,business=Business,first=First}&depart_date={date:%d/%m/%Y}&return_date={end_date?:%d/%m/%Y}&from={from_code}&to={to_code}&intl={abroad:yes=y,no=n}
  - id: makemytrip
    name: MakeMyTrip
    category: flight
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.makemytrip.com/flight/search?itinerary={from_code}-{to_code}-{date:%d/%m/%Y}&tripType=O&paxType=A-{adults}_C-{children}_I-{infants}&intl={abroad:yes=true,no=false}&cabinClass={cabin:economy=E,premium_economy=W,business=B,first=F}
    return_url: https://www.makemytrip.com/flight/search?itinerary={from_code}-{to_code}-{date:%d/%m/%Y}_{to_code}-{from_code}-{end_date:%d/%m/%Y}&tripType=R&paxType=A-{adults}_C-{children}_I-{infants}&intl={abroad:yes=true,no=false}&cabinClass={cabin:economy=E,premium_economy=W,business=B,first=F}
  - id: kayak
    name: Kayak
    category: flight
    markets: [US]
    country: US
    currency: USD
    search_url: https://www.kayak.com/flights/{from_code}-{to_code}/{date}/{adults}adults?sort=price_a
    return_url: https://www.kayak.com/flights/{from_code}-{to_code}/{date}/{end_date}/{adults}adults?sort=price_a
  - id: kayak_in
    name: Kayak India
    category: flight
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.kayak.co.in/flights/{from_code}-{to_code}/{date}/{adults}adults?sort=price_a
    return_url: https://www.kayak.co.in/flights/{from_code}-{to_code}/{date}/{end_date}/{adults}adults?sort=price_a
  - id: kayak_uk
    name: Kayak UK
    category: flight
    markets: [GB]
    country: GB
    currency: GBP
    search_url: https://www.kayak.co.uk/flights/{from_code}-{to_code}/{date}/{adults}adults?sort=price_a
    return_url: https://www.kayak.co.uk/flights/{from_code}-{to_code}/{date}/{end_date}/{adults}adults?sort=price_a
  - id: expedia
    name: Expedia
    category: flight
    markets: [US]
    country: US
    currency: USD
    search_url: https://www.expedia.com/Flights-Search?trip=oneway&leg1=from:{from_code},to:{to_code},departure:{date:%m/%d/%Y}TANYT&passengers=adults:{adults}&mode=search
    return_url: https://www.expedia.com/Flights-Search?trip=roundtrip&leg1=from:{from_code},to:{to_code},departure:{date:%m/%d/%Y}TANYT&leg2=from:{to_code},to:{from_code},departure:{end_date:%m/%d/%Y}TANYT&passengers=adults:{adults}&mode=search
  - id: ryanair
    name: Ryanair
    category: flight
    markets: [AT, BE, CH, CZ, DE, DK, ES, FI, FR, GB, GR, HR, HU, IE, IT, LU, NL, NO, PL, PT, RO, SE, SI, SK]
    country: GB
    search_url: https://www.ryanair.com/gb/en/trip/flights/select?adults={adults}&dateOut={date}&dateIn={end_date?}&originIata={from_code}&destinationIata={to_code}
  - id: skyscanner
    name: Skyscanner
    category: flight
    tiers: []  # it shows programs a CAPTCHA
    search_url: https://www.skyscanner.net/transport/flights/{from_code:lower}/{to_code:lower}/{date:%y%m%d}/?adultsv2={adults}&cabinclass={cabin:premium_economy=premiumeconomy}
    return_url: https://www.skyscanner.net/transport/flights/{from_code:lower}/{to_code:lower}/{date:%y%m%d}/{end_date:%y%m%d}/?adultsv2={adults}&cabinclass={cabin:premium_economy=premiumeconomy}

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
  - id: booking
    name: Booking.com
    category: hotel
    search_url: https://www.booking.com/searchresults.html?ss={query}&checkin={date}&checkout={end_date}&group_adults={adults}&group_children={children}&no_rooms={rooms}&selected_currency={currency}
  - id: expedia_hotels
    name: Expedia Hotels
    category: hotel
    markets: [US]
    country: US
    currency: USD
    search_url: https://www.expedia.com/Hotel-Search?destination={place}&startDate={date}&endDate={end_date}&rooms={rooms}&adults={adults}
  - id: expedia_hotels_in
    name: Expedia Hotels India
    category: hotel
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.expedia.co.in/Hotel-Search?destination={place}&startDate={date}&endDate={end_date}&rooms={rooms}&adults={adults}
  - id: expedia_hotels_uk
    name: Expedia Hotels UK
    category: hotel
    markets: [GB]
    country: GB
    currency: GBP
    search_url: https://www.expedia.co.uk/Hotel-Search?destination={place}&startDate={date}&endDate={end_date}&rooms={rooms}&adults={adults}
  - id: airbnb
    name: Airbnb
    category: hotel
    search_url: https://www.airbnb.com/s/{place}/homes?checkin={date}&checkout={end_date}&adults={adults}&children={children}
  - id: makemytrip_hotels
    name: MakeMyTrip Hotels
    category: hotel
    markets: [IN]
    country: IN
    currency: INR
    tiers: []  # a dated link needs its own id for the city
    search_url: https://www.makemytrip.com/hotels/
  - id: oyo
    name: OYO
    category: hotel
    markets: [IN]
    country: IN
    currency: INR
    tiers: []  # its link has no dates
    search_url: https://www.oyorooms.com/search/?location={to}

  # Products
  - id: google_shopping
    name: Google Shopping
    category: product
    api: google_shopping
    tiers: [api]
    search_url: https://www.google.com/search?udm=28&q={query}
  - id: amazon
    name: Amazon.com
    category: product
    markets: [US]
    country: US
    currency: USD
    api: amazon
    tiers: [api, page, tavily, browser]
    search_url: https://www.amazon.com/s?k={query}
  - id: amazon_in
    name: Amazon.in
    category: product
    markets: [IN]
    country: IN
    currency: INR
    api: amazon
    tiers: [api, page, tavily, browser]
    search_url: https://www.amazon.in/s?k={query}
  - id: amazon_uk
    name: Amazon.co.uk
    category: product
    markets: [GB, IE]
    country: GB
    currency: GBP
    api: amazon
    tiers: [api, page, tavily, browser]
    search_url: https://www.amazon.co.uk/s?k={query}
  - id: amazon_de
    name: Amazon.de
    category: product
    markets: [AT, CH, CZ, DE, DK, FI, LU, NL, PL]
    country: DE
    currency: EUR
    api: amazon
    tiers: [api, page, tavily, browser]
    search_url: https://www.amazon.de/s?k={query}
  - id: amazon_fr
    name: Amazon.fr
    category: product
    markets: [BE, FR]
    country: FR
    currency: EUR
    api: amazon
    tiers: [api, page, tavily, browser]
    search_url: https://www.amazon.fr/s?k={query}
  - id: amazon_it
    name: Amazon.it
    category: product
    markets: [IT]
    country: IT
    currency: EUR
    api: amazon
    tiers: [api, page, tavily, browser]
    search_url: https://www.amazon.it/s?k={query}
  - id: amazon_es
    name: Amazon.es
    category: product
    markets: [ES, PT]
    country: ES
    currency: EUR
    api: amazon
    tiers: [api, page, tavily, browser]
    search_url: https://www.amazon.es/s?k={query}
  - id: shopify
    name: Shopify shops
    category: product
    api: shopify
    tiers: [api]
    search_url: https://shop.app/
  - id: channel3
    name: Channel3
    category: product
    markets: [US]  # its keyless search cannot be told a country
    api: channel3
    tiers: [api]
    rate_limit: 10/60
    commission: "Affiliate link: Channel3 may earn a commission."
    search_url: https://trychannel3.com/
  - id: cheapshark
    name: CheapShark
    category: product
    api: cheapshark
    tiers: [api]
    rate_limit: 10/60  # ours: it publishes none
    commission: "Affiliate link: CheapShark may earn a commission."
    search_url: https://www.cheapshark.com/
  - id: storefront
    name: A shop that you name
    category: product
    api: storefront
    tiers: [api]
    for_named_shops: true
    search_url: https://shop.example/
  - id: flipkart
    name: Flipkart
    category: product
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.flipkart.com/search?q={query}
  - id: croma
    name: Croma
    category: product
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.croma.com/searchB?q={query}%3Arelevance&text={query}
  - id: reliance_digital
    name: Reliance Digital
    category: product
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.reliancedigital.in/search?q={query}
  - id: myntra
    name: Myntra
    category: product
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.myntra.com/{query:slug}
  - id: walmart
    name: Walmart
    category: product
    markets: [US]
    country: US
    currency: USD
    search_url: https://www.walmart.com/search?q={query}
  - id: target
    name: Target
    category: product
    markets: [US]
    country: US
    currency: USD
    search_url: https://www.target.com/s?searchTerm={query}
  - id: ebay
    name: eBay
    category: product
    markets: [US]
    country: US
    currency: USD
    search_url: https://www.ebay.com/sch/i.html?_nkw={query}&LH_BIN=1
  - id: argos
    name: Argos
    category: product
    markets: [GB]
    country: GB
    currency: GBP
    search_url: https://www.argos.co.uk/search/{query}
  - id: ebay_uk
    name: eBay UK
    category: product
    markets: [GB]
    country: GB
    currency: GBP
    search_url: https://www.ebay.co.uk/sch/i.html?_nkw={query}&LH_BIN=1
  - id: idealo
    name: idealo
    category: product
    markets: [AT, DE]
    country: DE
    currency: EUR
    search_url: https://www.idealo.de/preisvergleich/MainSearchProductCategory.html?q={query}
  - id: ebay_de
    name: eBay Germany
    category: product
    markets: [AT, DE]
    country: DE
    currency: EUR
    search_url: https://www.ebay.de/sch/i.html?_nkw={query}&LH_BIN=1

  # Trains, buses and ferries
  - id: confirmtkt
    name: ConfirmTkt
    category: train
    markets: [IN]
    country: IN
    currency: INR
    api: confirmtkt
    tiers: [api]
    opt_in: It is a website's private interface, used without permission.
    search_url: https://www.confirmtkt.com/rbooking/trains/from/{from_station}/to/{to_station}/{date:%d-%m-%Y}
  - id: flixbus
    name: FlixBus
    category: [bus, train]
    markets: [AT, BE, CA, CH, CZ, DE, DK, ES, FI, FR, GB, GR, HR, HU, IE, IN, IT, LU, NL, NO, PL, PT, RO, SE, SI, SK, US]
    api: flixbus
    tiers: [api]
    opt_in: It is a website's private interface, used without permission.
    search_url: https://shop.flixbus.com/
  - id: transitous
    name: Transitous
    category: [train, bus]
    api: transitous
    tiers: [api]
    opt_in: It serves only open-source, non-commercial use, and wants to be asked before routine use.
    credit: Timetables from Transitous, https://transitous.org/sources/
    search_url: https://api.transitous.org/
  - id: ixigo_trains
    name: ixigo Trains
    category: train
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.ixigo.com/search/result/train/{from_station}/{to_station}/{date:%d%m%Y}//{adults}/0/0/0/ALL
  - id: national_rail
    name: National Rail
    category: train
    markets: [GB]
    country: GB
    currency: GBP
    search_url: https://www.nationalrail.co.uk/journey-planner/?type=single&origin={from_station}&destination={to_station}&leavingType=departing&leavingDate={date:%d%m%y}&leavingHour={time:%H}&leavingMin=00&adults={adults}&extraTime=0
  - id: deutsche_bahn
    name: Deutsche Bahn
    category: train
    markets: [AT, BE, CH, CZ, DE, DK, FR, LU, NL, PL]
    country: DE
    currency: EUR
    tiers: []  # it refuses programs
    search_url: https://www.bahn.de/buchung/fahrplan/suche#sts=true&so={from}&zo={to}&hd={date}T{time:%H}:00:00
  - id: wanderu
    name: Wanderu
    category: [train, bus]
    markets: [CA, US]
    country: US
    currency: USD
    search_url: https://www.wanderu.com/en-us/depart/{from_place}/{place}/{date}/
  - id: redbus
    name: redBus
    category: bus
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.redbus.in/bus-tickets/{from:slug}-to-{to:slug}?onward={date:%d-%b-%Y}
  - id: irctc
    name: IRCTC
    category: train
    markets: [IN]
    country: IN
    currency: INR
    tiers: []  # its form cannot be filled from a link
    search_url: https://www.irctc.co.in/nget/train-search
  - id: trainline
    name: Trainline
    category: [train, bus]
    markets: [AT, BE, CH, CZ, DE, DK, ES, FI, FR, GB, GR, HR, HU, IE, IT, LU, NL, NO, PL, PT, RO, SE, SI, SK]
    country: GB
    currency: GBP
    tiers: []  # a dated link needs its own ids for the stations
    search_url: https://www.thetrainline.com/
  - id: ferryhopper
    name: Ferryhopper
    category: ferry
    markets: [AL, CY, DE, DK, DZ, EE, ES, FI, FR, GB, GG, GR, HR, IE, IM, IT, JE, LT, LV, MA, ME, MT, NL, NO, PL, PT, SE, SI, TN, TR]
    api: ferryhopper
    tiers: [api]
    commission: Ferryhopper is an agency, and may earn a commission.
    search_url: https://www.ferryhopper.com/en/
  - id: rome2rio
    name: Rome2Rio
    category: [train, bus, ferry]
    tiers: []  # its link has no date, and its prices are estimates
    search_url: https://www.rome2rio.com/map/{from}/{to}

  # Events
  - id: ticketmaster
    name: Ticketmaster
    category: event
    api: ticketmaster
    tiers: [api]
    search_url: https://www.ticketmaster.com/search?q={query_here}
  - id: google_events
    name: Google events
    category: event
    api: google_events
    tiers: [api]
    search_url: https://www.google.com/search?q={query_here}
  - id: ticketlens
    name: TicketLens
    category: event
    api: ticketlens
    tiers: [api]
    commission: TicketLens is a comparison site, and may earn a commission.
    credit: Some of its tickets are resold.
    search_url: https://www.ticketlens.com/
  - id: bookmyshow
    name: BookMyShow
    category: event
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://in.bookmyshow.com/explore/events-{to:slug}
  - id: eventbrite
    name: Eventbrite
    category: event
    search_url: https://www.eventbrite.com/d/{to:slug}/{query:slug}/
  - id: seatgeek
    name: SeatGeek
    category: event
    markets: [CA, US]
    country: US
    currency: USD
    search_url: https://seatgeek.com/search/?search={query_here}

  # Restaurants
  - id: google_maps
    name: Google Maps
    category: restaurant
    api: google_maps
    tiers: [api]
    search_url: https://www.google.com/maps/search/{query_here}
  - id: openstreetmap
    name: OpenStreetMap
    category: restaurant
    api: overpass
    tiers: [api]
    credit: © OpenStreetMap contributors (ODbL), https://www.openstreetmap.org/copyright
    search_url: https://www.openstreetmap.org/search?query={query_here}
  - id: zomato
    name: Zomato
    category: restaurant
    markets: [IN]
    country: IN
    currency: INR
    search_url: https://www.zomato.com/{to:slug}/restaurants
  - id: opentable
    name: OpenTable
    category: restaurant
    markets: [CA, DE, GB, IE, NL, US]
    country: US
    search_url: https://www.opentable.com/s?covers={travellers}&dateTime={date?}T{time:%H:%M}&term={query}&latitude={latitude}&longitude={longitude}
  - id: yelp
    name: Yelp
    category: restaurant
    markets: [AT, BE, CA, CH, CZ, DE, DK, ES, FI, FR, GB, GR, HR, HU, IE, IT, LU, NL, NO, PL, PT, RO, SE, SI, SK, US]
    country: US
    search_url: https://www.yelp.com/search?find_desc={query}&find_loc={place}
  - id: swiggy
    name: Swiggy
    category: restaurant
    markets: [IN]
    country: IN
    currency: INR
    tiers: []  # its link cannot name the town
    search_url: https://www.swiggy.com/search?query={query}
  - id: tripadvisor
    name: Tripadvisor
    category: restaurant
    tiers: []  # it shows programs a CAPTCHA
    search_url: https://www.tripadvisor.com/Search?q={query_here}

  # Rental cars
  - id: octotrip
    name: OctoTrip
    category: car
    api: octotrip
    tiers: [api]
    commission: "Affiliate link: OctoTrip may earn a commission."
    search_url: https://octotrip.app/
  - id: kayak_cars
    name: Kayak Cars
    category: car
    country: US
    currency: USD
    search_url: https://www.kayak.com/cars/{to_code}/{date}/{end_date}
  - id: zoomcar
    name: Zoomcar
    category: car
    markets: [IN]
    country: IN
    currency: INR
    tiers: []  # its link has no dates
    search_url: https://www.zoomcar.com/{to:slug}/car-rental

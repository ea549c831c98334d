"""Pure rules of the trade: money, requests, offers, matching and ranking. No I/O, no framework."""

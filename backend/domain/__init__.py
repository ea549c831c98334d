"""Pure business rules: money, requests, offers, matching and ranking. No I/O, no framework."""

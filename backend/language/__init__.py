"""Pure readers: a sentence to a request, a phrase to dates, a page to offers. No I/O, no framework."""

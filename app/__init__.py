"""The faces of Vouch: the command line, the HTTP routes and the page. No business rules."""

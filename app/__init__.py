"""Vouch's user interfaces: the command line, the HTTP routes and the web page. No business rules."""

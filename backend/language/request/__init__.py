"""One sentence to a typed request, by rules and a gazetteer. docs/requests.md says what can be said."""

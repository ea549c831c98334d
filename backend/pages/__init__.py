"""A page's HTML to its offers, with no model and no I/O. See docs/searching.md."""

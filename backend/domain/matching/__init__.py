"""Whether a listing is the product asked for, and whether two are one product: docs/searching.md."""

"""The demo market: invented offers, served on loopback in the suppliers' real wire formats."""

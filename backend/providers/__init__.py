"""Model providers for the router: one adapter per wire format, and one row of data per provider."""

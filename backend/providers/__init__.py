"""What the router stands on: one adapter per wire format, and one row of data per provider."""

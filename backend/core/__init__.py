"""What every layer above shares: settings, access, the bus, the clock, HTTP and its address guard, tracing."""

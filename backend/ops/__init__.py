"""For whoever runs Vouch: tracing, fault injection and the canary."""

"""Real Chromium, launched by Playwright behind our own proxy, and driven by browser-use when it must be."""

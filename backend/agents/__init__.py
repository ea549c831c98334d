"""The search graph's agents. Each is thin: the rules that they apply are in `backend.domain`."""

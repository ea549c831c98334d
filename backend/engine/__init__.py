"""The engine: routes messages; starts, follows and cancels runs; holds the services that they share."""

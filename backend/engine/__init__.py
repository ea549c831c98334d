"""Handles a message; starts, follows and cancels runs; holds what they share."""

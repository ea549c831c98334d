"""A read-only view of a Slack workspace."""

from backend.features.slack.viewer import Message, Slack

__all__ = ["Message", "Slack"]

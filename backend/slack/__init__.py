"""A read-only view of a Slack workspace."""

from backend.slack.viewer import Message, Slack

__all__ = ["Message", "Slack"]

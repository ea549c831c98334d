"""A read-only view of a Slack workspace."""

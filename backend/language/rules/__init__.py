"""The proposer that needs no model."""

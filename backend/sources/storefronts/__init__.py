"""The public search routes of shop software, for a shop that the user names."""

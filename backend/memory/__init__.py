"""What Vouch keeps: runs, the cache, and how platforms have fared."""

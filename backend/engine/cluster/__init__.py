"""Several machines on one PostgreSQL: servers enqueue runs, and workers run them. See docs/deployment.md."""

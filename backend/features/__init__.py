"""What is built on the engine: watches, export, history, doctor, Slack, the canary and the worker."""

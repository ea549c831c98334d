"""A model as the proposer: what it is asked, and how code checks what it says."""

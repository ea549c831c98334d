"""The reader's learned part: small linear models that say what kind of request it is, and which words do what."""

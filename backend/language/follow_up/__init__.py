"""What is said after a search: an edit to its request, a question about it, or a new search."""

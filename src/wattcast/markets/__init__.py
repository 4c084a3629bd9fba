"""A market's next move."""

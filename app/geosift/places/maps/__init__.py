"""Map files of every kind, read into the same three tables."""

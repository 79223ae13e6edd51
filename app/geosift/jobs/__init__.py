"""Long work that a server was asked for: its record and its queue. `workers` does it."""

"""How hard the storm hit the place that a tweet came from."""

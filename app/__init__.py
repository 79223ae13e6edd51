"""geosift: where a tweet was sent from, to about 1 km."""

"""Regions, the three methods of locating a tweet, and their evaluation."""

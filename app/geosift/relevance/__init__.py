"""Scoring tweets from 0 to 100: by weather, by text and by author. No database."""

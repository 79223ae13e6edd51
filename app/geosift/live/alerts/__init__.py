"""Telling people of a filter's new matches, through Apprise."""

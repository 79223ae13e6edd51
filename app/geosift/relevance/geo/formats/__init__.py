"""Agencies' files of tracks and weather. Each gives rows with the fields of a plain table."""

"""Filtering an event, and showing what passes."""

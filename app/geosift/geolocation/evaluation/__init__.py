"""Measuring the methods on tweets whose true position is known."""

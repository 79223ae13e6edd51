"""A synthetic city, generated so that geosift can be tried without any data."""

"""The filter `q`: what a tweet is found by, and what a query asks for."""

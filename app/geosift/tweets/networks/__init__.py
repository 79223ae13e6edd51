"""What each network and collecting tool nests inside a post.

A module has `MARKS`, sets of names any of which gives it away, and `fields_of`. A location is only
ever read from the post itself, never from one that it reposts or quotes.
"""

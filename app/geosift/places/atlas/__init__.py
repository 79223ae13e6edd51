"""A region's places, arranged to be looked up by name, number and crossing."""

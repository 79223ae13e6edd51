"""A region's versions on disk, and where their indexes live."""

"""Pictures: related or not, then flood, wind and destruction."""

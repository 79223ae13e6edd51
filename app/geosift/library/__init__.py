"""What a `Workspace` hands to Python programs: regions and events that take any input."""

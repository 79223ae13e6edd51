"""A period's incidents, for a change of shift. It is worked out when asked for, and not stored."""

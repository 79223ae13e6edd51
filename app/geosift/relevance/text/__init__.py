"""Whether a text is about the event, and what it reports."""

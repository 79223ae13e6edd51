"""The REST API. Each route parses, calls one function and formats."""

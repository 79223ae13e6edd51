"""The paper's analyses of one event, as an HTML page."""

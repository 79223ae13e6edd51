"""Training the paper's two stages on labelled pictures."""

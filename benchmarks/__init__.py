"""Speed and accuracy, measured through the interfaces that users call."""

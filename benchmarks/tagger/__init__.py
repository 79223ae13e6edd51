"""Training and measuring the tagger. README.md describes its labels."""
